"""The views of Rails: which an action or a partial renders, and the helpers that they can call."""

from __future__ import annotations

import re
from posixpath import basename

from inflection import pluralize, underscore

from graphify.frameworks import templates
from graphify.frameworks.arguments import Argument
from graphify.frameworks.file import File
from graphify.frameworks.links import member_of
from graphify.frameworks.rules import CALL
from graphify.frameworks.uses import Use
from graphify.languages.ruby import keys
from graphify.languages.rules import folder_of
from graphify.languages.templates import template as uses
from graphify.languages.values import Symbol
from graphify.model import expressions as ex
from graphify.model import graph
from graphify.model.expressions import Expr
from graphify.model.urls import HOLE

_HELPERS = "erb functions"
_PLACE = re.compile(r"((?:.*/)?app/)(controllers|mailers|helpers|views)/(.*)")
#: An action that calls none of these renders the view of its name.
_ANSWERS = ("render", "redirect_to", "redirect_back", "head", "send_data", "send_file")
_UNREAD = ("html.haml", "html.slim", "haml", "slim", "json.jbuilder", "xml.builder", "rss.builder")


def link(file: File) -> None:
    place = _PLACE.fullmatch(file.path)
    if place is None:
        return
    app, kind, rest = place.groups()
    if kind == "views":
        for use in _bare(file, "render"):
            _Views(file, app, [folder_of(rest), "application"], {}).partial(use)
    elif kind == "helpers":
        for definition, symbol in file.symbols:
            if symbol.kind == "method":
                file.publish(_HELPERS, definition.name, symbol.id)
        for use in _bare(file, "render"):
            _Views(file, app, ["application"], {}).partial(use)
    else:
        _controller(file, app, kind, re.sub(r"(?:_controller)?\.rb$", "", rest))


def _controller(file: File, app: str, kind: str, name: str) -> None:
    for use in _bare(file, "helper_method"):
        for helper in use.texts("0.."):
            if method := member_of(file.linker, use.scope, helper):
                file.publish(_HELPERS, helper, method)
    types = [s for _, s in file.symbols if s.kind == "class" and _is_named(s, name)]
    for type in types[:1]:
        above = (each.symbol.path for each in file.linker.ancestors(type)[1:])
        inherited = (p[3] for each in above if (p := _PLACE.fullmatch(each)) and p[2] == kind)
        folders = [name, *(re.sub(r"(?:_controller)?\.rb$", "", each) for each in inherited)]
        views = _Views(file, app, folders, _state(file, type))
        for use in _bare(file, "render") + _bare(file, "render_to_string"):
            views.whole(use)
        views.layout(type, name)
        answered = {use.scope for word in _ANSWERS for use in _bare(file, word)}
        is_abstract = basename(name).startswith(("application", "base"))
        is_api = any(each.name == "API" for each in file.tracer.of_class(type))
        for definition, action in file.symbols:
            is_public = not any(each.visibility for each in action.declarations)
            if definition.owner == type.key and action.kind == "method" and is_public:
                is_needed = not (is_abstract or is_api or action.id in answered)
                views.render(action.id, definition.line, definition.name, {}, is_needed=is_needed)


class _Views:
    def __init__(self, file: File, app: str, folders: list[str], state: dict[str, Expr]) -> None:
        self._file, self._app, self._folders, self._state = file, app, folders, state

    def whole(self, use: Use) -> None:
        if use.keyword("partial"):
            self.partial(use)
        for name in use.texts("0 | action | template")[:1]:
            passed = templates.entries([use.keyword("locals")])
            self.render(self._file.source(use), use.line, name, passed)

    def partial(self, use: Use) -> None:
        given = use.keyword("partial") or use.keyword("layout") or next(iter(use.positional), None)
        if given is None:
            self.whole(use)
            return
        passed = templates.entries([use.keyword("locals")])
        passed |= templates.keywords(use) if use.positional else {}
        name, item = _text(given), None
        if name == HOLE:
            name, item = self._of_record(given)
        elif listed := use.keyword("collection"):
            item = uses.each(listed.expression)
        elif record := use.keyword("object"):
            item = record.expression
        folder, slash, stem = name.rpartition("/")
        passed |= {use.text("as") or stem: item} if item else {}
        self.render(self._file.source(use), use.line, f"{folder}{slash}_{stem}", passed)

    def layout(self, controller: Symbol, name: str) -> None:
        file = self._file
        for use in _bare(file, "layout"):
            for layout in use.texts("0"):
                self.render(controller.id, use.line, f"layouts/{layout}", {}, is_needed=False)
        line = next(d.line for d, symbol in file.symbols if symbol is controller)
        self.render(controller.id, line, f"layouts/{name}", {}, is_needed=False)

    def render(
        self, source: str, line: int, name: str, passed: dict[str, Expr], is_needed: bool = True
    ) -> None:
        file, is_view = self._file, self._file.path.endswith(".erb")
        names = [name] if "/" in name else [f"{folder}/{name}" for folder in self._folders]
        found = next((each for each in names if templates.find(file, "erb", each)), "")
        others = (f"{self._app}views/{each}.{end}" for each in names for end in _UNREAD)
        if found or (is_needed and all(file.linker.language(path) is None for path in others)):
            relation, values = "includes" if is_view else graph.RENDERS, self._state | passed
            templates.render(
                file, source, line, "erb", found or names[0], values, relation, is_shared=is_view
            )

    def _of_record(self, given: Argument) -> tuple[str, Expr]:
        """`render @film` and `render @films` both mean `films/_film`."""
        for item in (given.expression, uses.each(given.expression)):
            for value in self._file.linker.resolve(self._file.path, item)[:1]:
                if value.symbol.kind == "class" and "app/models/" in value.symbol.path:
                    name = underscore(value.symbol.key.replace(".", "/"))
                    return f"{pluralize(name)}/{basename(name)}", item
        return HOLE, None


def _bare(file: File, name: str) -> list[Use]:
    """Return the calls of a method on the controller or the view itself."""
    return [
        use
        for reference in (file.facts.references if name in file.names_used(CALL) else ())
        if (e := reference.target) and e[0] == ex.CALL and e[1] and e[1][:2] == (keys.BARE, name)
        for use in file.places(reference)
    ]


def _state(file: File, type: Symbol) -> dict[str, Expr]:
    """A view sees the instance variables of its controller."""
    fields = (d for d in file.facts.definitions if d.kind == "field" and d.owner == type.key)
    return {d.name: (keys.STATE, d.name, ex.self_(type.key)) for d in fields if d.name[0] == "@"}


def _is_named(type: Symbol, path: str) -> bool:
    spelled = type.name.lower().removesuffix("controller")
    return spelled == basename(path).replace("_", "")


def _text(given: Argument) -> str:
    return given.inner(templates.without_variables(given.expression)).text()
