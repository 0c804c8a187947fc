"""OCaml.

Resolved: modules by file name; dune libraries and `-open`; `open`, local opens, `include` and
aliases; shadowing and `rec`; what an `.mli` hides; functors, whose parameters lead to their
signatures; `|>` and `@@`; classes, with methods called on `self`. A constructor's edges go to its
type.

Not resolved: whatever needs type inference: record fields, methods of other objects, constructors
chosen by type; what a ppx generates; binding operators; `.mll` and `.mly`. A name that is defined
twice in a module has one node.
"""
