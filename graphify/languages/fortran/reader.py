"""Program units, types and interfaces; `use`, calls and the references of functions."""

from __future__ import annotations

import re
from collections.abc import Callable

from graphify.languages.fortran.statements import statements
from graphify.languages.shared.blocks import MAX_STEPS, Block, Blocks
from graphify.languages.shared.tokens import Tokens, scan
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts

#: (ELSEWHERE, name, module): the body of an interface; in a submodule if the module is not "".
ELSEWHERE = "fortran elsewhere"

_TOKEN = re.compile(
    r"(?P<number>\.[a-z]+\.|\d\w*)|(?P<name>[a-z][\w$]*)|(?P<open>[(\[])|(?P<close>[)\]])"
    r"|(?P<mark>::|=>|[<>=/]=|\S)",
    re.IGNORECASE,
)
_TYPES = frozenset(
    """byte character class complex double doubleprecision integer logical precision real
    type""".split()  # noqa: SIM905
)
_PREFIXES = _TYPES | {"elemental", "impure", "module", "non_recursive", "pure", "recursive", "*"}
_END = re.compile(
    r"end(?:(?:sub)?module|program|subroutine|function|procedure|type|interface|blockdata|$)"
)
#: Statements in which nothing is called.
_INERT = ("data", "equivalence", "format", "implicit", "import", "intrinsic", "namelist", "save")
_ARRAY: Expr = ex.OUTSIDE


def read(text: str) -> Facts:
    reader = _Reader(text)
    for line, statement in statements(text):
        reader.statement(line, statement)
    return reader.out.finish()


