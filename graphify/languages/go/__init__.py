"""Go: packages, modules and workspaces, embedding and generics.

Resolved: `go.mod` with `replace`, `go.work`, `vendor`, and projects with none of them; dot imports;
test packages; embedding; defined types; multiple results; `range`, channels and iterators; type
switches. A declaration repeated for several builds is AMBIGUOUS. Conversions and composite literals
are `references`.

Not resolved: which types satisfy an interface, unless `var _ I = (*T)(nil)` says so; constants as
keys in a literal of a named map type; cgo.
"""
