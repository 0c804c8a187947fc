"""Fortran, read by hand: tree-sitter-fortran 0.6.0 does not parse fixed form.

Resolved: free and fixed form, told apart by content; `use` with `only`, renames and `private`;
submodules; external procedures and `entry`; type-bound procedures, `extends`, `associate` and
`select type`. A generic name has an edge to each of its procedures.

Not resolved: which procedure a generic call or an overridden binding means; operators; procedures
passed as arguments; macros, and declarations in included files; blanks inside names. A name that no
file declares counts as external.
"""
