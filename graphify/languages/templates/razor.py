"""Razor's views and pages, and Blazor's components. Each becomes a class of C#.

The class has no node: the file stands for it, and contains its members.
"""

from __future__ import annotations

import re

from graphify.languages.embedded.program import Parse, Program
from graphify.languages.templates import template as uses
from graphify.languages.templates.template import Template
from graphify.model.facts import Facts

_CLASS, _MARKUP = "__Page", "__Page.__Markup"
#: How many characters before a tag are searched for the end of a statement.
_LOOK_BACK = 400
_COMMENT = re.compile(r"@\*.*?\*@|@@", re.DOTALL)
_DIRECTIVE = re.compile(
    r"(?m)^[ \t]*@(using(?![ \t]*\()|inject|model|inherits|implements|layout|page|namespace"
    r"|attribute|typeparam|rendermode|\w+TagHelper)\b[ \t]*(.*?);?[ \t]*$"
)
_IN_MARKUP = re.compile(
    r"""\s@[\w:-]+="(?!@)(?P<bound>[^"]*)"|\s@[\w:-]+=|\sasp-(?:validation-)?for="(?P<of>\w[^"]*)"|"""
    r"""\s(?:On[A-Z]\w*|\w+Changed|Model|Items)="(?P<given>[\w.]+)"|(?<!\w)@(?=[\w({])"""
)
_IN_CODE = re.compile(
    r"""[{}]|@?"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|//.*|@:.*|@?<(?P<tag>[A-Za-z][\w.:-]*)|@(?=[\w(])"""
)
_STATEMENT = re.compile(r"(?:if|for|foreach|while|switch|using|lock|try|do)\b\s*")
_FURTHER = re.compile(r"\s*(?:else\s+if|else|catch|finally)\b\s*(?=[({])")
_MEMBERS = re.compile(r"(?:code|functions)\s*\{")
_NAME = re.compile(r"(?:await\s+)?\w+")
_STEP = re.compile(r"[?!]?\.[^\W\d]\w*|(?=[(\[])")
_TAG = re.compile(r"""<([A-Za-z][\w.:-]*)((?:[^<>"]|"[^"]*")*)>""")
_COMPONENT = re.compile(r"(?<![\w@])<(?:\w+\.)*([A-Z]\w*)(?=[\s/>])")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_PARTIAL = re.compile(
    r"""(?:<partial\s[^>]*?name=|\b(?:Render)?Partial(?:Async)?\(\s*|\bLayout\s*=\s*)"([^"@]+)\""""
)
_ACTION = re.compile(r'\bUrl\.Action\(\s*"(\w+)"(?:\s*,\s*"(\w+)")?')
_FILLED = re.compile(r"@\([^)]*\)|@[\w.]+")


def read(text: str, parse: Parse) -> Facts:
    template, text = Template("razor", text), _COMMENT.sub(uses.blanked, text)
    page = _Page(_DIRECTIVE.sub(uses.blanked, text))
    page.markup(0, len(text))
    program, bases = Program(template.lines), ["ComponentBase"]
    for found in _DIRECTIVE.finditer(text):
        word, rest, at = found[1], found[2], found.start(2)
        if word == "using":
            program.add(f"using {rest};", at)
        elif word in ("inject", "model"):
            page.members.append((f"{rest} {'Model' * (word == 'model')};", at))
        elif word == "inherits":
            bases[0] = rest
        elif word == "implements":
            bases.append(rest)
        elif word == "layout":
            template.use(uses.COMPONENT, rest.rpartition(".")[2], at)
    head = f"class {_CLASS} : {', '.join(bases)} {{"
    for code, at in ((head, 0), *page.members, ("async void __Markup() {", 0), *page.body):
        program.add(code, at)
    program.add("}}", len(text))
    _tags(template, text)
    return template.added_to(_as_file(program.read(parse, "csharp")))


