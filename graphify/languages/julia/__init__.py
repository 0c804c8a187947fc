"""Julia.

Resolved: modules across `include`d files; `using`, `import` and `export`, relative ones too;
packages by `src/Name.jl`; macros, broadcasts and `|>`; supertypes. Methods in several files, those
added to `Base` too, are chosen by the number of arguments and by the project's types, where an
annotation or a constructor gives them. A file's methods of one function share a node.

Not resolved: any other dispatch (the candidates are AMBIGUOUS); what `@eval` or a macro defines;
`@reexport`; computed includes; operators; callable objects. Under `using` of an outside package,
any unknown name counts as external.
"""
