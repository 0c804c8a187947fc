"""LESSONS.md, its JSON form, and the report's section on working memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphify.features.memory import marks
from graphify.features.memory.lessons import Lost, Reflection
from graphify.features.memory.marks import Lesson
from graphify.features.memory.results import CORRECTED, DEAD_END, USEFUL, Result
from graphify.model import ids
from graphify.model.text import count
from graphify.pages.markup import bullets, code, document, name, place

_IN_REPORT = 10


def lessons_file(reflection: Reflection) -> bytes:
    lessons, results = reflection.lessons, reflection.results
    groups = {
        status.title(): [each for each in lessons if each.status == status and not each.stale]
        for status in marks.STATUSES
    }
    groups["Stale"] = [each for each in lessons if each.stale]
    sections = {
        title: [line for lesson in group for line in _with_results(lesson)]
        for title, group in groups.items()
    }
    sections |= {
        "Dead ends": [f"- {_result(each)}" for each in results if each.outcome == DEAD_END],
        "Corrections": [f"- {_result(each)}" for each in results if each.outcome == CORRECTED],
        "Names that no longer resolve": [*map(_lost, reflection.lost)],
        "Files that could not be read": [
            f"- {code(file)}: {why}." for file, why in reflection.skipped.items()
        ],
    }
    lines = ["# Lessons", "", summary(reflection), ""]
    lines.append(
        f"A result's weight halves every {reflection.policy.half_life_days:g} days. A stale lesson "
        "is about code that has changed since. `graphify reflect` rewrites this file."
    )
    for title, body in sections.items():
        lines += ["", f"## {title}", "", *body] if body else []
    return document(lines)


def summary(reflection: Reflection) -> str:
    outcomes = Counter(result.outcome for result in reflection.results)
    return (
        f"{count(len(reflection.results), 'saved result')}: {outcomes[USEFUL]:,} useful, "
        f"{count(outcomes[DEAD_END], 'dead end')}, {outcomes[CORRECTED]:,} corrected, "
        f"{outcomes['']:,} with no outcome. {count(len(reflection.lessons), 'lesson')}, "
        f"{sum(bool(lesson.stale) for lesson in reflection.lessons):,} stale."
    )


def report_section(reflection: Reflection) -> Iterator[str]:
    yield from (summary(reflection), "")
    weightiest = sorted(reflection.lessons, key=lambda each: (bool(each.stale), -abs(each.score)))
    yield from bullets(map(_lesson, weightiest[:_IN_REPORT]), len(weightiest))
    if reflection.lost:
        yield f"- Cited names that no longer resolve: {len(reflection.lost):,}."
    if reflection.skipped:
        yield f"- Memory files that could not be read: {len(reflection.skipped):,}."
    yield from ("", "`graphify reflect` lists them all, with the results that they came from.")


def record(reflection: Reflection) -> dict[str, Any]:
    return {
        **reflection.policy._asdict(),
        "results": len(reflection.results),
        "nodes": {lesson.node.id: marks.record(lesson) for lesson in reflection.lessons},
        "unresolved": [
            {"name": lost.name, "cause": lost.cause, "files": [each.file for each in lost.results]}
            for lost in reflection.lost
        ],
        "skipped": [{"file": file, "reason": why} for file, why in reflection.skipped.items()],
    }


def _lesson(lesson: Lesson) -> str:
    node = lesson.node
    path, qualified = ids.split_id(node.id)
    where = f" ({place(path, node.line)})" if path and qualified else ""
    return f"{name(node.id)}{where}: {marks.mark(lesson)}; {marks.tally(lesson)}"


def _with_results(lesson: Lesson) -> Iterator[str]:
    yield f"- {_lesson(lesson)}"
    for result, stale in lesson.citations:
        yield f"  - {_result(result)}{', about earlier code' if stale else ''}"


def _result(result: Result) -> str:
    correction = f" -> {code(' '.join(result.correction.split()))}" if result.correction else ""
    question = code(marks.shortened(result.question))
    return f"{result.date.date()} {result.outcome}: {question}{correction} in {code(result.file)}"


def _lost(lost: Lost) -> str:
    return (
        f"- {code(lost.name)} {lost.why}. Cited by {', '.join(code(r.file) for r in lost.results)}."
    )
