"""A benchmark as lines of text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.features.ask.benchmark import Benchmark
from graphify.features.ask.search_text import CHARACTERS_PER_TOKEN
from graphify.model.text import count


def record(result: Benchmark) -> dict[str, object]:
    return {
        "corpus_files": result.corpus_files,
        "corpus_tokens": result.corpus_tokens,
        "questions": [
            {**measure._asdict(), "answered": bool(measure.files)} for measure in result.measures
        ],
        "corpus_ratio": result.corpus_ratio,
        "reading_ratio": result.reading_ratio,
    }


def lines(result: Benchmark) -> Iterator[str]:
    files = count(result.corpus_files, "file")
    yield f"Corpus: {count(result.corpus_tokens, 'token')} in {files}."
    yield from ("", f"{'Answer':>8}{'Top files':>11}  Question")
    for measure in result.measures:
        if measure.files:
            yield f"{measure.answer_tokens:8,}{measure.reading_tokens:11,}  {measure.question}"
        else:
            yield f"{'-':>8}{'-':>11}  {measure.question} (unanswered)"
    yield ""
    if result.answered:
        yield f"Answered {len(result.answered)} of {len(result.measures)}. Beside those answers,"
        yield f"- searching and opening the top files takes {result.reading_ratio:,}x the tokens;"
        yield f"- reading the whole corpus each time, as few would, takes {result.corpus_ratio:,}x."
    else:
        yield "No question was answered, so there is nothing to compare."
    yield f"This measures size, not correctness. A token is {CHARACTERS_PER_TOKEN} characters here."
