"""How OCaml finds names: through opens and includes, and modules by their files' names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.ocaml import tags
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, noted, within
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.values import AS_CALLEE, AS_TYPE, Symbol, Values, capped
from graphify.model import kinds
from graphify.model.facts import Interface, Key
from graphify.model.graph import FAIR, STRONG

#: A module's name -> (file,). As a package's space: a library's folder, which wraps its modules.
UNITS = ":ocaml"
#: The module that wraps a library -> (dune file,).
LIBRARIES = ":ocaml:libraries"

_STANDARD = frozenset(
    """Arg Array Atomic Bool Buffer Bytes Char Digest Either Filename Float Format Fun Gc Hashtbl
    Int Int32 Int64 Lazy Lexing List Map Marshal Obj Option Printexc Printf Queue Random Result
    Scanf Seq Set Stack Stdlib Str String Sys Unix""".split()  # noqa: SIM905
)


class OCaml(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name, wrapped in noted(interface, "library"):
            if wrapped:
                yield (LIBRARIES, _capitalised(name)), (path,)
        if path.endswith((".ml", ".mli")):
            yield (UNITS, _capitalised(path.rpartition("/")[2].partition(".")[0])), (path,)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, namespace, operand, *rest = expression
        if tag == tags.OWN:
            return _declared(linker, path, operand, namespace, name)
        if tag == tags.MEMBER:
            return _members(linker, path, linker.evaluate(path, operand, AS_TYPE), namespace, name)
        outside: Values = ()
        for found in _visible(linker, path, name, namespace, operand, rest[0]):
            if found and not found[0].symbol.outside:
                # An outside module that was opened later may have the name too, and would win.
                return capped(found, FAIR) if outside and namespace != tags.MODULE else found
            outside = outside or found
        return outside


def _visible(
    linker: Linker, path: str, name: str, namespace: str, opened: tuple[str, ...], bound: Any
) -> Iterator[Values]:
    for key in reversed(opened):
        yield _members(linker, path, linker.declared(path, key, AS_TYPE), namespace, name)
    if bound:
        yield linker.evaluate(path, bound, AS_TYPE)
        return
    for flag in reversed(linker.notes(within(folder_of(path), "dune"), "opens")):
        yield _members(linker, path, _unit(linker, path, flag), namespace, name)
    if namespace == tags.MODULE:
        yield _unit(linker, path, name)
    elif all(linker.declared(path, key, AS_TYPE) for key in opened):
        yield linker.external(path, "", name)  # Nothing else is left but `Stdlib`.


def _members(linker: Linker, path: str, modules: Values, namespace: str, name: str) -> Values:
    return one_of(
        capped(
            linker.memo((m.symbol, namespace, name), _member, linker, m.symbol, namespace, name),
            m.score,
        )
        for m in modules
    )


def _member(linker: Linker, module: Symbol, namespace: str, name: str) -> Values:
    path = module.path
    if module.outside:
        return linker.external(UNITS, path, name)
    if module.kind == "package":
        return _in_library(linker, module.key, name) if namespace == tags.MODULE else ()
    if module.kind == "file" and _is_hidden(linker, path, namespace, name):
        return ()
    if own := _declared(linker, path, module.key, namespace, name):
        return own
    return first_of(
        _members(linker, path, linker.evaluate(path, included, AS_TYPE), namespace, name)
        for owner, included in reversed(linker.notes(path, "include"))
        if owner == module.key
    )


def _is_hidden(linker: Linker, path: str, namespace: str, name: str) -> bool:
    """Whether a file has an interface that leaves a name out."""
    interface = path + "i"
    return bool(linker.language(interface)) and not (
        linker.declares(interface, tags.key("", namespace, name))
        or any(not owner for owner, _ in linker.notes(interface, "include"))
    )


def _declared(linker: Linker, path: str, owner: str, namespace: str, name: str) -> Values:
    key = tags.key(owner, namespace, name)
    found = linker.declared(path, key, AS_CALLEE if namespace == tags.VALUE else AS_TYPE)
    if namespace == tags.VALUE:
        return tuple(v for v in found if v.symbol.kind in kinds.FUNCTIONS | kinds.VARIABLES)
    if namespace == tags.TYPE:
        return tuple(v for v in found if v.symbol.kind in ("type", "class"))
    return tuple(v for v in found if namespace == tags.CONSTRUCTOR or v.symbol.kind != "type")


def _unit(linker: Linker, path: str, name: str) -> Values:
    """A module that is a file or a library. No file can name itself."""
    stem, library = path.rpartition(".")[0], _library(linker, path)
    files = [file for file in _files(linker, name) if file.rpartition(".")[0] != stem]
    near = [(file,) for file in files if folder_of(file) == folder_of(path)] or [
        (file,) for file in files if library and _library(linker, file) == library
    ]
    if near:
        return one_of(linker.file(file) for (file,) in nearest(path, near))
    if dunes := nearest(path, [row for row in linker.rows(LIBRARIES, name) if row != (library,)]):
        return one_of(
            _in_library(linker, dune, name) or linker.package(UNITS, dune) for (dune,) in dunes
        )
    far = [(file,) for file in files if name not in _STANDARD and _is_public(linker, file)]
    found = one_of(linker.file(file) for (file,) in nearest(path, far))
    return capped(found, STRONG) or linker.external(path, f"ocaml/{name}")


def _files(linker: Linker, name: str) -> list[str]:
    """The files of a module's name. An interface counts only if it has no implementation."""
    rows = linker.rows(UNITS, name)
    return [file for (file,) in rows if (file[:-1],) not in rows]


def _in_library(linker: Linker, dune: str, name: str) -> Values:
    return one_of(linker.file(f) for f in _files(linker, name) if _library(linker, f) == dune)


def _library(linker: Linker, path: str) -> str:
    """The nearest dune file above a file, or ""."""
    dunes = (within(folder, "dune") for folder in folders_above(path))
    return next((dune for dune in dunes if linker.language(dune)), "")


def _is_public(linker: Linker, file: str) -> bool:
    """Whether other folders can name a file: dune does not build it, or leaves it unwrapped."""
    dune = _library(linker, file)
    return not dune or any(not wrapped for _, wrapped in linker.notes(dune, "library"))


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


RULES = OCaml()
