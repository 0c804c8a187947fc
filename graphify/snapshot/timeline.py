"""A commit's first-parent history, and the checkpoints chosen from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from graphify.snapshot.paths import pathspec, plain_folder
from graphify.snapshot.repository import Repository

_LAST_SECOND = 253402300799  # Of the year 9999. Git accepts later times, and Python does not.
_PERIODS: dict[str, Callable[[date], Hashable]] = {
    "day": lambda day: day,
    "week": lambda day: day.isocalendar()[:2],
    "month": lambda day: (day.year, day.month),
}
# These options override the user's `log.*` and colour settings.
_LOG = ("log", "--first-parent", "--no-show-signature", "--no-follow", "--no-color", "-z")
_FORMAT = ("--encoding=UTF-8", "--format=%H %T %ct %s")
#: (id, tree, committer's time in seconds, subject)
_Row = tuple[str, str, int, str]


class Commit(NamedTuple):
    id: str
    tree: str
    #: The committer's time, in UTC.
    time: datetime
    subject: str
    tags: tuple[str, ...] = ()

    def record(self) -> dict[str, Any]:
        """Return the fields by which JSON output names a commit."""
        return {
            "date": self.time.date().isoformat(),
            "commit": self.id,
            "time": self.time.isoformat().replace("+00:00", "Z"),
            "subject": self.subject,
            "tags": list(self.tags),
        }


def first_parents(repo: Repository, tip: str) -> list[Commit]:
    """Return the commits that lead to a commit id, oldest first."""
    rows = repo.libgit2 and repo.libgit2.first_parents(tip)
    return _commits(rows or _parse(repo.run(*_LOG, *_FORMAT, "--reverse", tip, "--")), _tags(repo))


def checkpoints(line: Sequence[Commit], every: str) -> list[Commit]:
    """Choose every `commit`, every `tag`, or the last of each `day`, `week` or `month`.

    Where clocks disagree with the order of commits, the order says which is the last.
    """
    if every not in _PERIODS:
        return [commit for commit in line if every == "commit" or commit.tags]
    last = {_PERIODS[every](commit.time.date()): commit for commit in line}
    return sorted(last.values(), key=lambda commit: commit.time)


def tagged_ancestors(repo: Repository, tip: str) -> list[Commit]:
    """Return the tagged commits behind a commit id by time, those of merged branches included."""
    tags = _tags(repo, f"--merged={tip}")
    if not tags:
        return []
    ids = "".join(f"{id}\n" for id in tags).encode()
    output = repo.run(*_LOG, *_FORMAT, "--no-walk", "--stdin", input=ids)
    return sorted(_commits(_parse(output), tags), key=lambda commit: (commit.time, commit.tags))


def mentions(repo: Repository, tip: str, words: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Return the first-parent commits, newest first, that change a line with one of the words.

    Without words, any change counts. `paths` narrows the search, and starts at the top.
    """
    pattern = "|".join("".join(f"\\{c}" if c in r".[\()*+?{|^$" else c for c in w) for w in words)
    options = ["-m", "--root", "--no-patch", "--no-renames", "--no-textconv", "--format=%H"]
    if pattern:
        options += ["--text", f"-G{pattern}"]
    places = [word for path in paths for word in pathspec(plain_folder(path).rstrip("/"))[1:]]
    return repo.text(*_LOG, *options, tip, "--", *places).split("\0")[:-1]


def is_shallow_boundary(repo: Repository, first: Commit) -> bool:
    """Whether the oldest commit that we have has parents, which a shallow clone left out."""
    headers = repo.run("cat-file", "commit", first.id).partition(b"\n\n")[0]
    return b"\nparent " in headers


def _parse(output: bytes) -> list[_Row]:
    rows = (record.split(" ", 3) for record in output.decode(errors="replace").split("\0")[:-1])
    return [(id, tree, int(seconds or 0), subject) for id, tree, seconds, subject in rows]


def _commits(rows: list[_Row], tags: dict[str, list[str]]) -> list[Commit]:
    commits = []
    for id, tree, seconds, subject in rows:
        time = datetime.fromtimestamp(min(max(seconds, 0), _LAST_SECOND), UTC)
        commits.append(Commit(id, tree, time, subject, tuple(tags.get(id, ()))))
    return commits


def _tags(repo: Repository, *filters: str) -> dict[str, list[str]]:
    form = "--format=%(objectname) %(*objectname) %(refname:strip=2)"
    output = repo.run("for-each-ref", form, *filters, "refs/tags")
    tags: dict[str, list[str]] = {}
    for row in output.decode(errors="replace").split("\n")[:-1]:
        own, peeled, name = row.split(" ", 2)
        tags.setdefault(peeled or own, []).append(name)
    return tags
