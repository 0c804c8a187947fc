import re
from xml.etree import ElementTree

import pytest

from graphify.features.history.views import History, picture


def row(day, **nodes):
    folders = {name: {"nodes": count} for name, count in nodes.items()}
    sizes = {"files": 1, "nodes": sum(nodes.values()), "edges": 0}
    return {"date": day, "time": f"{day}T12:00:00Z", "folders": folders, **sizes}


def drawn(*rows):
    return ElementTree.fromstring(picture.svg(History("shop", "week", list(rows), [])))


def test_layers_are_stacked_against_the_axis():
    chart = drawn(row("2024-01-01", a=10), row("2024-02-01", a=10, b=30), row("2024-03-01", a=20))
    heights = {text.text: text.get("y") for text in chart.iterfind("{*}text[@text-anchor='end']")}
    a, b = (re.findall(r"V([\d.]+)", p.get("d")) for p in chart.iterfind("{*}path[@fill]"))
    assert a == [heights[value] for value in ("10", "10", "20", "0", "0", "0")]
    assert b == [heights[value] for value in ("10", "40", "20", "20", "10", "10")]


@pytest.mark.parametrize(
    ("last", "marks"),
    [
        ("2024-01-01", ["2024-01-01 12:00"]),
        ("2024-01-04", ["2024-01-02", "2024-01-03", "2024-01-04"]),
        ("2024-04-09", ["2024-02", "2024-03", "2024-04"]),
        ("2027-06-01", ["2025", "2026", "2027"]),
    ],
)
def test_the_time_axis_suits_the_period_even_of_an_empty_graph(last, marks):
    chart = drawn(row("2024-01-01"), row(last))
    assert [text.text for text in chart.iterfind("{*}text[@text-anchor='middle']")] == marks
