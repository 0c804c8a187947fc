"""The strings that a request's URL or method may be, in terms of its function's parameters.

A part that is not known is a `HOLE`. A part that a parameter gives is a `Slot`, which the
arguments of each call fill in. That is how a request is followed through a project's own wrapper.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from graphify.frameworks.arguments import Argument
from graphify.frameworks.uses import Use
from graphify.languages.values import AS_CALLEE, Symbol
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Parameter
from graphify.model.urls import HOLE

SLOT = re.compile("\1([^\2]*)\2")
#: The name of something that holds a whole path, and not one segment of it.
PATH_NAME = re.compile(r"(?i)(?:url|uri|path|pathname|endpoint|route|resource|href|^input)$")

_MAX_DEPTH = 12
_MAX_OPTIONS = 4
#: Methods after which a URL, or a method's name, is as good as the same.
_KEEPING = re.compile(r"(?i)replace(?:all)?|to_?s(?:tring)?|[lr]?strip|trim\w*|(?:to)?up\w+|format")
#: Functions that put a path under a base, and the position of the path.
_JOINING = {"URL": 0, "urljoin": 1}
_FORMATTING = frozenset({"Sprintf", "sprintf", "format", "Format"})
_FORMAT_FIELD = re.compile(r"%[sdv]|\{\d*\}")

#: The alternatives that a string may be. There are none if the value is absent.
Spelled = list[str]


class Slot(NamedTuple):
    position: str
    name: str
    #: The entries to take of the argument, with dots between them.
    keys: str = ""
    #: What stands there if the argument is left out.
    default: str = ""

    @staticmethod
    def all_in(text: str) -> list[Slot]:
        return [Slot(*each.split("\3")) for each in SLOT.findall(text)]

    @property
    def is_path(self) -> bool:
        return PATH_NAME.search(self.keys or self.name) is not None

    def __str__(self) -> str:
        return "\1" + "\3".join(self) + "\2"


class Speller(NamedTuple):
    """Spells the values in the code of a function that has these parameters."""

    parameters: Sequence[Parameter] = ()
    depth: int = _MAX_DEPTH

    @staticmethod
    def inside(function: Symbol | None, depth: int = _MAX_DEPTH) -> Speller:
        declarations = function.declarations if function else ()
        return Speller(declarations[-1].parameters if declarations else (), depth)

    def select(self, use: Use, selector: str) -> Spelled:
        """Spell the first alternative of a selector that is present."""
        found: Spelled = []
        for option in filter(None, map(str.strip, selector.split("|"))):
            first, *keys = [option] if option.startswith("'") else option.split(".")
            spelled = [text for each in use.select(first) for text in self.spell(each, *keys)]
            found = _or_else(found, spelled)
            if not all(SLOT.fullmatch(text) for text in found):
                break
        return found

    def spell(self, argument: Argument, *keys: str) -> Spelled:
        """Spell a value, or the entry of it that the keys lead to."""
        e = argument.expression
        if e is None or not self.depth:
            return [HOLE]
        if slot := self._slot(e, keys):
            return [str(slot)]
        deeper, tag = self._replace(depth=self.depth - 1), e[0]
        if tag == ex.LITERAL and isinstance(e[1], tuple):
            return deeper._entry(argument, e[1], keys) if keys else [HOLE]
        if tag == "nothing" or (keys and tag in (ex.LITERAL, ex.JOINED)):
            return []
        if tag == ex.LITERAL:
            return [re.sub("[\1-\3]", "", str(e[1]))]
        if tag == ex.JOINED:
            return _joined(deeper.spell(argument.inner(part)) or [""] for part in e[1])
        if tag in (ex.EITHER, ex.OTHERWISE):
            return _any_of([deeper.spell(argument.inner(each), *keys) for each in e[1:]])
        if tag in (ex.AWAITED, ex.REFINED):
            return deeper.spell(argument.inner(e[1]), *keys)
        if tag == ex.CALL:
            return deeper._result(argument, e, keys)
        if tag == ex.INDEXED and e[2] is None:  # Any entry of a table.
            entries = argument.inner(e[1]).entries()
            return _few(text for _, each in entries for text in deeper.spell(each, *keys)) or [HOLE]
        if tag == ex.RECORD and keys:
            return [HOLE] if keys[0] in dict(e[1:]) else []
        if tag == ex.MEMBER:
            entry = deeper.spell(argument.inner(e[1]), e[2], *keys)
            if entry and entry != [HOLE]:
                return entry
        held = argument.followed()
        return [HOLE] if held is argument else Speller((), deeper.depth).spell(held, *keys)

    def fill(self, template: str, call: Argument) -> Spelled:
        """Put a call's arguments into the slots of what its function spells."""
        passed = dict(ex.placed(call.expression[2] or ())) if call.expression else {}

        def given(slot: Slot) -> Spelled:
            place = slot.name if slot.name in passed else int(slot.position)
            keys = filter(None, slot.keys.split("."))
            found = self.spell(call.inner(passed[place]), *keys) if place in passed else []
            return _or_else(found, [slot.default] if slot.default or not slot.is_path else [])

        parts = enumerate(SLOT.split(template))
        return _joined(given(Slot(*part.split("\3"))) if n % 2 else [part] for n, part in parts)

    def _slot(self, e: tuple[Any, ...], keys: Sequence[str]) -> Slot | None:
        """Extraction leaves a parameter's name, or else its type, which may tell it apart."""
        if e[0] == ex.LOCAL:
            places = [n for n, each in enumerate(self.parameters) if each.name == e[1]]
        elif e[0] == ex.PARAMETER and e[1][0] != ex.ARGUMENT:
            places = [e[2]] if e[2] < len(self.parameters) else []
        else:
            places = [n for n, each in enumerate(self.parameters) if each.type == e]
        if len(places) != 1 or e == ex.OUTSIDE:
            return None
        return Slot(str(places[0]), self.parameters[places[0]].name, ".".join(keys))

    def _entry(self, literal: Argument, entries: Sequence[Expr], keys: Sequence[str]) -> Spelled:
        found: Spelled = []
        for entry in filter(None, entries):
            if entry[0] == ex.KEYWORD and entry[1] == keys[0]:
                found = self.spell(literal.inner(entry[2]), *keys[1:])
            elif entry[0] == ex.SPREAD and not any(map(SLOT.search, found)):
                spread = self.spell(literal.inner(entry[1]), *keys)
                found = _or_else([text for text in spread if text != HOLE], found)
        return found

    def _result(self, call: Argument, e: tuple[Any, ...], keys: Sequence[str]) -> Spelled:
        callee, name = e[1], ex.last_name(e[1])
        for function in functions_called(call)[:1]:
            returned = Argument(call.linker, function.id, function.declarations[-1].value)
            templates = Speller.inside(function, self.depth).spell(returned, *keys)
            if templates != [HOLE]:
                return _few(text for each in templates for text in self.fill(each, call))
        if keys:
            return [HOLE]
        passed = [self.spell(call.inner(each)) or [""] for each in e[2] or ()]
        if name in _JOINING and len(passed) in (1, 2):
            path = passed.pop(_JOINING[name] % len(passed))
            return _joined([*passed, ["/"], path]) if passed else path
        if name in _FORMATTING and passed and _FORMAT_FIELD.search(passed[0][0].replace(HOLE, "")):
            values = (options[0] for options in passed[1:])
            return [_FORMAT_FIELD.sub(lambda _: next(values, HOLE), passed[0][0])]
        if callee and callee[0] == ex.MEMBER and _KEEPING.fullmatch(name):
            return self.spell(call.inner(callee[1]))
        # Any other function that makes a URL of a path is taken to put a base before it.
        is_builder = PATH_NAME.search(name) and passed and passed[0][0].startswith(("/", "\1"))
        return _joined([[HOLE], passed[0]]) if is_builder else [HOLE]


