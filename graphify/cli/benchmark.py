"""`graphify benchmark`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

from graphify.cli import terminal
from graphify.cli.arguments import Argument, Option
from graphify.cli.options import At, GraphFile, Json
from graphify.cli.progress import progress
from graphify.cli.reading import open_reader, say_lines
from graphify.features.ask.benchmark import Benchmark, benchmark
from graphify.features.ask.search_text import CHARACTERS_PER_TOKEN
from graphify.model.text import count


def command(
    file: Annotated[str | None, Argument("GRAPH", "The same as --graph.")] = None,
    question: Annotated[
        list[str] | None,
        Option("--question", "Ask this in place of the five samples. May be repeated.", "TEXT"),
    ] = None,
    graph: GraphFile = None,
    at: At = None,
    as_json: Json = False,
) -> None:
    """Compare the size of answers with that of the files behind them."""
    with open_reader(as_json, graph or file, at) as reader, progress() as show:
        result = benchmark(reader, question or (), show)
    if as_json:
        terminal.say_json(_record(result))
    else:
        say_lines(_lines(result))


def _record(result: Benchmark) -> dict[str, object]:
    return {
        "corpus_files": result.corpus_files,
        "corpus_tokens": result.corpus_tokens,
        "questions": [
            {**measure._asdict(), "answered": bool(measure.files)} for measure in result.measures
        ],
        "corpus_ratio": result.corpus_ratio,
        "reading_ratio": result.reading_ratio,
    }


def _lines(result: Benchmark) -> Iterator[str]:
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
