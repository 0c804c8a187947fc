"""The small expressions that say what a reference points at, once locals are eliminated.

An expression is a nested tuple whose first item is a tag, so it can be hashed, compared and cached
as it is. None is the unknown expression. Types are expressions too: a type evaluates to an instance
of itself. A language may use further tags of its own, which its rules evaluate.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Expr = tuple[Any, ...] | None

NAME = "name"
DECLARED = "declared"
MEMBER = "member"
CALL = "call"
CALLABLE = "callable"
INSTANCE = "instance"
SELF = "self"
OWN_CLASS = "own class"
SUPER = "super"
MODULE = "module"
LIBRARY = "library"
EITHER = "either"
AWAITED = "awaited"
ELEMENT = "element"
INDEXED = "indexed"
ARGUMENT = "argument"
PARAMETER = "parameter"
LOCAL = "local"
OTHERWISE = "otherwise"
CLASS_OF = "class of"
RECORD = "record"
FOREIGN = "foreign"
REFINED = "refined"
LITERAL = "literal"
JOINED = "joined"
KEYWORD = "keyword"
SPREAD = "spread"

#: A longer string is text, not a name, a path or a key, and only its type is kept.
MAX_LITERAL = 200

#: None, null, nil: a value without members, which drops out of `either`.
NOTHING: Expr = ("nothing",)
#: A value known to come from outside the project, of a type that does not matter.
OUTSIDE: Expr = ("outside",)

#: The tags that every language shares.
TAGS = frozenset(
    {NAME, DECLARED, MEMBER, CALL, CALLABLE, INSTANCE, SELF, OWN_CLASS, SUPER, MODULE, LIBRARY}
    | {EITHER, AWAITED, ELEMENT, INDEXED, ARGUMENT, PARAMETER, LOCAL, OTHERWISE, CLASS_OF, RECORD}
    | {FOREIGN, REFINED, LITERAL, JOINED, KEYWORD, SPREAD, "nothing", "outside"}
)


def name(text: str, scope: str = "") -> Expr:
    """A name that no local binds, seen from inside the declaration with the key `scope`."""
    return (NAME, text, scope)


def declared(key: str) -> Expr:
    """The declaration with this key in the same file."""
    return (DECLARED, key)


def member(receiver: Expr, text: str) -> Expr:
    return (MEMBER, receiver, text)


def call(
    callee: Expr, arguments: tuple[Expr, ...] | None = None, types: tuple[Expr, ...] = ()
) -> Expr:
    """The result of a call. `arguments` is None if they were not recorded, and else has them all.

    An argument is a value, which may be unknown, a `keyword` or a `spread`.
    """
    return (CALL, callee, arguments, types)


def keyword(text: str, value: Expr) -> Expr:
    """An argument that is passed by name, or an entry of a literal dictionary."""
    return (KEYWORD, text, value)


def spread(value: Expr, *, of_keywords: bool = False) -> Expr:
    """Any number of arguments: `*items` or `...items`, or else `**options`."""
    return (SPREAD, value, of_keywords)


def literal(value: str | int | bool | tuple[Expr, ...], type: Expr) -> Expr:
    """A value that is written out: a string, a number, or the items of a list or dictionary."""
    if isinstance(value, str) and (len(value) > MAX_LITERAL or "\n" in value):
        return type
    return (LITERAL, value, type)


def joined(parts: Iterable[Expr], type: Expr) -> Expr:
    """A string that is put together, by interpolation or by `+`, of literals and other values."""
    return (JOINED, tuple(parts), type)


def without_value(expression: Expr) -> Expr:
    """A literal's type. Any other expression is left as it is."""
    return expression[2] if expression and expression[0] in (LITERAL, JOINED) else expression


class Shape(NamedTuple):
    """What a call passes."""

    positional: int
    keywords: tuple[str, ...] = ()
    #: There may be further positional arguments, or further keywords.
    spread: bool = False
    keyword_spread: bool = False


def shape(arguments: Iterable[Expr]) -> Shape:
    positional, keywords, spreads = 0, [], set()
    for each in arguments:
        if each and each[0] == KEYWORD:
            keywords.append(each[1])
        elif each and each[0] == SPREAD:
            spreads.add(each[2])
        else:
            positional += 1
    return Shape(positional, tuple(keywords), False in spreads, True in spreads)


def placed(arguments: Iterable[Expr]) -> Iterator[tuple[int | str, Expr]]:
    """Yield (position or keyword, value) for each argument whose place is known."""
    after_spread = False
    for position, each in enumerate(arguments):
        if each and each[0] == KEYWORD:
            yield each[1], each[2]
        elif each and each[0] == SPREAD:
            after_spread = True
        elif not after_spread:
            yield position, each


def callable_(target: Expr) -> Expr:
    """A method reference: the function of that name, even if a field has the same name."""
    return (CALLABLE, target)


