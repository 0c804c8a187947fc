"""What extraction tells the rules."""

#: (EXTENDED, dotted name): the type that an extension extends.
EXTENDED = "extended"

# The details of `refined` expressions. A call's is its labels, and (label, name) of each
# argument that is written `.name`.
#: After a class's colon: a superclass or a protocol.
SUPERTYPE = "supertype"
#: After any other colon: a protocol, or a raw type, which is no supertype.
ADOPTED = "adopted"

#: The label of a trailing closure, which suits any parameter. Others end in a colon.
TRAILING = "{"
NO_LABEL = "_:"
