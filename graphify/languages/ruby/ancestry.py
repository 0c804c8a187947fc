"""Ruby's order of ancestors, across all the files that reopen a class."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from graphify.languages.ruby import keys
from graphify.languages.ruby.features import in_sight, nearest
from graphify.languages.ruby.names import CORE
from graphify.languages.rules import Linker
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Values, alternatives, capped
from graphify.model.graph import AMBIGUOUS, EXTRACTED, FAIR, WEAK

#: A declaration's key -> the files that have it. A namespace that is only implied has "".
DECLARED = ":ruby:declared"
#: A class's key -> the files that give it a parent or a mixin.
DERIVED = ":ruby:derived"
#: The last name of a module -> (key, file) of each class that includes a module of that name.
HOSTS = ":ruby:hosts"

#: A mixin with more hosts than this is too general for a call to say much about any of them.
_MAX_HOSTS = 6


class Ancestor(NamedTuple):
    #: Its key, or "" if it is outside the project or unknown.
    key: str
    #: It is the class's own methods that count here, not those of its instances.
    singleton: bool = False
    #: The file that stands for it.
    home: str = ""
    score: int = EXTRACTED


Chain = tuple[Ancestor, ...]


def declaring(linker: Linker, path: str, key: str) -> Sequence[str]:
    """The files that declare a key, in the program that `path` is part of."""
    return in_sight(linker, path, linker.rows(DECLARED, key))


def chain(linker: Linker, start: Ancestor) -> Chain:
    """A class and its ancestors, in the order in which methods are looked up."""
    return linker.memo((DERIVED, start), _chain, linker, start)


def find(linker: Linker, path: str, ancestors: Iterable[Ancestor], member: str) -> Values:
    """The first ancestor's declaration of a method or an instance variable, for code in `path`."""
    score = EXTRACTED
    for ancestor in ancestors:
        if not ancestor.key:
            score = FAIR  # It may have the member too, and would then win.
            continue
        key = f"{keys.side(ancestor.key, ancestor.singleton)}.{member}"
        files = declaring(linker, path, key) if "#" not in key else (ancestor.home,)
        if path not in files and ancestor.home in files:
            files = (ancestor.home,)
        want = AS_VALUE if member.startswith("@") else AS_CALLEE
        options = [linker.declared(file, key, want) for file in nearest(linker, path, files)]
        if any(options):
            return capped(alternatives(options, AMBIGUOUS), min(score, ancestor.score))
    return ()


def in_hosts(linker: Linker, path: str, module: str, member: str) -> Values:
    """A method that a mixin leaves to the classes that include it."""
    hosts = linker.rows(HOSTS, module.rpartition(".")[2])
    if len(hosts) > _MAX_HOSTS:
        return ()
    chains = [chain(linker, Ancestor(key, False, file)) for key, file in hosts]
    found = [find(linker, path, c, member) for c in chains if any(a.key == module for a in c)]
    return capped(alternatives(found, FAIR), FAIR)


def _chain(linker: Linker, start: Ancestor) -> Chain:
    written = _written(linker, start)

    def mixed(keyword: str) -> list[Ancestor]:
        modules = [base for word, base in reversed(written) if word == keyword]
        return [ancestor for module in modules for ancestor in _above(linker, module)]

    parent = next((base for word, base in written if word == "<"), None)
    inherited = _above(linker, parent._replace(singleton=start.singleton)) if parent else []
    if start.singleton:
        own = [start, *mixed("extend"), *_class_methods(linker, mixed("include"))]
    else:
        own = [*mixed("prepend"), start, *mixed("include")]
    if start.key in CORE:
        own.append(Ancestor(""))
    # A module that a parent already has keeps its place there.
    seen = {ancestor[:2] for ancestor in inherited if ancestor.key}
    order = []
    for ancestor in own:
        if ancestor is start or ancestor[:2] not in seen:
            seen.add(ancestor[:2])
            order.append(ancestor)
    return (*order, *inherited)


def _above(linker: Linker, base: Ancestor) -> list[Ancestor]:
    if not base.key:
        return [base]
    ancestors = chain(linker, base._replace(score=EXTRACTED))
    return [a._replace(score=min(a.score, base.score)) for a in ancestors]


def _written(linker: Linker, class_: Ancestor) -> list[tuple[str, Ancestor]]:
    """(keyword, base) in source order, the class's own file first."""
    files = [class_.home] if class_.home else []
    if class_.key != keys.MAIN:
        others = in_sight(linker, class_.home, linker.rows(DERIVED, class_.key))
        files += [file for file in others if file != class_.home]
    found = []
    for file in files:
        for keyword, expression in linker.notes(file, keys.bases(class_.key)):
            bases = linker.contents(linker.evaluate(file, expression, AS_TYPE))
            symbol = bases[0].symbol if bases else None
            if symbol and not symbol.outside and symbol.kind in ("class", "module"):
                found.append((keyword, Ancestor(symbol.key, False, symbol.path, bases[0].score)))
            else:
                found.append((keyword, Ancestor("")))
    return found


def _class_methods(linker: Linker, modules: list[Ancestor]) -> Iterable[Ancestor]:
    for module in modules:
        key = keys.nested(module.key, keys.CLASS_METHODS)
        if not module.key:
            yield module  # An outside mixin may bring some, as `Singleton` does.
        elif linker.rows(DECLARED, key):
            yield Ancestor(key, False, module.home, WEAK)
