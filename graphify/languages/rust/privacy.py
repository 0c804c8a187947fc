"""Who may use an item. Modules that share a file count as one."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.checks import Fault, Program
from graphify.languages.rust import crates, tags
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol, Value
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

_OTHER_CRATES = frozenset({"tests", "examples", "benches", "bin"})


def denied(program: Program, path: str, used: Value) -> Fault | None:
    symbol, receiver = used.symbol, used.receiver
    if receiver and program.namesakes(receiver.symbol, "@deref", AS_VALUE):
        return None  # What it points at may have a public member of the name.
    visibilities = {declaration.visibility for declaration in symbol.declarations}
    if visibilities == {tags.PRIVATE} and _is_outside(program, path, symbol.path):
        return Fault(symbol, "is private")
    if visibilities == {tags.CRATE} and _is_other_crate(program, path, symbol.path):
        return Fault(symbol, "is private to its crate")
    return None


def hidden_segment(program: Program, path: str, named: Expr) -> Fault | None:
    """Find a module or an import without `pub` that a path leads through."""
    named = named[1] if named and named[0] == ex.INSTANCE else named
    while named and named[0] == tags.PATH:
        _, name, named = named
        for module, *_ in program.evaluate(path, named, AS_TYPE):
            if _hides(program, module, name) and _is_outside(program, path, module.path):
                return Fault(module, f"keeps `{name}` private")
    return None


def reached(program: Program, path: str, row: str) -> Iterator[Symbol]:
    """Yield what a path through a name leads to, given the row that said it was public."""
    key = row.removeprefix(f"{tags.PUBLIC}.")
    for place in (key, tags.key_of(tags.MODS, key)):
        for want in (AS_TYPE, AS_CALLEE, AS_VALUE):
            for symbol, *_ in program.declared(path, place, want):
                yield symbol
                yield from program.members(symbol) if symbol.kind in ("file", "module") else ()


def _hides(program: Program, module: Symbol, name: str) -> bool:
    def has(row: str) -> bool:
        return program.declares(module.path, tags.key_of(row, module.key, name))

    if module.kind not in ("file", "module") or has(tags.PUBLIC):
        return False
    # A glob may export a public namesake.
    has_glob = any(public for _, public in program.notes(module.path, f"globs {module.key}"))
    return (has("") or has(tags.MODS)) and not has_glob


def _is_outside(program: Program, path: str, home: str) -> bool:
    around = [file for file, _ in crates.lineage(program, (path, ""))]
    return home not in around and _is_root(around[-1])


def _is_other_crate(program: Program, path: str, home: str) -> bool:
    root, library = (crates.lineage(program, (each, ""))[-1][0] for each in (path, home))
    if root == library or not _is_root(root) or not library.endswith("lib.rs"):
        return False
    # A binary may have the library's files as modules of its own.
    files = [file for file, _ in crates.lineage(program, (home, ""))]
    return all(row[0] != root for file in files for row in program.rows(crates.PARENTS, file))


def _is_root(path: str) -> bool:
    """Tell a crate's root from a file whose `mod` was not found, as a macro may hold it."""
    folder, _, name = path.rpartition("/")
    return name in ("lib.rs", "main.rs") or folder.rpartition("/")[2] in _OTHER_CRATES