class _Page:
    """Razor changes between markup and code with no closing mark, so both have to be followed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.members: list[tuple[str, int]] = []
        self.body: list[tuple[str, int]] = []

    def markup(self, at: int, end: int) -> None:
        while found := _IN_MARKUP.search(self._text, at, end):
            at = found.end()
            if kind := found.lastgroup:
                self._value("Model." * (kind == "of") + found[kind], found.start(kind))
            elif found[0] == "@":
                at = self._transition(at)

    def _transition(self, at: int) -> int:
        """Take in what follows an `@`, and return the offset after it."""
        text = self._text
        if found := _MEMBERS.match(text, at):
            outer, self.body = self.body, self.members
            end = self._code(found.end())
            self.body = outer
            return end
        if text[at] == "{":
            return self._code(at + 1)
        found = _STATEMENT.match(text, at)
        if not found:
            return self._expression(at)
        while found:
            stop = uses.closing(text, found.end()) if text.startswith("(", found.end()) else 0
            if (brace := text.find("{", stop or found.end())) < 0:
                return found.end()
            self.body.append((text[at : brace + 1], at))
            at = self._code(brace + 1)
            self.body.append(("}", at - 1))
            found = _FURTHER.match(text, at)
        return at

    def _expression(self, start: int) -> int:
        text = self._text
        name = _NAME.match(text, start)
        at = name.end() if name else uses.closing(text, start) or start + 1
        while name and (step := _STEP.match(text, at)):
            if not (after := step.end() if step[0] else uses.closing(text, at)):
                break
            at = after
        if text[start:at] not in ("section", "("):
            self._value(text[start:at], start)
        return at

    def _code(self, start: int) -> int:
        """Take in statements up to the brace that closes them, and return the offset after it."""
        text, at, depth = self._text, start, 0
        while found := _IN_CODE.search(text, at):
            mark, place, at = found[0], found.start(), found.end()
            if mark == "}" and not depth:
                self.body.append((text[start:place], start))
                return at
            depth += (mark == "{") - (mark == "}")
            before = re.sub(
                r"(?m)//.*$", "", text[max(start, place - _LOOK_BACK) : place]
            ).rstrip()[-1:]
            is_markup = mark[:2] == "@<" or (found["tag"] and before in "{};:")
            if is_markup or mark[:2] == "@:" or (mark == "@" and before in "{};:"):
                self.body.append((text[start:place], start))
                if mark == "@":
                    at = self._transition(at)
                elif mark[:2] == "@<":  # A piece of markup as a value.
                    self.body.append(("null", place))
                    at = _element_end(text, place + 1, found["tag"])
                else:
                    at = _element_end(text, place, found["tag"]) if is_markup else at
                    self.markup(place + 1, at)
                start = at
        self.body.append((text[start:], start))
        return len(text)

    def _value(self, code: str, at: int) -> None:
        if code.strip():
            self.body.append((f"_ = {code};", at))


def _element_end(text: str, start: int, name: str) -> int:
    depth = 0
    tags = re.compile(rf"""<(/?){re.escape(name)}(?![\w.:-])(?:[^>"]|"[^"]*")*>""")
    for tag in tags.finditer(text, start):
        depth += -1 if tag[1] else not tag[0].endswith("/>")
        if depth <= 0:
            return tag.end()
    return text.find(">", start) + 1 or len(text)  # Such as `<br>`.


def _tags(template: Template, text: str) -> None:
    for found in _COMPONENT.finditer(text):
        template.use(uses.COMPONENT, found[1], found.start())
    for found in _PARTIAL.finditer(text):
        template.use(uses.IMPORT, found[1], found.start())
    for found in _ACTION.finditer(text):
        template.use(uses.ROUTE, f"GET {found[2] or ''}.{found[1]}", found.start())
    for tag in _TAG.finditer(text):
        given = dict(_ATTRIBUTE.findall(tag[2]))
        method = given.get("method", "post" if tag[1] in ("form", "button") else "get").upper()
        if action := given.get("asp-action"):
            name = f"{method} {given.get('asp-controller', '')}.{action}"
            template.use(uses.ROUTE, _FILLED.sub("{}", name), tag.start())
        elif url := given.get(uses.LINKING.get(tag[1], "")):
            template.request(
                given.get("method", ""), _FILLED.sub("{}", url).lstrip("~"), tag.start()
            )


def _as_file(facts: Facts) -> Facts:
    def short(qualified: str) -> str:
        return "" if qualified in (_CLASS, _MARKUP) else qualified.removeprefix(f"{_CLASS}.")

    interface = {
        key: tuple(each._replace(node=short(each.node)) for each in row)
        for key, row in facts.interface.items()
        if key != "#type"
    }
    definitions = [
        each._replace(
            qualified=short(each.qualified), owner=short(each.owner), key=each.key or each.qualified
        )
        for each in facts.definitions[1:]
        if short(each.qualified)
    ]
    references = tuple(
        each._replace(source=short(each.source)) if isinstance(each.source, str) else each
        for each in facts.references
        if not each.target or each.target[1:2] != ("_",)
    )
    return Facts(interface, (*facts.definitions[:1], *definitions), references, *facts[3:])
