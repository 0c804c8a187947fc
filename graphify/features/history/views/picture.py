"""history.svg: nodes by folder, without scripts, in colours for a light or a dark README."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple

from graphify.features.history.views.series import History, Layer, Row, layers
from graphify.pages.page import text

_INK = "#768191"
_FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
#: The edges of the plot. The legend lies to its right.
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 752, 64, 344
_HEIGHT = 372
#: Generous, since the reader's browser chooses the font.
_LETTER_WIDTH = 8
#: The least distance between the names of two tags.
_TAG_GAP = 64
_MAX_VALUE_STEPS, _MAX_DATES = 5, 9


class _Scales(NamedTuple):
    start: datetime
    end: datetime
    highest: float

    def x(self, time: datetime) -> float:
        """Place a time. A history of one moment lies in the middle."""
        share = (time - self.start) / (self.end - self.start) if self.start < self.end else 0.5
        return round(_LEFT + share * (_RIGHT - _LEFT), 1)

    def y(self, value: int) -> float:
        return round(_BOTTOM - value / self.highest * (_BOTTOM - _TOP), 1)


def svg(history: History) -> bytes:
    rows, last = sorted(history.checkpoints, key=_time), history.checkpoints[-1]
    times, stack = [*map(_time, rows)], layers(rows, "folders", "nodes")
    totals = map(sum, zip(*(layer.values for layer in stack), strict=True))
    scales = _Scales(times[0], times[-1], max([1, *totals]) * 1.05)
    title = f"{_shortened(history.title)}: nodes by folder"
    sizes = f"{last['files']:,} files, {last['nodes']:,} nodes and {last['edges']:,} edges"
    longest = max((len(_shortened(layer.name)) for layer in stack), default=0)
    width = _RIGHT + 40 + _LETTER_WIDTH * longest
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{_HEIGHT}" role="img" '
        f'viewBox="0 0 {width} {_HEIGHT}" font-family="{_FONTS}" font-size="13" fill="{_INK}">',
        f"<title>{text(title)}</title>",
        _label(_LEFT, 18, title, 'font-size="17" font-weight="bold"'),
        _label(_LEFT, 37, f"{sizes} on {last['date']}"),
        *_value_axis(scales),
        *_areas(scales, times, stack),
        *_time_axis(scales),
        *_tags(scales, history.tags),
        *_legend(stack),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _areas(scales: _Scales, times: list[datetime], stack: list[Layer]) -> Iterator[str]:
    """Stack the layers. Each value holds until the next checkpoint."""
    xs = [*map(scales.x, times)]
    ends = [*xs[1:], xs[-1]]
    if scales.start == scales.end:
        xs, ends = [x - 60 for x in xs], [x + 60 for x in ends]
    below = [0] * len(times)
    for _, colour, values in stack:
        above = [base + value for base, value in zip(below, values, strict=True)]
        upper = [f"V{scales.y(value)}H{x}" for value, x in zip(above, ends, strict=True)]
        lower = [f"V{scales.y(value)}H{x}" for value, x in zip(below, xs, strict=True)]
        outline = "".join([*upper, *reversed(lower)])
        yield f'<path d="M{xs[0]} {scales.y(below[0])}{outline}Z" fill="{colour}"/>'
        below = above


def _value_axis(scales: _Scales) -> Iterator[str]:
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * _MAX_VALUE_STEPS >= scales.highest)
    for value in range(0, int(scales.highest) + 1, step):
        y = scales.y(value)
        yield _line(f"M{_LEFT} {y}H{_RIGHT}", 'opacity="0.2"' if value else "")
        yield _label(_LEFT - 8, y, f"{value:,}", 'dy="4" text-anchor="end"')


def _time_axis(scales: _Scales) -> Iterator[str]:
    for time, name in _dates(scales.start, scales.end):
        yield _line(f"M{scales.x(time)} {_BOTTOM}v5")
        yield _label(scales.x(time), _BOTTOM + 20, name, 'text-anchor="middle"')


def _dates(start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    """Choose the axis's marks: years, months or days, whichever first gives three or more."""
    years = range(start.year, end.year + 1)
    midnight = start.replace(hour=0, minute=0, second=0)
    units = {
        "%Y": (datetime(year, 1, 1, tzinfo=UTC) for year in years),
        "%Y-%m": (datetime(year, month, 1, tzinfo=UTC) for year in years for month in range(1, 13)),
        "%Y-%m-%d": (midnight + timedelta(days) for days in range((end - midnight).days + 1)),
    }
    for form, candidates in units.items():
        marks = [time for time in candidates if start <= time <= end]
        if len(marks) >= 3:
            step = -(-len(marks) // (_MAX_DATES if form == "%Y" else _MAX_DATES - 2))
            return [(time, time.strftime(form)) for time in marks[::step]]
    return [(time, f"{time:%Y-%m-%d %H:%M}") for time in sorted({start, end})]


def _tags(scales: _Scales, tags: list[Row]) -> Iterator[str]:
    """Name as many tags as fit, the roundest version numbers first."""
    marked: list[float] = []
    for tag in sorted(tags, key=lambda tag: len(re.sub(r"(\.0)+$", "", tag["tags"][0]))):
        time = _time(tag)
        x = scales.x(time)
        if scales.start <= time <= scales.end and all(abs(x - at) > _TAG_GAP for at in marked):
            marked.append(x)
            yield _line(f"M{x} {_TOP}V{_BOTTOM}", 'opacity="0.5" stroke-dasharray="2 3"')
            name = _shortened(tag["tags"][0], 10)
            yield _label(x, _TOP - 5, name, 'font-size="11" text-anchor="middle"')


def _legend(stack: list[Layer]) -> Iterator[str]:
    for row, (name, colour, _) in enumerate(stack):
        y = _BOTTOM - 14 - 21 * row
        yield f'<rect x="{_RIGHT + 16}" y="{y}" width="11" height="11" fill="{colour}"/>'
        yield _label(_RIGHT + 34, y + 10, _shortened(name))


def _line(path: str, attributes: str = "") -> str:
    return f'<path d="{path}" stroke="{_INK}" {attributes}/>'


def _label(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{text(words)}</text>'


def _time(row: Row) -> datetime:
    return datetime.fromisoformat(row["time"])


def _shortened(name: str, limit: int = 32) -> str:
    return name if len(name) <= limit else f"…{name[1 - limit :]}"
