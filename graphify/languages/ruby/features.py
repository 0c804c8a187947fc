"""Which file a `require` loads, and which of several files a use means."""

from __future__ import annotations

from collections.abc import Sequence

from graphify.languages.ruby.applications import are_apart, home
from graphify.languages.ruby.names import STANDARD_FEATURES
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import AS_VALUE, Values, alternatives, capped
from graphify.model import expressions as ex
from graphify.model.graph import AMBIGUOUS, STRONG

#: What `require` calls a file under a `lib` folder -> the file.
FEATURES = ":ruby:features"


def find(linker: Linker, path: str, specifier: str) -> Values:
    if specifier.startswith("."):
        return _at(linker, join(folder_of(path), specifier)) or _at(linker, join("", specifier))
    for folder in folders_above(path):
        if found := _at(linker, join(within(folder, "lib"), specifier)):
            return found
        # Test runners put their own folder on the load path.
        is_tests = folder.rpartition("/")[2] in ("test", "spec")
        if is_tests and (found := _at(linker, join(folder, specifier))):
            return found
    top = specifier.removesuffix(".rb").partition("/")[0]
    if top in STANDARD_FEATURES:
        return linker.external(path, f"ruby/{top}")
    if siblings := _shared(linker, path, specifier.removesuffix(".rb")):
        return capped(alternatives(map(linker.file, siblings), AMBIGUOUS), STRONG)
    if "/" in specifier and (found := _at(linker, join("", specifier))):
        return capped(found, STRONG)
    if not top or _shared(linker, path, top):
        return ()  # The gem is ours, but lacks the file.
    return linker.external(path, f"gem/{top}")


def loaded(linker: Linker, path: str) -> tuple[str, ...]:
    """The files that a file requires, directly or not."""
    return linker.memo((FEATURES, path), _loaded, linker, path)


def in_sight(linker: Linker, path: str, files: Sequence[str]) -> Sequence[str]:
    """Of files that declare something, those that may be loaded together with `path`."""
    if not files or not home(linker, path):
        return files
    return [f for f in files if not are_apart(linker, path, f) or f in loaded(linker, path)]


def nearest(linker: Linker, path: str, files: Sequence[str]) -> Sequence[str]:
    """Of files that declare one name: the user's own, those it requires, or the closest."""
    if len(files) < 2:
        return files
    if path in files:
        return [path]
    required = _required(linker, path)
    files = [file for file in files if file in required] or files
    folders = set(folders_above(path))
    shared = [len(folders.intersection(folders_above(file))) for file in files]
    most = max(shared)
    return [file for file, count in zip(files, shared, strict=True) if count == most]


def _shared(linker: Linker, path: str, feature: str) -> list[str]:
    return [file for file in linker.rows(FEATURES, feature) if not are_apart(linker, path, file)]


def _at(linker: Linker, stem: str | None) -> Values:
    if not stem:
        return ()
    return linker.file(stem if stem.endswith((".rb", ".rake")) else f"{stem}.rb")


def _required(linker: Linker, path: str) -> list[str]:
    return [
        module.symbol.path
        for specifier in linker.notes(path, "requires")
        for module in linker.evaluate(path, ex.module(specifier), AS_VALUE)
        if module.symbol.kind == "file"
    ]


def _loaded(linker: Linker, path: str) -> tuple[str, ...]:
    seen, pending = {path}, [path]
    while pending:
        new = set(_required(linker, pending.pop())) - seen
        seen |= new
        pending += sorted(new)
    return tuple(sorted(seen))
