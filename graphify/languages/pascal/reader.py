"""A unit's or a program's declarations."""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphify.languages.pascal.code import Code, is_name, named_type, past_generics
from graphify.languages.shared.blocks import Block, Blocks
from graphify.languages.shared.tokens import Token, Tokens, read_branches, scan
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Facts, skipped

_TOKEN = re.compile(
    r"""(?P<endif>\{\$(?:endif|ifend)[^}]*\})|(?P<if>\{\$if[^}]*\})|(?P<else>\{\$else[^}]*\})
    |(?P<skip>//.*|\{[^}]*\}?|\(\*(?s:.*?)(?:\*\)|\Z))
    |(?P<string>'''\n(?s:.*?)\n\s*'''|'[^'\n]*')|(?P<number>[\d$\#]\w*)|(?P<name>&?[^\W\d]\w*)
    |(?P<open>[(\[])|(?P<close>[)\]])|(?P<mark>:=|\.\.|\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_HEADER = re.compile(r"^[ \t]*(?:unit|program|library)\s+[\w.]+\s*[;(]", re.I | re.MULTILINE)
_PUPPET = re.compile(r"^[ \t]*(?:(?:class|define|node) [\w:'.]+.*[({]$|\w+ +=> |include \w)", re.M)
_ROUTINES = ("procedure", "function", "constructor", "destructor", "operator")
_STRUCTURES = {
    "class": "class",
    "object": "class",
    "record": "struct",
    **dict.fromkeys(("interface", "dispinterface"), "interface"),
}
_DIRECTIVES = frozenset(
    """abstract alias assembler cdecl default deprecated dispid dynamic experimental export external
    far final forward inline message near nostackframe overload override pascal platform register
    reintroduce safecall static stdcall varargs virtual winapi""".split()  # noqa: SIM905
)


def read(text: str) -> Facts:
    if _PUPPET.search(text) and not _HEADER.search(text):
        return skipped("another language: it looks like Puppet")
    return read_branches([*scan(_TOKEN, text)], lambda tokens: _Reader(text, tokens).read())


class _Reader:
    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self.text = text
        self.out = Blocks(text, str.lower)
        self.t = Tokens(tokens, str.lower)
        self.in_interface = False
        #: The word that last began a list of declarations in each block.
        self.sections: dict[Block, str] = {}

    def read(self) -> Facts:
        t, out, at = self.t, self.out, 0
        while at < len(t) and t.word(at) + t.word(at + 1) != "end.":
            at = max(at + 1, self._declaration(at))
        for line in t.unpaired:
            out.stumble(line)
        return out.finish()

    def _declaration(self, at: int) -> int:
        t, out = self.t, self.out
        word = t.word(at)
        if word in ("unit", "program", "library", "package") and at == 0:
            end = t.find(at, ";", "(")
            out.note(word, "".join(map(t.word, range(1, end))))
            return t.find(at, ";")
        if word in ("interface", "implementation"):
            self.in_interface = word == "interface"
            out.top.flags = ("exported",) if self.in_interface else ()
            while out.block is not out.top:
                out.stumble(t[at].line)
                out.close(t[at].line)
        elif word in ("type", "const", "resourcestring"):
            self.sections[out.block] = word
        elif word == "uses":
            return self._uses(at)
        elif word in _ROUTINES and t.word(at + 1) not in (":", ","):
            return self._routine(at)
        elif word in ("begin", "asm", "initialization", "finalization"):
            end = Code(out, t).read(at)
            if out.block is not out.top:
                out.close(t[end - 1].line)
            elif t.word(end) != ".":
                out.stumble(t[at].line)
            return end
        elif word == "end":
            out.close(t[at].line)
        elif word == "property":
            return self._property(at)
        elif word == "case":  # A record's variants.
            return t.find(at, "of")
        elif word in ("label", "exports"):
            return t.find(at, ";")
        elif is_name(t, at) and t.word(at + 1) in (":", ","):
            return self._variables(at)
        elif is_name(t, at) and t.word(equals := past_generics(t, at + 1)) == "=":
            return self._named(at, equals + 1)
        return t.after(at) if word == "[" else at + 1

    def _uses(self, at: int) -> int:
        t, end = self.t, self.t.find(at, ";")
        while (at := at + 1) < end:
            if is_name(t, at):
                name, line = t[at].text, t[at].line
                while t.word(at + 1) == ".":
                    name, at = f"{name}.{t[at + 2].text}", at + 2
                self.out.note("uses", name.lower())
                self.out.refer("imports_from", ex.module(name), line, "import")
        return end

    def _type(self, at: int) -> Expr:
        t, depth = self.t, 0
        while t.word(at) in ("array", "packed") and depth < 3:
            at, depth = t.find(at, "of", ";") + 1, depth + 1
        type, _ = named_type(self.out, t, at)
        if type and type != ex.OUTSIDE and type[1][0] != ex.LOCAL:
            self.out.refer("references", type, t[at].line, "type")
        for _ in range(depth):
            type = ex.record([("@index", type)])
        return type

    def _end(self, at: int) -> int:
        """The end of a declaration, which may hold records without names."""
        t = self.t
        at = t.find(at, ";", "record", "end")
        depth = 0
        while t.word(at) == "record" or (depth and t.word(at) == "end"):
            depth += 1 if t.word(at) == "record" else -1
            at = t.find(at + 1, "record", "end", "" if depth else ";")
        return at

    def _variable(self, at: int, type: Expr) -> None:
        if self.out.block.kind in kinds.FUNCTIONS:
            self.out.block.locals[self.t.word(at)] = type
        else:
            self.out.declare(self.t[at].text, "field", type)

    def _variables(self, at: int) -> int:
        t = self.t
        colon = t.find(at, ":", ";")
        if t.word(colon + 1) == "(" and self.out.block.kind == "struct":
            return colon + 1  # The label of a variant.
        type = self._type(colon + 1) if t.word(colon) == ":" else None
        for name in range(at, colon):
            if is_name(t, name):
                self._variable(name, type)
        return self._end(colon)

    def _named(self, name: int, at: int) -> int:
        """A type, or a constant."""
        t, out = self.t, self.out
        at += t.word(at) in ("packed", "bitpacked", "type")
        kind = _STRUCTURES.get(t.word(at), "class" if t.word(at) == "helper" else "")
        if kind and t.word(at + 1) == ";":
            return at + 1
        if kind and t.word(at + 1) != "of":
            return self._structure(name, kind, at + 1)
        if self.sections.get(out.block) != "type":
            self._variable(name, None)
            return self._end(at)
        values = [v for v in range(at + 1, t.after(at)) if t.word(v - 1) in ("(", ",")]
        for value in values:
            self._variable(value, ex.OUTSIDE)
        block = self._open(name, "enum" if values else "type")
        for value in values:
            self._variable(value, ex.OUTSIDE)
        if block.kind == "type":
            block.type = self._type(at + 2 if kind else at) or ex.OUTSIDE
        out.close(t[end := self._end(at)].line)
        return end

    def _open(self, name: int, kind: str) -> Block:
        t = self.t
        block = self.out.open(t[name].text, kind, t[name].line)
        block.flags = self.out.top.flags
        self._type_parameters(name + 1)
        return block

    def _type_parameters(self, at: int) -> None:
        for name in range(at, past_generics(self.t, at)):
            if self.t.word(name - 1) in ("<", ","):
                self.out.block.locals[self.t.word(name)] = None

    def _structure(self, name: int, kind: str, at: int) -> int:
        t, out = self.t, self.out
        at += t.word(at) in ("abstract", "sealed", "helper")
        parents, end = [], t.after(at) if t.word(at) == "(" else at
        while at < end - 1:
            type, after = named_type(out, t, at + 1)
            parents += [(type, t[at + 1].line)] if type else []
            at = max(after, at + 1)
        helped = named_type(out, t, end + 1) if t.word(end) == "for" else None
        block = self._open(name, kind)
        for type, line in parents:
            out.inherit("inherits", type, line)
        if helped or (kind != "struct" and not parents):
            block.bases.append(("implements", helped[0] if helped else ex.OUTSIDE))  # `TObject`
        if t.word(end) == ";":
            out.close(t[end].line)
        return helped[1] if helped else end

    def _property(self, at: int) -> int:
        t, out = self.t, self.out
        end, colon = t.find(at, ";"), t.find(at, ":", ";")
        if colon < end:
            type = self._type(colon + 1)
            indexed = t.word(at + 2) == "["
            out.declare(t[at + 1].text, "field", ex.record([("@index", type)]) if indexed else type)
            if t.word(end + 1) == "default":
                out.declare("@index", "field", type)
        for word in range(colon, end):
            if t.word(word) in ("read", "write"):
                out.refer("references", out.free(t[word + 1].text), t[word].line, "property")
        return end

    def _routine(self, start: int) -> int:
        t, out, at = self.t, self.out, start + 1
        owner = out.block
        if owner.kind in kinds.CONTAINERS and t.word(past_generics(t, at + 1)) == ".":
            return t.find(at, ";")  # It says which method implements an interface's.
        while t.word(dot := past_generics(t, at + 1)) == "." and is_name(t, at):
            key = f"{owner.key}.{t.word(at)}".lstrip(".")
            if key not in out.known:  # Its declaration is in an included file.
                out.open(t[at].text, "class", t[at].line, parent=owner).is_prototype = True
                out.close(t[at].line)
            owner, at = out.known[key], dot + 1
        if not is_name(t, at) and (t.word(start) != "operator" or t.word(at) in ("", ".")):
            out.stumble(t[start].line)
            return at
        end = t.find(dot, ";")
        is_member = owner.kind in kinds.CONTAINERS
        kind = "constructor" if t.word(start) == "constructor" else "method"
        has_body = not self.in_interface and out.block.kind not in kinds.CONTAINERS
        signature = self.text[t[start].start : t[end].start]
        block = out.open(
            t[at].text,
            kind if is_member else "function",
            t[start].line,
            parent=owner,
            signature=signature,
        )
        block.flags = out.top.flags
        self._type_parameters(at + 1)
        if is_member:
            block.locals["self"] = ex.self_(owner.key)
        self._signature(block, dot)
        while t.word(end + 1) in _DIRECTIVES and t.word(end + 2) not in (":", ",", "="):
            has_body = has_body and t.word(end + 1) not in ("external", "forward")
            end = t.find(end + 1, ";", "end", "begin")
        if not has_body:
            block.is_prototype = True
            out.close(t[end].line)
        return end

    def _signature(self, block: Block, at: int) -> None:
        t = self.t
        end = t.after(at) if t.word(at) == "(" else at
        while (at := at + 1) < end - 1:
            colon = t.find(at, ":", ";")
            type = self._type(colon + 1) if t.word(colon) == ":" else None
            block.locals.update({t.word(n): type for n in range(at, colon) if is_name(t, n)})
            at = t.find(colon, ";")
        if t.word(end) == ":":
            block.type = block.locals["result"] = self._type(end + 1)
