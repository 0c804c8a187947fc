"""Erlang.

Resolved: local, remote and imported functions by arity; `fun m:f/1`; `spawn` and `apply` with
literal names; headers, with their macros (`?NAME`) and records (`#name`); types and specs;
`-behaviour`, as an import. All arities of a name share a node.

Not resolved: a module held in a variable; callbacks and messages; parse transforms; include paths
set by the build; `-ifdef` (all branches are read); what a header takes from its includer.
"""
