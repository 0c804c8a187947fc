"""C#, and the MSBuild files that divide it into projects.

Resolved: namespaces; `using` (static, alias, global, and in project files); project references;
partial types; records and primary constructors; extension methods; patterns; `new()`; LINQ;
attributes. A `using` has an edge to those files of the namespace whose names the file mentions.

Not resolved: generated code; `dynamic`; extension methods on what an undescribed library returns;
`Deconstruct`; overloads that only a named argument tells apart; MSBuild's conditions.
"""