def instance(type_name: Expr, arguments: tuple[Expr, ...] = ()) -> Expr:
    """A value of the named type, with its type arguments."""
    return (INSTANCE, type_name, arguments)


def self_(key: str) -> Expr:
    """The receiver inside a class; as a result type, whatever the method was called on."""
    return (SELF, key)


def own_class(key: str) -> Expr:
    """The receiver's class: `cls`, `static`, `this` in a static method."""
    return (OWN_CLASS, key)


def super_(key: str) -> Expr:
    """The receiver as an instance of its superclass. Calling it calls that one's constructor."""
    return (SUPER, key)


def class_of(value: Expr) -> Expr:
    """The class of a value, as a value itself: `type[Foo]`."""
    return value and (CLASS_OF, value)


def module(specifier: Any) -> Expr:
    """The module that the language's rules find for a specifier, which is any plain value."""
    return (MODULE, specifier)


def foreign(text: str, language: str, detail: Any = None) -> Expr:
    """A name in another language, such as a table in a string; that one's `Rules.foreign` finds it.

    Text only suggests such a reference, so one that finds nothing is dropped, unless the rules
    say that it is `missing`.
    """
    return (FOREIGN, text, language, detail)


def refined(target: Expr, detail: Any) -> Expr:
    """A name or member whose meaning `Rules.refine` settles, given a `detail` of this use.

    Anything else, such as a local's value, is left as it is.
    """
    named = target and target[0] in (NAME, MEMBER, DECLARED)
    return (REFINED, target, detail) if named else target


def library(type_name: str, *arguments: Expr) -> Expr:
    """A value of a type from the language's `library.txt`, such as a literal."""
    return (INSTANCE, (LIBRARY, type_name), arguments)


def tuple_(items: Iterable[Expr]) -> Expr:
    """A fixed number of values, each with its own type."""
    return library("tuple", *items)


def record(fields: Iterable[tuple[str, Expr]]) -> Expr:
    """An object literal or a structural type, given as (name, value) pairs."""
    return (RECORD, *fields)


def function(result: Expr, parameters: Iterable[Expr] = ()) -> Expr:
    """A function value or type."""
    return library("fn", result, *parameters)


def either(options: Iterable[Expr]) -> Expr:
    """One of several values. Unknown options are kept, since they weaken the others."""
    flat: list[Expr] = []
    for option in options:
        for item in option[1:] if option and option[0] == EITHER else (option,):
            if item != NOTHING and item not in flat:
                flat.append(item)
    if len(flat) > 1 and sum(item is not without_value(item) for item in flat) > 1:
        flat = [*dict.fromkeys(map(without_value, flat))]  # "yes" or "no" is just a string.
    if len(flat) > 1:
        return (EITHER, *flat)
    return flat[0] if flat else NOTHING


def otherwise(preferred: Expr, fallback: Expr) -> Expr:
    """The first expression if anything is known of it, else the second."""
    if preferred is None or preferred == NOTHING:
        return fallback
    return preferred if fallback is None else (OTHERWISE, preferred, fallback)


def awaited(value: Expr) -> Expr:
    return value and (AWAITED, value)


def element(collection: Expr) -> Expr:
    """What a loop over the collection yields."""
    return collection and (ELEMENT, collection)


def indexed(collection: Expr, position: int | None = None) -> Expr:
    """What a subscript gives. The position picks from a tuple."""
    return collection and (INDEXED, collection, position)


def argument(of_call: Expr, position: int | str) -> Expr:
    """The type that a `call` expects of its argument at a position (-1: last), or by keyword."""
    return of_call and (ARGUMENT, of_call, position)


def parameter(of_function: Expr, position: int) -> Expr:
    """The type of a function type's parameter."""
    return of_function and (PARAMETER, of_function, position)


def local(text: str) -> Expr:
    """A local or parameter of unknown value. The name is kept for the unresolved reference."""
    return (LOCAL, text)


def starts_at_a_local(target: Expr) -> bool:
    """Whether a reference is a member of an unknown value. Many are, and need no evaluation."""
    if target and target[0] == CALL:
        target = target[1]
    if not target or target[0] != MEMBER:
        return False
    while target and target[0] in (MEMBER, CALL):
        target = target[1]
    return not target or target[0] == LOCAL


def last_name(expression: Expr) -> str:
    """The name that a person would search for to find this reference; "" if it has none."""
    while expression:
        tag = expression[0]
        if tag == MEMBER:
            return str(expression[2])
        if tag == DECLARED:
            return str(expression[1]).rpartition(".")[2]
        if tag in (LITERAL, JOINED):
            return last_name(expression[2])
        if tag not in (CALLABLE, INSTANCE, EITHER, OTHERWISE, REFINED):
            # NAME, LOCAL, MODULE and a language's own tags put their name first.
            named = len(expression) > 1 and isinstance(expression[1], str)
            return expression[1] if named else ""
        expression = expression[1]
    return ""
