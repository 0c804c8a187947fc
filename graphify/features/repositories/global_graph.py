"""The global graph: the merge of every repository that this user has added.

Each repository is kept as it was when it was added, so the graph can be made again without it.
"""

from __future__ import annotations

import marshal
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from graphify.features.repositories.merging import (
    Merged,
    graph_json,
    member_of,
    name_for,
    write_merged,
)
from graphify.index.fingerprint import fingerprint
from graphify.index.repositories import Member
from graphify.model.errors import GraphifyError, UsageError
from graphify.model.graph import FileGraph
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project
from graphify.project.reader import Reader, load_file
from graphify.project.records import is_foreign
from graphify.store import PackedFacts
from graphify.store.database import PATIENCE
from graphify.store.lock import FileLock

_GRAPH = "global-graph.json"
_BACKUP = "global-graph.before-graphify-git.json"
# A folder for each repository. The facts are a cache, valid only for the same extractor.
_MEMBERS, _ABOUT, _OWN_GRAPH, _FACTS = "global", "about.json", "member.json", "facts"


class Entry(NamedTuple):
    name: str
    source: str
    nodes: int
    edges: int


def graph_path() -> Path:
    return (Path.home() / ".graphify").resolve() / _GRAPH


def entries() -> list[Entry]:
    found = []
    for file in sorted(_folder("").glob(f"*/{_ABOUT}")):
        try:
            about = orjson.loads(file.read_bytes())
            found.append(Entry(file.parent.name, *(about[field] for field in Entry._fields[1:])))
        except (ValueError, LookupError, TypeError):
            found.append(Entry(file.parent.name, "", 0, 0))
    return found


def add(member: Member, origin: Path, *, replace: bool) -> Merged:
    """Add a repository, or renew it. Only with `replace` may it take another one's name."""
    source = str(origin).encode(errors="backslashreplace").decode()
    with _locked():
        known = entries()
        for name, other, _, _ in known:
            alike = name != member.name and name.casefold() == member.name.casefold()
            if alike or (name == member.name and other != source and not replace):
                raise UsageError(f"`{name}` is already the name of {other}. Choose one with --as.")
        others = [_load(entry.name) for entry in known if entry.name != member.name]
        _save(member, source)
        return _write([*others, member])


def add_project(project: Project, name: str | None) -> tuple[str, Merged]:
    """Add a project that was just built, and return the name that it got."""
    with project.reading() as store:
        member = member_of(Reader(store, project.root, project), name_for(project.root, name))
    return member.name, add(member, project.root, replace=name is not None)


def remove(name: str) -> Merged:
    with _locked():
        names = [entry.name for entry in entries()]
        if name not in names:
            held = f"It holds {', '.join(names)}." if names else "It is empty."
            raise GraphifyError(f"The global graph has no repository `{name}`. {held}")
        merged = _write([_load(other) for other in names if other != name])
        write_files(_folder(""), {f"{name}/{file}": None for file in (_ABOUT, _OWN_GRAPH, _FACTS)})
        return merged


def _folder(name: str) -> Path:
    return graph_path().parent / _MEMBERS / name


@contextmanager
def _locked() -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(str(_folder(".lock"))).hold(PATIENCE))
        except sqlite3.Error as error:
            raise GraphifyError(
                f"Cannot lock {_folder('')}: {error}. Wait for the other `graphify global`, "
                "or make the folder writable."
            ) from error
        yield


def _write(members: list[Member]) -> Merged:
    home = graph_path().parent
    before = read_file(home, _GRAPH) or b""
    if is_foreign(before[:200]) and not (home / _BACKUP).exists():
        write_files(home, {_BACKUP: before})
    return write_merged(members, graph_path())


def _save(member: Member, source: str) -> None:
    files = member.files
    sizes = (sum(len(file.nodes) for file in files), sum(len(file.edges) for file in files))
    about = dict(zip(Entry._fields[1:], (source, *sizes), strict=True))
    facts = {path: tuple(packed) for path, packed in member.facts.items()}
    tables: Any = ([file.pack() for file in files], member.languages, facts)
    write_files(
        _folder(member.name),
        {
            _FACTS: fingerprint().encode() + marshal.dumps(tables),
            _OWN_GRAPH: graph_json(files),
            _ABOUT: orjson.dumps(about),  # Last: `entries` ignores a folder without it.
        },
    )


def _load(name: str) -> Member:
    cache, stamp = read_file(_folder(name), _FACTS) or b"", fingerprint().encode()
    if cache.startswith(stamp):
        with suppress(ValueError, EOFError, TypeError):
            graphs, languages, facts = marshal.loads(cache[len(stamp) :])
            packed = {path: PackedFacts(*row) for path, row in facts.items()}
            return Member(name, [*map(FileGraph.unpack, graphs)], languages, packed)
    try:
        return member_of(load_file(_folder(name) / _OWN_GRAPH), name)
    except GraphifyError:
        raise GraphifyError(
            f"The global graph's copy of `{name}` is damaged. Add it again, or run "
            f"`graphify global remove {name}`."
        ) from None
