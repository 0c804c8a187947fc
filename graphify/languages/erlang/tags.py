"""Erlang's own expressions."""

#: (tag, name, arity): a function of this module, an imported one or a built-in one.
LOCAL = "erlang local"
#: (tag, name, arity, module). The arity of a type is None, here and above.
REMOTE = "erlang remote"
#: (tag, name, key): a macro or a record, of this file or of a header.
SHARED = "erlang shared"
#: (tag, path, whether its first folder is an application): a header.
HEADER = "erlang header"
