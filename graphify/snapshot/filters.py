"""A work-tree file as git would store it: after autocrlf, encodings and clean filters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from graphify.snapshot.disk import DiskFile
from graphify.snapshot.objects import read_files
from graphify.snapshot.paths import to_bytes
from graphify.snapshot.repository import Repository


def as_stored(repo: Repository, files: Mapping[str, DiskFile]) -> dict[str, DiskFile]:
    """Return those of the files that git would convert, with their converted content."""
    converted = {}
    filtered = []
    for path, id in stored_ids(repo, [*files]).items():
        if id == files[path].id:
            continue
        content = (files[path].read() or b"").replace(b"\r\n", b"\n")
        if repo.blob_id(content) == id:
            converted[path] = _held(id, content)
        else:
            filtered.append(path)
    return converted | _run_filters(repo, filtered)


def _run_filters(repo: Repository, paths: Sequence[str]) -> dict[str, DiskFile]:
    """Git shows a filter's output only by storing it, so give it a throwaway place to do that."""
    if not paths:
        return {}
    import tempfile

    with tempfile.TemporaryDirectory(prefix="graphify-") as folder:
        scratch = repo._replace(env={**repo.env, "GIT_OBJECT_DIRECTORY": folder})
        ids = stored_ids(scratch, paths, "-w")
        contents = zip(ids, read_files(scratch, [*ids.items()]), strict=True)
        return {path: _held(ids[path], content) for path, content in contents}


def _held(id: str, content: bytes | None) -> DiskFile:
    return DiskFile(id, lambda: content)


def stored_ids(repo: Repository, paths: Sequence[str], *options: str) -> dict[str, str]:
    """Return the ids that git computes. It stops at a file that vanished or whose filter fails."""
    ids: dict[str, str] = {}
    while paths:
        command = ("-c", "core.safecrlf=false", "hash-object", *options, "--stdin-paths")
        answers = repo.run(*command, input=b"".join(map(_line, paths)), check=False).split()
        ids.update(zip(paths, map(bytes.decode, answers), strict=False))
        paths = paths[len(answers) + 1 :]
    return ids


def _line(path: str) -> bytes:
    """`--stdin-paths` has no `-z`, but takes C strings."""
    raw = to_bytes(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'"%b"\n' % raw
