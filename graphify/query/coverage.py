"""The files that were not fully read, and so may be missing from an answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from graphify.languages.shebang import implied_extension, lacks_extension
from graphify.languages.unsupported import NAMES
from graphify.query.graph import Graph
from graphify.query.mentions import Read
from graphify.snapshot.listing import BUILD_OUTPUT, NESTED_REPOSITORY, SUBMODULE

FOLDER_REASONS = (SUBMODULE, NESTED_REPOSITORY, BUILD_OUTPUT)


class Coverage(NamedTuple):
    #: Path -> reason.
    skipped: Mapping[str, str]
    partial: Mapping[str, str]
    #: Extension -> how many such files have no language, the commonest first.
    unsupported: Mapping[str, int]
    #: False if the graph does not record any of this.
    known: bool = True


def coverage(graph: Graph) -> Coverage:
    problems = graph.problems().items()
    return Coverage(
        {path: reason for path, (status, reason) in problems if status != "partial"},
        {path: reason for path, (status, reason) in problems if status == "partial"},
        dict(sorted(graph.unsupported().items(), key=lambda item: (-item[1], item[0]))),
        graph.complete,
    )


def unread_folders(graph: Graph) -> dict[str, str]:
    """Return path -> reason for the folders that may hold code, and of which nothing is known."""
    return {path: why for path, (_, why) in graph.problems().items() if why in FOLDER_REASONS}


def unsupported_languages(graph: Graph, read: Read) -> dict[str, int]:
    """Programming language -> how many of its files were not read, the commonest first."""
    extensions = Counter(graph.unsupported())
    scripts = read(filter(lacks_extension, graph.unsupported_files()))
    extensions.update(implied_extension(content or b"") for _, content in scripts)
    counts: Counter[str] = Counter()
    for extension in extensions.keys() & NAMES.keys():
        counts[NAMES[extension]] += extensions[extension]
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
