"""What extraction tells the rules: the expressions and flags that only this family has."""

#: (QUALIFIED, name, qualifier): `qualifier::name`.
QUALIFIED = "qualified"
#: (SCOPE, key): the class or namespace that a file means by a key; "" is the global namespace.
SCOPE = "scope"
#: (POINTER, name, value): a raw pointer. It counts as the value itself, unless that has a `*` or
#: `[]` of its own, which must then be told from the pointer's.
POINTER = "pointer"
#: (POINTEE, None, value): `*value`.
POINTEE = "pointee"
#: (SUBSCRIPT, None, value): `value[...]`.
SUBSCRIPT = "subscript"
#: (INITIALISER, name, meaning): the constructor behind an entry of an initialiser list.
INITIALISER = "initialiser"
#: (INITIALISED, name, instance): the field behind an entry of an initialiser list.
INITIALISED = "initialised"
#: (MEMBER_APART, name, key): a function defined under a qualified name, if it is a class's.
MEMBER_APART = "member apart"

#: Flags a function that is only declared here.
PROTOTYPE = "prototype"
#: Flags a function whose list of parameters is `()`, which in C says nothing about them.
EMPTY_LIST = "empty list"
#: Starts a flag of a class, which ends with the name of one of its friends.
FRIEND = "friend "
#: Flags a definition under a qualified name.
APART = "apart"

#: Flags an Objective-C method, which no bare name means.
SELECTOR = "selector"
#: (ABOVE, "super", instance): the instance, seen from above its class.
ABOVE = "above"
#: The detail of a message's receiver: a class takes the messages that its instances do.
RECEIVER = "receiver"
#: The detail of `a.b` in Objective-C, where a method gives its result.
PROPERTY = "property"
