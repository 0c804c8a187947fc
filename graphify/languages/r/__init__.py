"""R.

Resolved: a package's `R/` folder, its tests and their helpers; `pkg::f`, `library` and `NAMESPACE`
imports; `source`; Shiny's `R/` folder; pipes, `%op%` and replacement functions; R6 classes with
`self`, `super` and `$new()`; S4 generics, methods and classes.

Not resolved: S3 and S4 dispatch; `assign`, `get` and environments; R Markdown. A column that is
named like a function is taken for a reference to it, outside formulas. With an outside package
attached, any unknown name counts as external.
"""