def functions_called(call: Argument) -> list[Symbol]:
    """Return the project's functions that a `call` expression reaches."""
    linker, e = call.linker, call.expression
    values = linker.contents(linker.evaluate(call.path, e and e[1], AS_CALLEE))
    return [v.symbol for v in values if v.symbol.kind in kinds.FUNCTIONS and v.symbol.id]


def with_defaults(text: str) -> str:
    """Spell a string as it is when nothing is known of the parameters."""
    return SLOT.sub(lambda slot: Slot.all_in(slot[0])[0].default or HOLE, text)


def _or_else(preferred: Spelled, fallback: Spelled) -> Spelled:
    """What a parameter gives may turn out to be absent, so its slot keeps the fallback."""
    if not preferred or not fallback:
        return preferred or fallback
    slots = [Slot.all_in(text)[0] for text in preferred if SLOT.fullmatch(text)]
    if len(slots) < len(preferred):
        return preferred
    if SLOT.search(fallback[0]):
        return _few([*preferred, *fallback])
    return [str(slot._replace(default=slot.default or fallback[0])) for slot in slots]


def _any_of(options: Sequence[Spelled]) -> Spelled:
    """A parameter or a setting that has a default is that default, unless it is given."""
    texts = _few(text for option in options for text in option)
    known = [text for text in texts if text != HOLE]
    slots = [text for text in known if SLOT.fullmatch(text)]
    if slots:
        return _or_else(slots, [text for text in known if text not in slots])
    return known if any(known) else texts[:1] if HOLE not in texts else [HOLE]


def _joined(parts: Iterable[Spelled]) -> Spelled:
    return _few(map("".join, islice(product(*parts), _MAX_OPTIONS)))


def _few(texts: Iterable[str]) -> Spelled:
    return [*dict.fromkeys(texts)][:_MAX_OPTIONS]
