"""Haskell.

Resolved: import lists, `hiding`, `qualified` and `as`; export lists and re-exported modules;
`where` and `let`; operators, `$` and composition; classes, instances and `deriving`. The edges of a
constructor or a field go to its type.

Not resolved: which instance a method call reaches (the edge goes to the class); Template Haskell;
CPP macros (all branches are read); locals that `{..}` binds; Cabal's source folders (the nearest
module of a name wins); literate files.
"""
