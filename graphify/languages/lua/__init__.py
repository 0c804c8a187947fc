"""Lua.

Resolved: `require`, from the folders above a file and their `lua`, `src` and `lib`; returned tables
and functions (a returned function is named `return`); methods and `self`; `setmetatable`;
`Base:extend()` and `class(…)`; globals in any file.

Not resolved: changes to `package.path`; `dofile`; computed module names and keys; types of
parameters, and type annotations.
"""
