"""Vue's single-file components."""

from __future__ import annotations

import re
from html import unescape

from graphify.languages.embedded.component import Component, Template
from graphify.languages.embedded.markup import MUSTACHE, Code, End, Tag, Text, scan
from graphify.languages.embedded.program import Parse
from graphify.model.facts import Facts

# These return their argument, and without them the options are an object with a name.
_WRAPPER = re.compile(r"(?<=export default )(?:define(?:Nuxt)?Component|Vue\.extend)(?=\(\s*\{)")
_LOOP = re.compile(r"\s*(?:\((.*?)\)|(.*?))\s+(?:in|of)\s(.*)", re.DOTALL)
_METHOD = re.compile(r"\s*[A-Za-z_$][\w$.]*\s*")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#39);")


def read(text: str, parse: Parse) -> Facts:
    component = Component(text)
    template = component.template
    #: The open elements: name, whether it is read, and the code that closes its scopes.
    opened: list[tuple[str, bool, str]] = []
    for token in scan(text, MUSTACHE):
        is_read = bool(opened) and opened[-1][1]
        if isinstance(token, Tag):
            closing = ""
            if not opened:
                is_read = _block(component, token)
            elif is_read := is_read and token.get("v-pre") is None:
                closing = _element(template, token)
            if not token.closed:
                opened.append((token.name, is_read, closing))
            elif closing:
                template.add(closing, token.start)
        elif isinstance(token, End) and any(name == token.name for name, _, _ in opened):
            name = ""
            while name != token.name:
                name, _, closing = opened.pop()
                if closing:
                    template.add(closing, token.end - 1)
        elif isinstance(token, Code) and is_read and isinstance(code := token.parts[0], Text):
            template.expression(_decoded(code.text), code.start)
    return component.facts(parse)


def _block(component: Component, tag: Tag) -> bool:
    """Take in an outermost element, and say whether it is a template that can be read."""
    if tag.name == "script":
        component.add_script(tag, _WRAPPER.sub("", tag.content.text if tag.content else ""))
    elif tag.name == "template":
        if tag.text("lang") in ("", "html"):
            return True
        component.problem = f"unsupported language: a template in {tag.text('lang')}"
    return False


def _element(template: Template, tag: Tag) -> str:
    """Add an element's directives, and return the code that closes the scopes that they open."""
    if tag.name[0].isupper() or "-" in tag.name or "." in tag.name:
        template.component(tag.name, tag.start)
    closing = ""
    if (loop := tag.get("v-for")) and (found := _LOOP.fullmatch(loop.text)):
        template.loop(found[1] or found[2] or "", _decoded(found[3]), loop.start + found.start(3))
        closing = "}"
    slots = []
    for name, value, _ in tag.attributes:
        code, at = _decoded(value.text), value.start
        if not code.strip() or name == "v-for":
            continue
        if name.startswith(("#", "v-slot")) or name == "slot-scope":
            slots.append(value)
        elif name.startswith(("@", "v-on:")):
            call = "(...$event)" if _METHOD.fullmatch(code) else ""  # With whatever was emitted.
            template.add(f";($event) => {{ {code}{call}", at)
            template.add("};", at + len(code))
        elif name.startswith((":", ".", "v-")):
            template.expression(code, at)
    for parameters, at in slots:
        template.add(f";({parameters}) => {{", at)
        closing = "};" + closing
    return closing


def _decoded(code: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), code)
