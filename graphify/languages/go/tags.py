"""Go's own expression tags. Each is followed by a name, which may be empty."""

#: (tag, name, key): an instance of a defined type, as opposed to what an alias stands for.
DEFINED = "defined"
#: (tag, type name, position): a type's parameter, which a method's receiver names anew.
TYPE_PARAMETER = "type parameter"
#: (tag, "", call, position): one of a call's results.
RESULT = "result"
#: (tag, "", collection, position): a variable of a `range` loop.
RANGED = "ranged"
#: (tag, name, operand): `f[x]` as a callee, which is a generic function or a table of functions.
SUBSCRIPTED = "subscripted"
#: (tag, the type's name, type, value): a value that is used where that type is wanted.
CONVERTED = "converted"
