"""How the work tree differs from the index, as far as git can tell without reading files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from graphify.model.errors import GraphifyError
from graphify.snapshot.disk import Disk
from graphify.snapshot.listing import BUILD_OUTPUT, UNREADABLE
from graphify.snapshot.paths import parents, pathspec, records, to_bytes, to_plain
from graphify.snapshot.patterns import Pattern, literal
from graphify.snapshot.process import Git
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import (
    IGNORE_FILE,
    MARKER_FILES,
    OUTPUT_FOLDER,
    PACKAGE_FILE,
    SECRET_FILES,
    TOOL_FOLDERS,
    Rules,
    Scope,
    is_build_output,
    is_ignore_file,
)

#: `ls-files -v` marks sparse entries with S, and `assume-unchanged` ones in lower case.
_UNWATCHED = re.compile("\0[a-zS] [^\t]*\t([^\0]*)")
_MARKERS = tuple(f"/{name}" for name in MARKER_FILES)


class Survey(NamedTuple):
    """All paths are plain, from the top of the repository."""

    #: What `git ls-files --stage -v -z` printed, after a NUL.
    entries: str
    #: Paths in scope to look for on disk: tracked ones that may differ, and untracked ones.
    suspects: list[str]
    #: Folder -> reason, for those that git could not open or that seem to be build output.
    skipped: dict[str, str]
    ignore_files: dict[str, bytes]
    rules: Rules


def start_survey(repo: Repository, root: str, scope: Scope, disk: Disk) -> Callable[[], Survey]:
    """Start git's three listings side by side. The function returned waits for them."""
    if repo.bare:
        raise GraphifyError(f"{repo.top} has no work tree. Run this in a checkout.")
    listing = repo.start("ls-files", "--stage", "-v", "-z", *pathspec(root))
    diff = repo.start("diff-files", "--name-only", "-z", "--ignore-submodules", *pathspec(root))
    others = _start_others(repo, root, scope, [])
    return lambda: _finish(repo, root, scope, disk, (listing, diff, others))


def _finish(
    repo: Repository, root: str, scope: Scope, disk: Disk, started: tuple[Git, ...]
) -> Survey:
    listing, diff, others = started
    index = "\0" + to_plain(listing.output())
    changed = records(diff.output()) + _UNWATCHED.findall(index)
    untracked = records(others.output())

    known = [folder + IGNORE_FILE for folder in (root, *parents(root))] + _ignore_files(index)
    asked: set[Pattern] = set()
    while True:
        paths = sorted({*known, *filter(is_ignore_file, untracked)})
        ignore_files = {path: text for path in paths if (text := _read(repo, disk, index, path))}
        rules = Rules(scope, root, ignore_files)
        # `!` brings back what git left out, and that may include another ignore file.
        wanted = [pattern for pattern in rules.patterns() if pattern.negated]
        if asked.issuperset(wanted):
            break
        asked.update(wanted)
        others = _start_others(repo, root, scope, wanted)
        untracked = records(others.output())

    selected = rules.selector()
    untracked, built = _without_junk(untracked, root, index, rules, disk)
    closed = re.findall("could not open directory '(.*)'", others.stderr) if others.stderr else []

    def in_scope(paths: list[str]) -> list[str]:
        return sorted({path for path in paths if path.startswith(root) and selected(path)})

    skipped = dict.fromkeys(in_scope(closed), UNREADABLE)
    skipped |= {folder: BUILD_OUTPUT for folder in built if rules.is_open(folder)}
    return Survey(index, in_scope(changed + untracked), skipped, ignore_files, rules)


def _start_others(repo: Repository, root: str, scope: Scope, wanted: list[Pattern]) -> Git:
    """Start listing untracked files. Patterns on the command line outrank .gitignore."""
    # Anchored, since the folders above the root may have any name.
    below = f"/{literal(root)}**/" if root else ""
    patterns = [
        *(f"{below}{name}/" for name in TOOL_FOLDERS),
        *(below + name for name in SECRET_FILES),
        f"!{IGNORE_FILE}",
        *map(str, wanted),
        f"{below}{OUTPUT_FOLDER}/",
    ]
    options = [f"--exclude={os.fsdecode(to_bytes(text))}" for text in patterns if "\0" not in text]
    if scope.gitignore:
        options.append("--exclude-standard")
    return repo.start("ls-files", "--others", "-z", *options, *pathspec(root))


def _ignore_files(index: str) -> list[str]:
    """Find the tracked ignore files without splitting the whole index."""
    *pieces, _ = index.split(f"{IGNORE_FILE}\0")
    paths = (piece[piece.rfind("\0") + 1 :].partition("\t")[2] + IGNORE_FILE for piece in pieces)
    return [*filter(is_ignore_file, paths)]


def _read(repo: Repository, disk: Disk, index: str, path: str) -> bytes | None:
    """Read an ignore file from disk, or from the index if a sparse checkout leaves it out."""
    if disk.status(path):
        return disk.content(path)
    end = index.find(f"\t{path}\0")
    entry = index[index.rfind("\0", 0, end) + 1 : end].split() if end >= 0 else []
    if entry and entry[0] in "Ss" and entry[1].startswith("100"):
        return repo.run("cat-file", "blob", entry[2])
    return None


def _without_junk(
    untracked: list[str], root: str, index: str, rules: Rules, disk: Disk
) -> tuple[list[str], list[str]]:
    """Drop build output and environments: folders that look so, and hold no tracked file.

    Return the remaining files, and the folders that were judged by their names alone.
    """
    marked = {
        path[: len(path) - len(marker) + 1]
        for path in untracked
        if path.endswith(_MARKERS)
        for marker in _MARKERS
        if path.endswith(marker)
    }
    present = set(untracked)
    verdicts: dict[str, bool] = {}

    def is_junk(folder: str) -> bool:
        if folder not in verdicts:
            verdicts[folder] = (
                len(folder) > len(root)
                and (folder in marked or is_build_output(folder, root, disk.status))
                and folder + PACKAGE_FILE not in present
                and f"\t{folder}" not in index
                and rules.verdict(folder) is not False
            )
        return verdicts[folder]

    kept = [path for path in untracked if not any(map(is_junk, reversed(parents(path))))]
    return kept, sorted(
        folder for folder, junk in verdicts.items() if junk and folder not in marked
    )
