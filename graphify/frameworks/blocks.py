"""Files of routes that are written in a small language of nested blocks, as those of Rails are.

Its words are methods of an object that the framework supplies, so they are taken as they are
spelled, and only in a file that is known to hold routes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.frameworks.file import File
from graphify.frameworks.origins import Origin, Step
from graphify.frameworks.uses import Use
from graphify.model import expressions as ex


def spelled_calls(file: File, words: Sequence[str]) -> Iterator[Use]:
    for reference in file.facts.references:
        call = reference.target
        if call and call[0] == ex.CALL and (name := ex.last_name(call[1])) in words:
            for line in reference.lines:
                scope = file.scope_at(reference.source, line)
                origin = Origin("", (Step(name),), scope)
                yield Use(file.linker, origin, call, scope, line, line + reference.extent)


def nest(uses: list[Use], blocks: Sequence[str]) -> dict[Use | None, list[Use]]:
    """Map each call that has a block, and None for the file, to the calls directly in it.

    `blocks` names such calls, in the order in which they would nest on one line.
    """

    def place(use: Use) -> tuple[int, int, int]:
        return use.line, -use.end_line, [*blocks, use.name].index(use.name)

    inside: dict[Use | None, list[Use]] = defaultdict(list)
    around: list[Use] = []
    for use in sorted(uses, key=place):
        around = [outer for outer in around if use.end_line <= outer.end_line]
        inside[around[-1] if around else None].append(use)
        around += [use] * (use.name in blocks)
    return inside
