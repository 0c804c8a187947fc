"""Zig.

Resolved: `@import` of files, and of modules that `build.zig` adds with `addModule`; aliases;
containers, files as structs and `@This()`; functions that return a type; receivers through
pointers, optionals, `try`, slices and payloads; tests.

Not resolved: type arguments and `anytype`; `usingnamespace`; `@field`; types chosen by `if` or
`switch`; `@cImport`; the contents of standard collections. Destructuring and a labelled `switch`
make a file partial.
"""
