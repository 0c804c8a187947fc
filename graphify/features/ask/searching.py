"""Asking a question in words: keeps the text index current, and answers within a budget."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from graphify.features.ask.query_log import log_query
from graphify.features.ask.ranking import Ranking, rank, with_definitions_first
from graphify.features.ask.search import Answer, Walk, search, top_files
from graphify.features.ask.search_text import within
from graphify.features.memory.recall import lessons_about
from graphify.model.errors import UsageError
from graphify.model.settings import Settings
from graphify.project.clusters import known_communities
from graphify.project.project import workers_from_environment
from graphify.project.reader import Reader
from graphify.store import GraphStore
from graphify.store.text import TextStore

if TYPE_CHECKING:
    from graphify.index import Progress

_DEEPEST = 6


def ask(
    reader: Reader,
    question: str,
    *,
    budget: int | None = None,
    depth: int | None = None,
    depth_first: bool = False,
    contexts: Collection[str] = (),
    seeds: Sequence[str] = (),
    demote: bool = True,
    progress: Progress | None = None,
) -> Answer:
    """Answer a question. `seeds` are names; `budget` and `depth` default to the settings."""
    settings = reader.project.settings if reader.project else Settings()
    depth = settings.query_depth if depth is None else depth
    if not 1 <= depth <= _DEEPEST:
        raise UsageError(f"The depth is {depth}. Give a whole number from 1 to {_DEEPEST}.")
    walk = Walk(depth, depth_first, contexts, [*map(reader.node, seeds)])
    (ranking,) = rankings(reader, [question], demote, progress)
    answer = answer_from(reader, question, ranking, walk, budget or settings.query_budget)
    log_query("query", question, reader.root, len(answer.steps))
    return answer


def relevant_files(reader: Reader, question: str) -> list[str]:
    """Return just the two to four files that `ask` would name first."""
    paths = [file.path for file in top_files(rankings(reader, [question])[0])]
    log_query("files", question, reader.root, len(paths))
    return paths


def answer_from(reader: Reader, question: str, ranking: Ranking, walk: Walk, budget: int) -> Answer:
    answer = search(reader.graph, question, ranking, walk)
    files = filter(None, (reader.graph.node(file.path) for file in answer.files))
    lessons = lessons_about(reader, chain(files, (step.node for step in answer.steps)))
    answer = answer._replace(communities=_communities(reader, answer), lessons=lessons)
    # Undecodable bytes of a command line have no place in JSON.
    question = question.encode(errors="replace").decode()
    return within(answer._replace(question=question, full_text=bool(reader.project)), budget)


def rankings(
    reader: Reader, questions: Sequence[str], demote: bool = True, progress: Progress | None = None
) -> list[Ranking]:
    """Rank the files for each question, first indexing whatever has changed."""
    if not all(map(str.strip, questions)):
        raise UsageError('The question is empty. Try "how are errors handled".')
    return _rankings(reader, questions, demote, progress)


def _communities(reader: Reader, answer: Answer) -> dict[str, str]:
    """Name the communities that are known already. Finding them takes longer than a query may."""
    wanted = [step.node.id for step in answer.steps]
    known = known_communities(reader.project, reader.graph, wanted)
    return {id: known[id][1] or str(known[id][0]) for id in wanted if id in known}


def _rankings(
    reader: Reader, questions: Sequence[str], demote: bool, progress: Progress | None
) -> list[Ranking]:
    def ranked(index: TextStore) -> list[Ranking]:
        return [with_definitions_first(rank(index, q, demote), reader.graph, q) for q in questions]

    project, graph = reader.project, reader.graph
    if project is None or not isinstance(graph, GraphStore):
        from graphify.index.text import index_of_names

        with closing(index_of_names(graph.graphs())) as index:
            return ranked(index)

    def current(index: TextStore) -> list[Ranking]:
        with index.reading():
            if index.state == graph.state:
                return ranked(index)
        from graphify.index.text import update_text

        workers = workers_from_environment()
        if reader.revision:
            tree = project.repository().resolve(reader.revision, "tree")
            with closing(index.copy()) as copy:
                update_text(copy, graph, project.tree(tree, project.settings), progress, workers)
                return ranked(copy)
        # Ranking too is under the lock, or a reader of a newer tree could move the index first.
        with index.lock():
            if index.state != graph.state:
                update_text(index, graph, project.work_tree(project.settings), progress, workers)
            return ranked(index)

    return project.with_cache("text.db", TextStore, current)
