"""Keeps what a user has paid Graphify's model for, as stored inputs."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from graphify.model import inputs
from graphify.model.concepts import Reading
from graphify.model.snapshot import Snapshot
from graphify.model.text import count, decode
from graphify.pages.markup import bullets, code, document
from graphify.project import layout
from graphify.project.folder import BACKUP, holds_foreign_graph, read_file, write_files
from graphify.project.project import Project
from graphify.project.stored_inputs import CARRIED_OVER, keep

_MODEL = "Graphify"
_NOUNS = ("concept", "relation", "hyperedge")


def carry_over(project: Project) -> list[str]:
    """Take in the foreign graph.json and its backups. Return sentences for the user.

    Each is read once: later, its findings would be attached to files that have changed since.
    """
    done = (read_file(project.out, layout.CARRIED) or b"").split()
    notes = []
    for name in _foreign_graphs(project.out):
        start = read_file(project.out, name, 1 << 16) or b""
        size = (project.out / name).lstat().st_size
        mark = hashlib.sha256(b"%d %b" % (size, start)).hexdigest().encode()
        if mark not in done:
            notes += _take_in(project, name)
            done.append(mark)
            write_files(project.out, {layout.CARRIED: b"\n".join(done)})
    return notes


def _foreign_graphs(out: Path) -> Iterator[str]:
    """The newest comes first, since a source keeps the first reading that it gets."""
    if holds_foreign_graph(out):
        yield layout.GRAPH
    backups = (file.name for file in out.glob(BACKUP.replace(".json", "*.json")))
    yield from sorted(backups, key=lambda name: (len(name), name), reverse=True)


def _take_in(project: Project, name: str) -> list[str]:
    from graphify.features.semantic import schema
    from graphify.features.semantic.predecessor import Findings
    from graphify.query.loaded import NotAGraph

    sources = _Sources(project)
    try:
        findings = Findings(_json(project.out, name), sources.holder)
    except NotAGraph:
        return []
    files: dict[str, bytes | None] = {}
    total = Counter({"left out": findings.left_out})
    for path, reply in findings.replies.items():
        if sources.is_read(path):
            continue
        reading = schema.merge([reply], sources.text(path))._replace(model=_MODEL)
        if path == CARRIED_OVER:
            files[path] = page = _page(reading)
            blob, reading = project.blob_id(page), schema.merge([reply], page.decode())
        else:
            blob = sources.blob(path)
        files[inputs.concepts_path(blob)] = schema.stored_form(reading._replace(model=_MODEL))
        total.update(dict(zip(_NOUNS, reading.sizes, strict=True)))
        total["left out"] += reading.dropped.total()
    if not files:
        return []
    keep(project, files)
    kept = ", ".join(count(total[noun], noun) for noun in _NOUNS)
    lost = f" {total['left out']:,} more found no place." if total["left out"] else ""
    notes = [f"Carried over from Graphify's model: {kept}.{lost}"]
    if CARRIED_OVER in files:
        notes.append(f"Those whose source has changed, is gone or is code are in {CARRIED_OVER}.")
        if project.settings.track:
            notes.append("It may tell of private files: read it, then `git add -f` it to share it.")
    return notes


class _Sources:
    """The files of the work tree, as sources of Graphify's findings."""

    def __init__(self, project: Project) -> None:
        self._project, self._settings = project, project.settings
        self._snapshot: Snapshot = inputs.joined(project.work_tree(self._settings))
        manifest = _json(project.out, "manifest.json")
        self._manifest = manifest if isinstance(manifest, dict) else {}
        self._known: dict[str, str] = {}

    def holder(self, source: str) -> str:
        """Return the file that takes the findings of a source that Graphify names."""
        from graphify.features.semantic.sendable import readable_as

        if source not in self._known:
            root = f"{self._project.root.as_posix()}/"
            path = source.replace("%3A", ":").replace("\\", "/").removeprefix(root)
            path = path.removeprefix("./").replace(":", "%3A")
            fits = path in self._snapshot.files and readable_as(path, self._settings.languages)
            self._known[source] = path if fits and not self._changed(path) else CARRIED_OVER
        return self._known[source]

    def blob(self, path: str) -> str:
        return inputs.Parts.of(self._snapshot.files[path]).source

    def is_read(self, path: str) -> bool:
        return bool(inputs.Parts.of(self._snapshot.files.get(path, "")).concepts)

    def text(self, path: str) -> str:
        contents = self._snapshot.read([path] if path in self._snapshot.files else [])
        return "".join(decode(content or b"") for _, content in contents)

    def _changed(self, path: str) -> bool:
        """Graphify's manifest has the MD5 of what its model read. Without one, nothing is known."""
        file = self._project.root / path
        entry = self._manifest.get(path) or self._manifest.get(str(file))
        if not isinstance(entry, dict) or "semantic_hash" not in entry or not file.is_file():
            return False
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, lambda: hashlib.md5(usedforsecurity=False))
        return bool(entry["semantic_hash"] != digest.hexdigest())


def _json(out: Path, name: str) -> Any:
    try:
        return orjson.loads((read_file(out, name) or b"").removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        return None


def _page(reading: Reading) -> bytes:
    names = [*(each.name for each in reading.concepts), *(h.label for h in reading.hyperedges)]
    head = (
        "# Carried over from Graphify",
        "",
        "A model found these in files that have changed, are gone or are code. To take them out of",
        "the graph, delete this file.",
        "",
    )
    return document([*head, *bullets(map(code, names))])
