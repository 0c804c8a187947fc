"""Jupyter notebooks. The code cells are one module, and lines are those of the .ipynb file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from graphify.languages.embedded.program import Parse, Program
from graphify.languages.shared.located import Lines, json_items, json_members
from graphify.languages.shared.manifests import strings, table
from graphify.model.facts import Facts, skipped
from graphify.model.snapshot import MAX_FILE_BYTES

#: Cell magics whose body is Python still.
_PYTHON_CELLS = re.compile(r"%%(?:time|timeit|capture|prun|debug|python3?)\b")
_TIMED = re.compile(r"%(?:time|timeit|prun)\s+(?:-[nrpsl]\s*\w+\s+|-\w\s+)*")
_MAGIC = re.compile(
    r"(\s*+(?:[\w., ]++=\s*+)?)(?:%%?[A-Za-z].*|!(?!=).*|\?.*|[\w.]+\?\??\s*"
    r"|(?:pip|conda|cd|ls) +[\w./~-].*)"
)


def read(text: str, parse: Parse) -> Facts:
    notebook = table(json.loads(text))
    if not isinstance(notebook.get("cells"), list):
        raise ValueError("it has no `cells`, as notebooks since format 4 do")
    about = table(notebook.get("metadata"))
    named = (
        *strings(table(about.get("kernelspec")).get("language")),
        *strings(table(about.get("language_info")).get("name")),
    )
    if named and "python" not in named[0].lower():
        return skipped(f"unsupported language: a notebook in {named[0]}")
    code = [row for kind, rows in _cells(text) if kind == "code" for row in _python(rows)]
    if sum(len(row) + 1 for row, _ in code) > MAX_FILE_BYTES:
        return skipped(f"too large: over {MAX_FILE_BYTES >> 20} MiB of code")
    program = Program(Lines(text))
    for row, at in code:
        program.add(row, at)
    return program.read(parse, "python")


def shown(text: str) -> str:
    """The cells' own text on the lines that hold it, without outputs."""
    with suppress(ValueError, RecursionError):
        json.loads(text)
        lines = Lines(text)
        held: list[list[str]] = [[] for _ in range(lines.last)]
        for _, rows in _cells(text):
            for row, at in rows:
                held[lines.at(at) - 1].append(row)
        return "\n".join(map(" ".join, held)).encode(errors="replace").decode()
    return text


def _cells(text: str) -> Iterator[tuple[object, list[tuple[str, int]]]]:
    """Yield each cell's type, and its lines with the offset of the string that each starts in."""
    cells = json_members(text).get("cells")
    for cell, start, _ in json_items(text, cells[0]) if cells else ():
        source = table(cell).get("source")
        if not source:
            continue
        at = json_members(text, start)["source"][0]
        rows: list[tuple[str, int]] = []
        for piece, place, _ in [*json_items(text, at)] or [(source, at, 0)]:
            first, *others = str(piece).replace("\r", "").split("\n")
            begun, where = rows.pop() if rows else ("", place)
            rows += [(begun + first, where if begun else place), *((r, place) for r in others)]
        yield table(cell).get("cell_type"), rows


def _python(rows: list[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """A cell's lines as IPython would run them."""
    first = next((row.lstrip() for row, _ in rows if row.strip()), "")
    if first.startswith("%%") and not _PYTHON_CELLS.match(first):
        return
    goes_on = False
    for row, at in rows:
        magic = None if '"""' in row or "'''" in row else _MAGIC.fullmatch(row)
        if magic and (timed := _TIMED.match(row, magic.end(1))):
            yield magic[1] + row[timed.end() :], at
        elif goes_on or magic:
            if magic and not goes_on:
                yield f"{magic[1]}None", at
            goes_on = row.endswith("\\")
        else:
            yield row, at
