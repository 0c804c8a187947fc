"""history.svg: nodes by folder, without scripts, in colours for a light or a dark README."""

from __future__ import annotations

import io
import re
import warnings
from datetime import datetime
from typing import Any

from graphify.features.history.views.series import History, Row, layers

_INK = "#768191"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "graphify",  # Else the ids of elements differ from run to run.
    "text.parse_math": False,
    "font.size": 10,
    **dict.fromkeys(("text.color", "axes.edgecolor", "xtick.color", "ytick.color"), _INK),
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
    "axes.axisbelow": True,
    "date.converter": "concise",
    "ytick.left": False,
}
_FONTS = "font-family: system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
#: Tags are named at least this share of the width apart.
_TAG_GAP = 0.07


def svg(history: History) -> bytes:
    from matplotlib import style
    from matplotlib.figure import Figure

    output = io.StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # Its own font only measures the text, which the reader's browser draws.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(9.2, 3.9), layout="constrained")
        _draw(figure.add_subplot(), history)
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(output, format="svg", transparent=True, metadata=metadata)
    return re.sub(r"font-family: 'DejaVu Sans'[^;\"]*", _FONTS, output.getvalue()).encode()


def _draw(axes: Any, history: History) -> None:
    rows, last = sorted(history.checkpoints, key=_time), history.checkpoints[-1]
    times, stack = [*map(_time, rows)], layers(rows, "folders", "nodes")
    base, shapes = [0] * len(rows), []
    for _, colour, values in stack:
        top = [below + value for below, value in zip(base, values, strict=True)]
        if times[0] == times[-1]:
            shapes.append(axes.bar(last["date"], values[-1], 0.2, base[-1], color=colour))
        else:
            shapes.append(axes.fill_between(times, base, top, step="post", color=colour, lw=0))
        base = top
    sizes = f"{last['files']:,} files, {last['nodes']:,} nodes and {last['edges']:,} edges"
    title = f"{_printable(history.title)}: nodes by folder"
    axes.set_title(title, loc="left", fontsize=13, fontweight="bold", pad=22)
    axes.set_title(f"{sizes} on {last['date']}", loc="right", fontsize=10, pad=22)
    axes.margins(x=0 if times[0] < times[-1] else 2)
    axes.set_ylim(0, max(*base, 1) * 1.05)
    axes.yaxis.get_major_locator().set_params(integer=True, nbins=5)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y", color=_INK, alpha=0.2)
    names = [_printable(layer.name) for layer in stack]
    if stack:
        axes.legend(shapes[::-1], names[::-1], loc=(1.015, 0), frameon=False, handlelength=0.8)
    if times[0] < times[-1]:
        _mark_tags(axes, history.tags, times[0], times[-1])


def _mark_tags(axes: Any, tags: list[Row], start: datetime, end: datetime) -> None:
    """Name as many tags as fit, the roundest version numbers first."""
    marked: list[datetime] = []
    for tag in sorted(tags, key=lambda tag: len(re.sub(r"(\.0)+$", "", tag["tags"][0]))):
        time = _time(tag)
        if start <= time <= end and all(abs(time - t) > (end - start) * _TAG_GAP for t in marked):
            marked.append(time)
            axes.axvline(time, color=_INK, alpha=0.5, linewidth=0.7, linestyle=(0, (2, 3)))
            place = axes.get_xaxis_transform()
            name = _printable(tag["tags"][0], 10)
            axes.text(time, 1.01, name, transform=place, ha="center", va="bottom", fontsize=8)


def _time(row: Row) -> datetime:
    return datetime.fromisoformat(row["time"])


def _printable(name: str, limit: int = 32) -> str:
    short = name if len(name) <= limit else f"…{name[1 - limit :]}"
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in short)
