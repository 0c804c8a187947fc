"""Common Lisp.

Resolved: packages with `:use`, `:export`, `:import-from`, `:shadow`, nicknames and re-exports;
functions, variables and classes apart; `#'f`, `funcall` and `setf` functions; classes, structures
and their accessors; ASDF components.

Not resolved: which method of a generic function runs; what a macro defines or binds (its arguments
are read as code, and `with-…` and `do-…` as binding); `#+` (all branches are read); reader macros;
`load` and `use-package`. In a package that uses an outside one, any unknown symbol counts as
external.
"""
