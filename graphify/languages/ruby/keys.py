"""What extraction and linking agree on: declaration keys, and Ruby's own expressions.

A constant's key is its full name with dots, the same in every file that reopens it. A method's key
ends in `()`, so that the shared linker never takes it for a member: which method is meant depends
on whether the receiver is a class or an instance, and that is for `ancestry` to say.
"""

#: (tag, last name, all names, the lexical nesting innermost first, the class being derived or "")
CONSTANT = "constant"
#: (tag, name, what `self` may be...): a call without a receiver. Top-level code has no `self`.
BARE = "bare"
#: (tag, name, self): the method that this one overrides.
ABOVE = "above"
#: (tag, name, self): an instance variable.
STATE = "state"

#: The flag of a method whose parameters are not known, since no `def` made it.
GENERATED = "generated"

#: The owner of top-level methods.
MAIN = "<main>"
#: The module whose methods, by convention, become class methods of whatever includes its parent.
CLASS_METHODS = "ClassMethods"


def side(owner: str, singleton: bool) -> str:
    """The key under which a class keeps its own members, or those of its instances."""
    return f"{owner}.self" if singleton else owner


def nested(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer else name


def method(name: str) -> str:
    return f"{name}()"


def bases(owner: str) -> str:
    """The name of the notes, each (keyword, constant), that list a class's parent and mixins."""
    return f"bases of {owner}"
