"""The one symbol that a text means by a name."""

from __future__ import annotations

import re

from graphify.languages.prose.mentions import WORD, is_compound
from graphify.languages.rules import Linker
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol, Value, Values, capped
from graphify.model import kinds
from graphify.model.facts import SYMBOLS, Declaration, Named
from graphify.model.graph import GUESS
from graphify.model.roles import is_test

#: These repeat the name of their type.
_ECHOES = ("constructor", "extension")


def unique_symbol(linker: Linker, name: str, how: str, module: str = "") -> Values:
    """The only symbol with this name or dotted name. Nothing if there are several."""
    for spelling in (f"{module}.{name}", name) if module else (name,):
        found = _candidates(linker, spelling)
        if len(found) == 1 and (how != WORD or is_compound(name) or _stands_alone(found[0])):
            path, key, node, kind = found[0]
            return (Value(Symbol(kind, path, key, (Declaration(kind, node),)), score=GUESS),)
        if not found and (inherited := _inherited(linker, spelling)):
            return inherited
    return ()


def _candidates(linker: Linker, name: str) -> list[Named]:
    words = name.split(".")
    rows = map(Named._make, linker.rows(SYMBOLS, words[-1]))
    found = [row for row in rows if _fits(words, row)]
    # Tests make stand-ins for everything, under any name that comes to hand.
    product = [row for row in found if not is_test(row.path)]
    if product or not is_compound(words[-1]):
        return product
    return [row for row in found if row.kind not in kinds.VARIABLES]


def _fits(words: list[str], row: Named) -> bool:
    """Whether the words end its qualified name, or are all of that after parts of its path.

    Parts may be left out, since a package offers what its modules define: `flask.Flask`.
    """
    if len(words) == 1:
        return row.kind not in _ECHOES
    own = re.sub(r"~\d+", "", row.node).split(".")
    if len(words) <= len(own):
        return own[-len(words) :] == words
    place = iter(re.split(r"[/.]", row.path.casefold().replace("-", "_")))
    return words[-len(own) :] == own and all(w.casefold() in place for w in words[: -len(own)])


def _stands_alone(row: Named) -> bool:
    """A plain word such as `name` is more often an option than a method or a variable."""
    return "." not in row.node and row.kind not in kinds.VARIABLES


def _inherited(linker: Linker, name: str) -> Values:
    """`Child.run` where a parent defines `run`."""
    owner, _, member = name.rpartition(".")
    found = _candidates(linker, owner) if owner else []
    if len(found) != 1 or found[0].kind not in kinds.CONTAINERS:
        return ()
    path, key, _, _ = found[0]
    instances = linker.instantiate(linker.declared(path, key, AS_TYPE))
    for want in (AS_CALLEE, AS_VALUE):
        members = linker.member(path, instances, member, want)
        if len(members) == 1 and not members[0].symbol.outside:
            return capped(members, GUESS)
    return ()
