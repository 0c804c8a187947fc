"""Constants: by lexical nesting, then by ancestors, then at the top; in any file, as autoloaded."""

from __future__ import annotations

from collections.abc import Sequence

from graphify.languages.ruby import keys
from graphify.languages.ruby.ancestry import DECLARED, DERIVED, Ancestor, chain, declaring
from graphify.languages.ruby.features import loaded, nearest
from graphify.languages.ruby.names import CORE
from graphify.languages.rules import Linker
from graphify.languages.values import AS_VALUE, Values, alternatives
from graphify.model.graph import AMBIGUOUS


def find(
    linker: Linker, path: str, names: tuple[str, ...], nesting: tuple[str, ...], deriving: str
) -> Values:
    """A constant that no file declares is an outside one."""
    key = names[0] and _lexical(linker, path, names[0], nesting, deriving if not names[1:] else "")
    if names[0] and not key and nesting and not deriving:
        key = inside(linker, path, nesting[0], names[0])
    if names[0] and not key and not deriving:
        key = _included_at_top(linker, path, names[0])
    rest = names[1:] if key or not names[0] else names
    for name in rest:
        key = inside(linker, path, key, name) if key else _lexical(linker, path, name, ("",), "")
        if not key:
            break
    if not key or key in CORE:
        return linker.external(path, "", "::".join(filter(None, names)))
    return declaration(linker, path, key)


def inside(linker: Linker, path: str, owner: str, name: str) -> str:
    """The key of a constant that a class has or inherits; "" if there is none."""
    if declaring(linker, path, key := keys.nested(owner, name)):
        return key
    for value in linker.contents(declaration(linker, path, owner)):  # It may be another's alias.
        symbol = value.symbol
        for ancestor in chain(linker, Ancestor(symbol.key, False, symbol.path)):
            if ancestor.key and declaring(linker, path, key := keys.nested(ancestor.key, name)):
                return key
    return ""


def declaration(linker: Linker, path: str, key: str) -> Values:
    """The one declaration that stands for a constant, however many files reopen it."""
    files = declaring(linker, path, key)
    everywhere = len(files) == len(linker.rows(DECLARED, key))
    homes = linker.memo((DECLARED, key, everywhere or path), _homes, linker, key, files)
    files = nearest(linker, path, homes)
    options = [linker.declared(file, key, AS_VALUE) for file in files]
    reopened = all(found and found[0].symbol.kind != "variable" for found in options)
    if reopened and len({file.rpartition("/")[0].partition("/")[0] for file in files}) == 1:
        return options[0]
    return alternatives(options, AMBIGUOUS)


def _lexical(linker: Linker, path: str, name: str, nesting: tuple[str, ...], but: str) -> str:
    """`but` is a class whose own parent is being named, as in `class Error < Error`."""
    for outer in nesting:
        key = keys.nested(outer, name)
        if key != but and declaring(linker, path, key):
            return key
    return ""


def _included_at_top(linker: Linker, path: str, name: str) -> str:
    """A top-level `include` lends a module's constants to whatever loads that file."""
    for file in linker.rows(DERIVED, keys.MAIN):
        for module in chain(linker, Ancestor(keys.MAIN, False, file))[1:]:
            if module.key and declaring(linker, path, key := keys.nested(module.key, name)):
                files = loaded(linker, path)
                hidden = name in CORE or any(f in files for f in linker.rows(DECLARED, name))
                if file in files and not hidden:
                    return key
    return ""


def _homes(linker: Linker, key: str, declared_in: Sequence[str]) -> tuple[str, ...]:
    """The files named after a constant, or else those that give it a parent, or else all."""
    files = [file for file in declared_in if file]
    if len(files) > 1:
        name = key.rpartition(".")[2].lower()
        named = [f for f in files if f.rpartition("/")[2].replace("_", "") == f"{name}.rb"]
        files = named or [f for f in files if f in linker.rows(DERIVED, key)] or files
    return tuple(files)
