"""Reading and writing many blobs at once."""

from __future__ import annotations

import os
from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from graphify.model.snapshot import MAX_FILE_BYTES, max_bytes
from graphify.snapshot.process import GitError
from graphify.snapshot.repository import Repository

#: This many requests fit into the smallest pipe, so that writing them never blocks.
_BATCH = 60
#: For up to this many blobs, one git process each is quicker than a bulk command.
_FEW = 4


def read_blobs(
    repo: Repository, ids: Sequence[str], limit: int | None = MAX_FILE_BYTES
) -> Generator[bytes | None, None, None]:
    """Yield each blob's content lazily, in order; None for one above the limit."""
    return _read(repo, ids, [limit] * len(ids))


def read_files(
    repo: Repository, files: Sequence[tuple[str, str]]
) -> Generator[bytes | None, None, None]:
    """Like `read_blobs` for (path, id), with the limit that each path's kind of file has."""
    return _read(repo, [id for _, id in files], [max_bytes(path) for path, _ in files])


def _read(
    repo: Repository, ids: Sequence[str], limits: Sequence[int | None]
) -> Generator[bytes | None, None, None]:
    if not repo.libgit2:
        yield from _cat_file(repo, ids, limits)
        return
    for id, limit in zip(ids, limits, strict=True):
        content = repo.libgit2.blob(id, limit)
        yield from _cat_file(repo, [id], [limit]) if content is None else [content]


def _cat_file(
    repo: Repository, ids: Sequence[str], limits: Sequence[int | None]
) -> Generator[bytes | None, None, None]:
    if not ids:
        return
    if len(ids) > _FEW:
        _prefetch(repo, ids)
    git = repo.start("cat-file", "--batch")
    requests, replies = git.process.stdin, git.process.stdout
    assert requests and replies
    try:
        for position, id in enumerate(ids):
            if position % _BATCH == 0:
                batch = "".join(f"{id}\n" for id in ids[position : position + _BATCH])
                with suppress(OSError):  # If git has ended, the missing reply says so.
                    os.write(requests.fileno(), batch.encode())
            yield _reply(replies, id, limits[position])
    finally:
        # Worker processes forked meanwhile hold the pipes open: git would never see their end.
        git.process.kill()
        with git.process:
            pass


def _reply(replies: IO[bytes], id: str, limit: int | None) -> bytes | None:
    header = replies.readline().split()
    if header[1:2] == [b"blob"]:
        size = int(header[2])
        content = None
        if limit is None or size <= limit:
            content = replies.read(size)
        else:
            for start in range(0, size, MAX_FILE_BYTES):
                replies.read(min(MAX_FILE_BYTES, size - start))
        if replies.read(1) == b"\n":
            return content
    raise GitError(
        f"git cannot read the blob {id}. In a partial clone, make its remote reachable;"
        " otherwise run `git fsck`."
    )


def present(repo: Repository, ids: Collection[str]) -> set[str]:
    """Return those of the objects that git has. A partial clone counts as having them all."""
    if any(repo.common_dir.glob("objects/pack/*.promisor")):
        return set(ids)  # Asking would fetch them.
    asked = "".join(f"{id}\n" for id in ids).encode()
    answers = repo.run("cat-file", "--batch-check=%(objectname)", input=asked)
    return set(ids).intersection(answers.decode().splitlines())


def _prefetch(repo: Repository, ids: Iterable[str]) -> None:
    """In a partial clone, fetch the missing blobs together: git would connect once for each."""
    if repo.env.get("GIT_NO_LAZY_FETCH") or not any(
        repo.common_dir.glob("objects/pack/*.promisor")
    ):
        return
    present = repo.text(
        "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)"
    )
    missing = sorted(set(ids).difference(present.split()))
    promisors = repo.text("config", "--get-regexp", r"^remote\..*\.promisor$", "true", check=False)
    if missing and promisors:
        remote = promisors.split()[0].removeprefix("remote.").removesuffix(".promisor")
        repo.run(
            *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags"),
            *("--no-write-fetch-head", "--recurse-submodules=no", "--no-auto-gc"),
            *("--filter=blob:none", "--stdin", "--", remote),
            input="".join(f"{id}\n" for id in missing).encode(),
            check=False,  # Whatever is still missing fails when it is read.
        )


def write_blobs(repo: Repository, contents: Mapping[str, bytes]) -> dict[str, str]:
    """Store each content as it is, without filters, and return {its key: blob id}."""
    ids = {}
    by_size = sorted(contents, key=lambda key: -len(contents[key]))
    # fast-import writes thousands of blobs as one pack, but it unpacks a small pack again, which
    # would compress a large graph.json twice.
    for key in by_size[:_FEW]:
        output = repo.run("hash-object", "-w", "--no-filters", "--stdin", input=contents[key])
        ids[key] = output.decode().strip()
    if rest := by_size[_FEW:]:
        stream = (b"blob\ndata %d\n%b\n" % (len(contents[key]), contents[key]) for key in rest)
        repo.run("-c", "pack.compression=1", "fast-import", "--quiet", input=b"".join(stream))
        ids.update({key: repo.blob_id(contents[key]) for key in rest})
    return ids