class _Reader:
    def __init__(self, text: str) -> None:
        self.out = Blocks(text, str.lower)
        self.t, self.line, self.text = Tokens([]), 0, ""
        #: The name of the variable that holds each function's result.
        self.results: dict[Block, str] = {}
        self.handlers: dict[str, Callable[[], None]] = {
            **dict.fromkeys(("module", "submodule", "program"), self._unit),
            **dict.fromkeys(("interface", "abstract"), self._interface),
            **dict.fromkeys(("procedure", "generic", "final"), self._procedures),
            **dict.fromkeys(("public", "private"), self._access),
            **dict.fromkeys(("dimension", "common", "allocatable", "pointer"), self._arrays),
            **dict.fromkeys(_TYPES, self._declaration),
            **dict.fromkeys(_INERT, lambda: None),
            "use": self._use,
            "entry": self._entry,
        }

    def statement(self, line: int, text: str) -> None:
        out = self.out
        if text.startswith("#"):
            out.refer("includes", ex.module(text[1:]), line, "import")
            return
        t = self.t = Tokens([*scan(_TOKEN, text)], str.lower)
        self.line, self.text = line, text
        if t.unpaired and t.word(0) not in ("format", "data"):
            out.stumble(line)
        assigns = t.find(0, "=") < min(t.find(0, "::", ","), len(t))
        if assigns or t.word(1) in ("=>", "%"):
            self._executable()
        elif _END.match("".join(map(t.word, range(3)))):
            if out.block is not out.top or len(t) > 1:  # A main program needs no first line.
                out.close(line)
        elif "".join(map(t.word, range(2))).startswith("blockdata"):
            out.open(t[len(t) - 1].text, "module", line)
        elif not self._routine():
            self.handlers.get(t.word(0), self._executable)()

    def _items(self, at: int) -> list[int]:
        """Where each name of a list starts."""
        found = []
        while at < len(self.t) and self.t[at].kind != "close":
            found += [at] if self.t[at].kind == "name" else []
            at = self.t.find(at, ",")
            at += self.t.word(at) == ","
        return found

    def _entities(self, otherwise: int) -> list[int]:
        colons = self.t.find(0, "::")
        return self._items(colons + 1 if colons < len(self.t) else otherwise)

    def _attributes(self) -> list[int]:
        colons = self.t.find(0, "::")
        return [at for at in self._items(0) if at < colons < len(self.t)]

    def _unit(self) -> None:
        t, out = self.t, self.out
        if t.word(1) == "procedure" and out.block.kind == "interface":
            self._procedures()
        elif t.word(1) == "procedure":
            self._open_routine(2, separate=True)
        else:
            block = out.open(t[len(t) - 1].text, "module", self.line)
            block.flags = (t.word(0),)
            if t.word(0) == "submodule":
                out.note(f"host {block.key}", (t.word(2), t.word(t.after(1) - 2)))
                out.refer("imports", ex.module((t[2].text,)), self.line, "import")

    def _routine(self) -> bool:
        t, at, result = self.t, 0, None
        while t.word(at) in _PREFIXES or (at and t[at].kind in ("open", "number")):
            if t.word(at) in ("type", "class") and t.word(at + 1) == "(":
                result = ex.instance(self.out.free(t[at + 2].text))
            at = t.after(at)
        if t.word(at) not in ("subroutine", "function") or t[at + 1].kind != "name":
            return False
        block = self._open_routine(at + 1, separate="module" in map(t.word, range(at)))
        block.type = result
        for argument in self._items(at + 3) if t.word(at + 2) == "(" else ():
            block.locals[t.word(argument)] = None
        named = t.find(at + 2, "result")
        self.results[block] = t.word(named + 2) or t.word(at + 1)
        return True

    def _open_routine(self, at: int, *, separate: bool) -> Block:
        out, name = self.out, self.t[at].text
        if out.block.kind == "interface":
            interface = out.block
            out.block = host = interface.parent or out.top
            if "abstract" not in interface.flags and name.lower() not in host.locals:
                out.declare(name, "import", value=(ELSEWHERE, name, host.key if separate else ""))
            out.block = interface
            self._specific(at)
            return out.open(name, "function", self.line, in_graph=False)
        if out.block.kind == "function" and out.block.name.lower() == name.lower():
            return out.block  # The same header, for another branch of an `#if`.
        block = out.open(name, "function", self.line, signature=self.text)
        block.flags = ("separate",) if separate else ()
        return block

    def _entry(self) -> None:
        out = self.out
        out.open(self.t[1].text, "function", self.line, parent=out.block.parent)
        out.close(self.line)

    def _interface(self) -> None:
        t, out = self.t, self.out
        generic = ""
        if t.word(0) == "interface" and len(t) == 2:
            function = out.open(t[1].text, "function", self.line)
            out.close(self.line)
            generic = function.node
        block = out.open("@interface", "interface", self.line, in_graph=False)
        block.flags = ("abstract",) if t.word(0) == "abstract" else ("generic",) if generic else ()
        block.node = generic or block.node

    def _specific(self, at: int) -> None:
        """One of the procedures that an interface stands for."""
        block = self.out.block
        if "generic" in block.flags and block.parent:
            target = ex.callable_(ex.name(self.t[at].text, block.parent.key))
            self.out.refer("indirect_call", target, self._line(at), "generic")

    def _procedures(self) -> None:
        t, out = self.t, self.out
        names = self._entities(
            2 if t.word(0) == "module" else t.after(1) if t.word(1) == "(" else 1
        )
        attributes = {t.word(at) for at in self._attributes()}
        if out.block.kind == "interface":
            for at in names:
                self._specific(at)
        elif out.block.kind != "struct" or "pointer" in attributes:
            for at in names:
                self._variable(at, None)
        elif t.word(0) == "generic" and names and t.word(names[0] + 1) == "=>":
            receiver = ex.self_(out.block.key)
            out.open(t[names[0]].text, "method", self.line)
            for at in self._items(names[0] + 2):
                target = ex.member(receiver, t[at].text)
                out.refer("indirect_call", target, self._line(at), "generic")
            out.close(self.line)
        elif t.word(0) != "generic":
            for at in names:
                self._binding(at, deferred="deferred" in attributes)

    def _binding(self, at: int, *, deferred: bool) -> None:
        t, out = self.t, self.out
        if deferred:
            out.open(t[at].text, "method", self.line)
            out.close(self.line)
            return
        body = t[at + 2 if t.word(at + 1) == "=>" else at].text
        target = ex.callable_(ex.name(body, (out.block.parent or out.top).key))
        out.declare(t[at].text, "import", value=target)
        out.refer("references", target, self._line(at), "binding")

    def _access(self) -> None:
        t, out = self.t, self.out
        if out.block.kind == "module":
            for name in [t.word(at) for at in self._entities(1)] or [""]:
                out.note(f"access {out.block.key}.{name}", t.word(0))

    def _note_access(self, name: str) -> None:
        for at in self._attributes() if self.out.block.kind == "module" else ():
            if self.t.word(at) in ("public", "private"):
                self.out.note(f"access {self.out.block.key}.{name}", self.t.word(at))

    def _use(self) -> None:
        t, out = self.t, self.out
        for module, *rest in filter(None, [self._entities(1)]):
            only = bool(rest) and t.word(rest[0] + 1) == ":"
            names = tuple(
                (t.word(at), t.word(at + 2) if t.word(at + 1) == "=>" else t.word(at))
                for at in (self._items(rest[0] + 2) if only else rest)
            )
            out.note(f"use {out.block.key}", (t.word(module), only, names))
            out.refer("imports", ex.module((t[module].text,)), self.line, "import")

    def _declaration(self) -> None:
        t, out = self.t, self.out
        derived = t.word(0) in ("type", "class")
        if derived and t.word(1) in ("is", "default"):
            self._guard()
            return
        if derived and t.word(1) != "(":
            self._type()
            return
        type: Expr = None
        if derived and t[2].kind == "name" and t.word(2) not in _TYPES:
            type = ex.instance(out.free(t[2].text))
            out.refer("references", type, self.line, "type")
        first = 1
        while t[first].kind != "name" or t.word(first) in ("precision", "complex"):
            first = t.after(first)
            if first >= len(t):
                return
        attributes = {t.word(at) for at in self._attributes()}
        for at in self._entities(first):
            indexed = t.word(at + 1) == "(" or "dimension" in attributes
            if t.word(at) == self.results.get(out.block):
                out.block.type = type
            # A plain scalar needs no entry: followed by brackets, it is a function.
            if type or indexed or (self._has_members() and "external" not in attributes):
                self._variable(at, type or _ARRAY)

    def _has_members(self) -> bool:
        return self.out.block.kind == "struct" or "module" in self.out.block.flags

    def _variable(self, at: int, type: Expr) -> None:
        out, name = self.out, self.t.word(at)
        if self._has_members():
            self._note_access(name)
            out.declare(name, "field", type)
        elif type is not _ARRAY or not out.block.locals.get(name):
            out.block.locals[name] = type

    def _arrays(self) -> None:
        t, at = self.t, 1
        while at < len(t):
            if t[at].kind == "name" and t.word(at + 1) == "(":
                self._variable(at, _ARRAY)
            at = t.after(at)

    def _type(self) -> None:
        t, out = self.t, self.out
        for at in self._entities(1)[:1]:
            self._note_access(t.word(at))
            parents = [
                out.free(t[a + 2].text) for a in self._attributes() if t.word(a) == "extends"
            ]
            out.open(t[at].text, "struct", self.line)
            for parent in parents:
                out.inherit("inherits", ex.instance(parent), self.line)
                out.declare(ex.last_name(parent), "field", ex.instance(parent))

    def _guard(self) -> None:
        """`type is (t)` gives the selector of a `select type` that type."""
        t, locals = self.t, self.out.block.locals
        if selector := locals.get("@selector"):
            named = t[3].kind == "name" and t.word(3) not in _TYPES
            locals[selector[0]] = ex.instance(self.out.free(t[3].text)) if named else selector[1]

    def _line(self, at: int) -> int:
        return self.line + self.t[at].line - 1

    def _executable(self) -> None:
        t, out = self.t, self.out
        action = t.after(1) if t.word(0) in ("if", "where", "forall") else 0
        keywords = {0, action} | ({1} if t[1].kind == "name" and t.word(0) != "call" else set())
        if t.word(action + 1) == "%" or t.word(t.after(action + 1)) in ("%", "=", "=>"):
            keywords.discard(action)
        values = {
            at: self._designator(at, is_head=at == action)
            for at in range(len(t))
            if t[at].kind == "name" and at not in keywords and t.word(at - 1) != "%"
        }
        words = t.word(0) + t.word(1)
        if words.startswith(("associate(", "selecttype")):
            for at in self._items(t.find(0, "(") + 1):
                value = values.get(at + 2 if t.word(at + 1) == "=>" else at)
                out.block.locals[t.word(at)] = value
                out.block.locals["@selector"] = (t.word(at), value) if words[0] == "s" else None
        elif words == "endselect" and (selector := out.block.locals.get("@selector")):
            out.block.locals[selector[0]] = selector[1]

    def _designator(self, start: int, *, is_head: bool) -> Expr:
        """Record the call in `a(i)%b%c(x)`, if it may be one, and return its value."""
        t, out, at = self.t, self.out, start
        local = out.local(t[at].text)
        value = local or out.free(t[at].text)
        for _ in range(MAX_STEPS):
            end = t.after(at + 1) if t.word(at + 1) == "(" else at + 1
            if t.word(end) != "%":
                break
            at = end + 1
            value = ex.member(value, t[at].text)
        is_call = t.word(start - 1) == "call"
        applied = t.word(at + 1) == "(" and t.word(t.find(at + 2, ":")) != ":"
        if is_head and applied and at == start and not local:
            if out.block.parent in (None, out.top):
                out.block.locals[t.word(at)] = _ARRAY  # Or a statement function.
        elif is_call or (applied and not is_head and (at > start or not local)):
            # Only the linker can tell an array from a function, and an array has no node.
            out.refer("calls", ex.callable_(value), self._line(at), "call")
        elif applied and not is_head and local == ex.local(t[at].text):
            out.refer("calls", local, self._line(at), "call")
        return value
