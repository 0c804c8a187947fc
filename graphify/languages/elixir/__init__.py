"""Elixir.

Resolved: modules by full name; `alias`, and `import` with `only` and `except`; functions by arity,
with defaults; pipes, captures, `defdelegate`; what a `use` imports, aliases and defines in its
`quote`; behaviours and protocols; calls of Erlang modules. All arities of a name share a node.

Not resolved: what any other macro generates; a module held in a variable; `apply`; typespecs;
operators; templates in sigils. Under an `import` or `use` of an outside module, any unknown
function counts as external.
"""
