"""The commits behind a jump in the number of nodes, and what they added or removed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from posixpath import basename
from typing import Any, NamedTuple

from graphify.features.history.edits import Walk, renames
from graphify.features.history.replay import Recipe
from graphify.index import Index
from graphify.model.graph import Node
from graphify.model.ids import short_name, split_id
from graphify.project.project import Effort
from graphify.query.matching import match, owner_id
from graphify.snapshot.moving import stored_files
from graphify.snapshot.repository import Repository
from graphify.snapshot.timeline import Commit

#: So many commits of a jump are parsed, and so many files or symbols of a commit are named.
_SUSPECTS, _NAMED = 5, 3
#: A commit that made less of the jump than this is left out.
_LEAST_SHARE = 0.1


class Jump(NamedTuple):
    #: From one checkpoint to the next, both included.
    commits: Sequence[Commit]
    #: Path -> the change in its number of nodes.
    files: dict[str, int]


class _Suspect(NamedTuple):
    commit: Commit
    #: Path -> blob id, of those of the jump's files that it changed.
    before: dict[str, str]
    after: dict[str, str]


def causes(
    repo: Repository, index: Index, recipe: Recipe, jumps: Sequence[Jump], effort: Effort
) -> Iterator[list[dict[str, Any]]]:
    """Yield the commits that made each jump, the largest first.

    A period may have thousands, so they are ranked by the bytes that they changed, and only the
    first few are parsed and measured.
    """
    with closing(recipe.tree(repo)) as tree:
        walk = Walk(tree)
        suspects = [_suspects(repo, walk, jump) for jump in jumps]
    sides = (side for some in suspects for each in some for side in (each.before, each.after))
    recipe.parse(repo, index, (file for side in sides for file in side.items()), effort)

    def nodes(files: dict[str, str]) -> list[Node]:
        recipe.link(index, stored_files(repo, files))
        return [node for file in index.store.graphs() for node in file.nodes]

    for jump, some in zip(jumps, suspects, strict=True):
        total = sum(jump.files.values())
        found = [_effect(each, nodes(each.before), nodes(each.after)) for each in some]
        found.sort(key=lambda each: -each["nodes"] / total)
        yield [each for each in found if each["nodes"] / total >= _LEAST_SHARE] or found[:1]


def _suspects(repo: Repository, walk: Walk, jump: Jump) -> list[_Suspect]:
    """Share out each file's change in nodes among its commits, by their changes to its size.

    Files go by their names here, so that a move cancels out.
    """
    nodes = _by_name(jump.files.items())
    found = []
    for parent, commit in pairwise(jump.commits):
        sides = walk.between(parent.tree, commit.tree)
        renamed = {path for pair in renames(*sides).items() for path in pair}
        before, after = (
            {path: id for path, id in side.items() if basename(path) in nodes or path in renamed}
            for side in sides
        )
        if before or after:
            found.append(_Suspect(commit, before, after))
    if len(found) <= _SUSPECTS:
        return found
    blobs = {f"{id}/{p}": id for _, *sides in found for side in sides for p, id in side.items()}
    size = {blobs[key]: len(data or b"") for key, data in stored_files(repo, blobs).read(blobs)}
    changes = [
        _by_name(
            (path, sign * size[id])
            for sign, side in ((-1, before), (1, after))
            for path, id in side.items()
        )
        for _, before, after in found
    ]
    totals = _by_name((name, abs(n)) for change in changes for name, n in change.items())
    shares = [
        sum(abs(nodes[name]) * n / totals[name] for name, n in sorted(change.items()) if n)
        for change in changes
    ]
    ranked = sorted(range(len(found)), key=shares.__getitem__, reverse=nodes.total() > 0)
    return [found[n] for n in ranked[:_SUSPECTS]]


def _by_name(numbers: Iterable[tuple[str, int]]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for path, number in numbers:
        sums[basename(path)] += number
    return sums


def _effect(suspect: _Suspect, before: list[Node], after: list[Node]) -> dict[str, Any]:
    moves = match(before, after, renames(suspect.before, suspect.after))
    old, new = {node.id for node in before}, {node.id for node in after}
    arrived = set(moves.values())
    return {
        **suspect.commit.record(),
        "nodes": len(after) - len(before),
        "added": _named([n for n in after if n.id not in old and n.id not in arrived]),
        "removed": _named([n for n in before if n.id not in new and n.id not in moves]),
    }


def _named(nodes: list[Node]) -> dict[str, tuple[int, list[str]]]:
    """Count the whole files and the other outermost symbols, and name the largest of each."""
    ids = {node.id for node in nodes}
    sizes = Counter(split_id(id)[0] for id in ids)
    files = sorted((id for id in ids if id in sizes), key=lambda path: (-sizes[path], path))
    symbols = sorted(
        (n for n in nodes if split_id(n.id)[0] not in ids and owner_id(n) not in ids),
        key=lambda node: (node.line - node.end_line, node.id),
    )
    names = {
        "file": files,
        "symbol": [short_name(node.id) for node in symbols if not node.is_prose],
        "section": [node.name for node in symbols if node.is_prose],
    }
    return {kind: (len(found), found[:_NAMED]) for kind, found in names.items() if found}
