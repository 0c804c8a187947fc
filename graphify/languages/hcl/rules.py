"""Where HCL's addresses lead: within a folder, or into the module that a block calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.hcl import names
from graphify.languages.rules import Linker, Rules, folder_of, join, noted
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_VALUE, Values, alternatives, capped, missing
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS, MISSING_MEMBER, MISSING_MODULE, UNKNOWN_NAME, WEAK

_BLOCKS, _FILES, _VARIABLES = ":hcl:block", ":hcl:file", ":hcl:environment"
#: A variable that more blocks than this set says nothing about any of them.
_MAX_SETTERS = 24


class Hcl(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        folder = folder_of(path)
        if path.endswith((".tf", ".tofu")):
            yield (_FILES, folder), path
        for key, declarations in interface.items():
            if declarations[0].kind not in ("note", "env"):
                yield (_BLOCKS, f"{folder}/{key}"), path
        for name, key in noted(interface, names.ENVIRONMENT):
            yield (_VARIABLES, name), (path, key)
            yield (_VARIABLES, ""), ""

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        how, about = detail
        if how == names.ENVIRONMENT:
            return _variable(linker, path, name)
        if how == names.SOURCE:
            return _source(linker, path, name)
        if how in (names.INPUT, names.OUTPUT):
            return _of_module(linker, path, name, about)
        found = _block(linker, folder_of(path), name)
        if how == names.PASSED_ON:
            notes = (n for v in found for n in linker.notes(v.symbol.path, names.ENVIRONMENT))
            holds = any(key.startswith(f"{name}.") for _, key in notes)
            return linker.declared(path, about, AS_VALUE) if holds else ()
        # A provider needs no block, and other tools than Terraform have names of their own.
        expected = not about and not name.startswith("provider.") and not path.endswith(".hcl")
        return found or (missing(UNKNOWN_NAME) if expected else ())


def _block(linker: Linker, folder: str, address: str) -> Values:
    homes = linker.rows(_BLOCKS, f"{folder}/{address}")
    # An override file amends a block, and declares none.
    homes = tuple(home for home in homes if not home.endswith("override.tf")) or homes
    return alternatives((linker.declared(home, address, AS_VALUE) for home in homes), AMBIGUOUS)


def _local_files(linker: Linker, path: str, source: str) -> tuple[str, ...]:
    folder = join(folder_of(path), source) if source.startswith(".") else None
    return () if folder is None else linker.rows(_FILES, folder)


def _source(linker: Linker, path: str, source: str) -> Values:
    if not source.startswith("."):
        return linker.external(path, f"terraform/{source}")
    files = _local_files(linker, path, source)
    return tuple(value for file in files for value in linker.file(file)) or missing(MISSING_MODULE)


def _of_module(linker: Linker, path: str, address: str, call: str) -> Values:
    for block in _block(linker, folder_of(path), call):
        for source in linker.notes(block.symbol.path, f"{names.SOURCE} {call}"):
            if files := _local_files(linker, path, source):
                return _block(linker, folder_of(files[0]), address) or missing(MISSING_MEMBER)
    return ()


def _variable(linker: Linker, path: str, name: str) -> Values:
    places = linker.rows(_VARIABLES, name)
    homes = nearest(path, [home for home, _ in places])
    setters = [linker.declared(home, key, AS_VALUE) for home, key in places if home in homes]
    if 0 < len(setters) <= _MAX_SETTERS:
        return capped(alternatives(setters, AMBIGUOUS), WEAK)
    return missing(UNKNOWN_NAME) if linker.rows(_VARIABLES, "") else ()


RULES = Hcl()
