"""How large answers are, beside what one would read without them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.ask import search_text
from graphify.features.ask.search import Walk
from graphify.features.ask.search_text import size, tokens
from graphify.features.ask.searching import answer_from, rankings
from graphify.model.errors import UsageError
from graphify.model.text import decode
from graphify.project.reader import Reader

if TYPE_CHECKING:
    from graphify.index import Progress

SAMPLE_QUESTIONS = (
    "how does authentication work",
    "what is the main entry point",
    "how are errors handled",
    "what connects the data layer to the API",
    "what are the core abstractions",
)


class Measure(NamedTuple):
    question: str
    #: The files that the answer names first; none if the question went unanswered.
    files: list[str]
    answer_tokens: int
    #: A list of those files, and their whole text.
    reading_tokens: int


class Benchmark(NamedTuple):
    #: The files that have nodes in the graph.
    corpus_files: int
    corpus_tokens: int
    measures: list[Measure]

    @property
    def answered(self) -> list[Measure]:
        return [measure for measure in self.measures if measure.files]

    @property
    def corpus_ratio(self) -> float | None:
        return self._ratio(self.corpus_tokens * len(self.answered))

    @property
    def reading_ratio(self) -> float | None:
        return self._ratio(sum(measure.reading_tokens for measure in self.answered))

    def _ratio(self, total: int) -> float | None:
        answers = sum(measure.answer_tokens for measure in self.answered)
        return round(total / answers, 1) if answers else None


def benchmark(
    reader: Reader, questions: Sequence[str] = (), progress: Progress | None = None
) -> Benchmark:
    """Measure the answers to some questions, or to the samples, with the project's settings."""
    if reader.project is None:
        raise UsageError(
            "The benchmark counts the source files, which a graph.json does not hold. "
            "Run it inside the project, without --graph."
        )
    settings, questions = reader.project.settings, questions or SAMPLE_QUESTIONS
    ranked = rankings(reader, questions, progress=progress)
    measures = []
    for question, ranking in zip(questions, ranked, strict=True):
        walk = Walk(settings.query_depth)
        answer = answer_from(reader, question, ranking, walk, settings.query_budget)
        files = [file.path for file in answer.files]
        printed = tokens(size(search_text.lines(answer)))
        opened = tokens(size(files) + _characters(reader, files))
        measures.append(Measure(answer.question, files, printed, opened))
    corpus = [file.path for file in reader.graph.files() if file.nodes]
    return Benchmark(len(corpus), tokens(_characters(reader, corpus)), measures)


def _characters(reader: Reader, paths: list[str]) -> int:
    return sum(len(decode(content or b"")) for _, content in reader.read(paths))
