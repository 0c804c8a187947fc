"""The filters and functions that an extension of Twig lists."""

from __future__ import annotations

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of


def link(file: File) -> None:
    for use in file.calls("{TwigFilter,TwigFunction}") if file.hints_at("twig") else ():
        given = use.select("1 | callable")
        for symbol in given[0].symbols() if given else ():
            target = node_of(symbol)
            if given[1:]:  # `[$this, 'name']`
                target = member_of(file.linker, target, given[1].text())
            if target:
                file.publish("jinja functions", use.text("0 | name"), target)
