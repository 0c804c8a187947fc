"""What a template uses. Its references are a guest of the file, with the relations below.

A target is a `call`: of a name, which may be put together from parts, with `keyword` arguments.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from graphify.languages.embedded.markup import Tag
from graphify.languages.embedded.program import with_note
from graphify.languages.shared.located import Lines
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import TEMPLATE, Facts, Guest, Reference
from graphify.model.urls import HOLE

#: Another template, which sees this one's variables, or only those that it is given.
INCLUDE, IMPORT = "include", "import"
#: A component or a directive, by its tag or its attribute.
COMPONENT = "component"
#: A route by its name, and one by its URL, with the keyword `method`.
ROUTE, REQUEST = "route", "request"
#: A filter, a tag or a pipe.
FILTER = "filter"
#: The target is a `variable` or an `attribute`, which is read or called.
READ, CALL = "read", "call"

# The first item of the detail of a `foreign` expression.
VARIABLE, ATTRIBUTE, EACH = "variable", "attribute", "each"

#: An element -> the attribute that holds its URL.
LINKING = {"a": "href", "form": "action"}


def variable(name: str) -> Expr:
    """A name that the template does not bind itself."""
    return ex.foreign(name, TEMPLATE, (VARIABLE, None))


def attribute(receiver: Expr, name: str) -> Expr:
    """A field's value, or what a method or a getter gives."""
    return ex.foreign(name, TEMPLATE, (ATTRIBUTE, receiver))


def each(collection: Expr) -> Expr:
    return collection and ex.foreign("", TEMPLATE, (EACH, collection))


def text(value: str) -> Expr:
    return ex.literal(value, None)


class Template:
    def __init__(self, engine: str, source: str) -> None:
        self.engine, self.lines = engine, Lines(source)
        #: The qualified name of the node that the uses are from.
        self.owner = ""
        self._uses: dict[tuple[str, str, Expr], list[int]] = {}

    def __bool__(self) -> bool:
        return bool(self._uses)

    def add(self, how: str, target: Expr, lines: Iterable[int]) -> None:
        self._uses.setdefault((self.owner, how, target), []).extend(lines)

    def use(
        self, how: str, name: Expr | str, at: int, passed: Mapping[str, Expr] | None = None
    ) -> None:
        if name:
            keywords = tuple(ex.keyword(*item) for item in (passed or {}).items())
            target = ex.call(text(name) if isinstance(name, str) else name, keywords)
            self.add(how, target, [self.lines.at(at)])

    def unbound(self, reference: Reference, name_of: Callable[[tuple[Any, ...]], str]) -> Expr:
        """Return the target of code in PHP or Ruby, with a `variable` for each free name."""

        def as_variable(part: tuple[Any, ...]) -> Expr:
            if name := name_of(part):
                self.add(READ, variable(name), reference.lines)
            return variable(name) if name else None

        target: Expr = rewritten(reference.target, as_variable)
        return target

    def request(self, method: str, url: str, at: int) -> None:
        """Note a link or a form. One that is relative or leads to a file names no route."""
        path = re.split(r"[?#]", url.strip())[0]
        if re.fullmatch(r"/(?!/)\S*", path) and not re.search(r"\.\w+$", path):
            self.use(REQUEST, path, at, {"method": text(method or "get")})

    def follow(self, tag: Tag, filled: re.Pattern[str]) -> None:
        """Take in a link or a form, in whose URL the engine replaces what is `filled`."""
        if url := tag.get(LINKING.get(tag.name, "")):
            self.request(tag.text("method"), filled.sub(HOLE, url.text), url.start)

    def added_to(self, host: Facts) -> Facts:
        if host.status == "skipped":
            return host
        references = tuple(
            Reference(owner, how, target, "", tuple(sorted(set(lines))))
            for (owner, how, target), lines in self._uses.items()
        )
        guests = (*host.guests, Guest(TEMPLATE, {}, (), references))
        return with_note(host._replace(guests=guests), TEMPLATE, [self.engine])


def blanked(found: re.Match[str]) -> str:
    """White space that keeps every offset and line."""
    return re.sub(r"[^\n]", " ", found[0])


def rewritten(part: Any, rewrite: Callable[[tuple[Any, ...]], Any]) -> Any:
    """Replace each part of an expression for which `rewrite` gives something."""
    if not isinstance(part, tuple) or not part:
        return part
    return rewrite(part) or tuple(rewritten(inner, rewrite) for inner in part)


def closing(source: str, at: int) -> int:
    """Return the offset after the bracket that closes the one at an offset, or 0 if none does."""
    depth = 0
    for found in _BRACKETS.finditer(source, at):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if not depth:
            return found.end()
    return 0


_BRACKETS = re.compile(
    r"""[()\[\]{}]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<=\s)//.*|/\*(?s:.*?)\*/"""
)
