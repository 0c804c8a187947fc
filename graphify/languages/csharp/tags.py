"""The expressions and keys that only C# has.

A generic type's key ends in its number of type parameters, as in ``List`1``, since `Result` and
`Result<T>` are different types.
"""

from __future__ import annotations

from typing import NamedTuple

#: (tag, name, number of type arguments, scope, qualifier or None): a generic type.
GENERIC = "generic"
#: (tag, name, scope, qualifier or None): an attribute's class, whose suffix may be left out.
ATTRIBUTE = "attribute"
#: (tag, name): `global::name`.
GLOBAL = "global"
#: (tag, dotted name, scope, the file's capitalised words): what a `using` directive brings in.
IMPORTED = "imported"
#: (tag, key): the part of a partial type that stands for the whole.
MAIN_PART = "main part"

#: The member key of all instance constructors.
CONSTRUCTOR = "#ctor"


class Using(NamedTuple):
    """A `using` directive or a project's `<Using>`. Notes hold it as a plain tuple."""

    #: The key of the namespace that it is written in.
    scope: str
    #: The dotted name of a namespace or a type.
    target: str
    #: The alias, `static`, or "" for a namespace.
    form: str


def with_arity(name: str, arity: int) -> str:
    return f"{name}`{arity}" if arity else name


def qualify(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name
