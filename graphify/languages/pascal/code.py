"""The statements between `begin` and `end`, in which any name may be a call."""

from __future__ import annotations

import re

from graphify.languages.shared.blocks import MAX_STEPS, Blocks
from graphify.languages.shared.tokens import Tokens
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

# Each of these is (tag, name, expression).
#: The expression, which has edges only if it is a routine.
ROUTINE = "pascal routine"
#: The expression, which has edges only if it is a type.
TYPE = "pascal type"
#: What the expression gives when it is read, called or used as a cast.
VALUE = "pascal value"
#: The name as a member of the subject of a `with`, which follows; otherwise the expression.
WITHIN = "pascal within"

RESERVED = frozenset(
    """and array as asm begin case class const constructor destructor div do downto else end except
    exports file finalization finally for function goto if implementation in inherited
    initialization interface is label mod nil not object of on or packed procedure property raise
    record repeat resourcestring set shl shr then threadvar to try type until uses var while with
    xor""".split()  # noqa: SIM905
)
_PRIMITIVE = frozenset(
    "boolean byte cardinal char double int64 integer pointer real string word".split()  # noqa: SIM905
)
_NESTING = {"begin": 1, "case": 1, "try": 1, "asm": 1, "repeat": 1, "end": -1, "until": -1}
_EVENT = re.compile(r"(?:On|Before|After)[A-Z]")


def is_name(t: Tokens, at: int) -> bool:
    return t[at].kind == "name" and t.word(at) not in RESERVED


def past_generics(t: Tokens, at: int) -> int:
    """The position after `<...>`, if that is a list of types."""
    depth, end = 0, at
    while t.word(at) == "<" and end < at + 60:
        depth += {"<": 1, ">": -1}.get(t.word(end), 0)
        if not depth:
            return end + 1
        if not is_name(t, end) and t.word(end) not in ("<", ">", ",", ".", ":", "class", "record"):
            break
        end += 1
    return at


def named_type(out: Blocks, t: Tokens, at: int) -> tuple[Expr, int]:
    """A type like `Unit.TList<T>`, and the position after it."""
    at += t.word(at) in ("^", "specialize")
    if not is_name(t, at):
        return None, at
    if t.word(at) in _PRIMITIVE:
        return ex.OUTSIDE, at + 1
    named = out.local(t[at].text) or out.free(t[at].text)
    at = past_generics(t, at + 1)
    for _ in range(MAX_STEPS):
        if t.word(at) != "." or not is_name(t, at + 1):
            break
        named, at = ex.member(named, t[at + 1].text), past_generics(t, at + 2)
    return ex.instance(named), at


class Code:
    def __init__(self, out: Blocks, t: Tokens) -> None:
        self.out, self.t = out, t
        #: (subject, where its statement ends) of each `with`.
        self.subjects: list[tuple[Expr, int]] = []
        self.read_already: set[int] = set()

    def read(self, at: int) -> int:
        """Read from a `begin` or its like, and return the position after its `end`."""
        t, depth = self.t, 1
        while depth and (at := at + 1) < len(t):
            word = t.word(at)
            if t.word(at - 1) == "asm":
                at, word = t.find(at, "end"), "end"
            if t.word(at - 1) == "." or at in self.read_already:
                continue
            depth += _NESTING.get(word, 0)
            if word == "with":
                self._with(at)
            elif word in ("procedure", "function"):
                self._anonymous(at)
            elif word in ("var", "const", "on"):
                self._variable(at + 1)
            elif is_name(t, at) or word == "inherited":
                self._designator(at)
            elif word == "(" and t.word(t.after(at)) == "." and t.word(t.after(at) - 3) == "as":
                self._steps(named_type(self.out, t, t.after(at) - 2)[0], t.after(at), at)
        if depth:
            self.out.stumble(t[at].line)
        return at + 1

    def _variable(self, at: int) -> None:
        t = self.t
        if is_name(t, at) and t.word(at + 1) in (":", ":=", "in"):
            self.read_already.add(at)
            held = named_type(self.out, t, at + 2)[0] if t.word(at + 1) == ":" else None
            if t.word(at + 1) == ":=" and is_name(t, at + 2):
                held = self._designator(at + 2)
            self.out.block.locals[t.word(at)] = held

    def _anonymous(self, at: int) -> None:
        """The parameters and variables of an anonymous routine count as its owner's."""
        t, names = self.t, []
        for place in range(at + 1, t.find(at, "begin")):
            if is_name(t, place) and t.word(place + 1) in (",", ":"):
                names.append(place)
            elif t.word(place) == ":":
                type = named_type(self.out, t, place + 1)[0]
                self.out.block.locals.update({t.word(name): type for name in names})
                self.read_already.update(names)
                names = []

    def _with(self, at: int) -> None:
        t = self.t
        end = body = t.find(at, "do")
        depth = 0
        while end < len(t) and (depth > 0 or (depth == 0 and t.word(end) != ";")):
            depth += _NESTING.get(t.word(end := end + 1), 0)
            if depth == 0 and t.word(end) == "end":
                break
        while at < body:
            subject = self._designator(at + 1) if is_name(t, at + 1) else None
            self.subjects.append((subject, end))
            at = max(at + 1, t.find(at + 1, ",", "do"))

    def _head(self, at: int) -> Expr:
        out, name = self.out, self.t[at].text
        found = out.local(name) or out.free(name)
        self.subjects = [subject for subject in self.subjects if at < subject[1]][-MAX_STEPS:]
        for subject, _ in () if name.lower() == "self" else self.subjects:
            found = (
                WITHIN,
                name,
                found,
                subject if subject and len(repr(subject)) < 2000 else None,
            )
        return found

    def _designator(self, start: int) -> Expr:
        t, out, at = self.t, self.out, start
        self.read_already.add(start)
        if t.word(at) == "inherited":
            method = next((b for b in out.block.outwards() if "self" in b.locals), None)
            if method is None or method.parent is None:
                return None
            at += is_name(t, at + 1)
            self.read_already.add(at)
            name = t[at].text if at > start else method.name
            head = ex.member(ex.super_(method.parent.key), name)
        else:
            head = self._head(at)
        end = past_generics(t, at + 1)
        end = end if t.word(end) in (".", "(") else at + 1
        name = t[at].text
        if head == out.local(name):
            return self._steps(head, end, start)
        if t.word(start) == out.block.name.lower() and out.block.type and t.word(end) != "(":
            return self._steps(out.block.type, end, start)  # A function's name holds its result.
        if at == start and t.word(end) == "." and t.word(end + 1).startswith("create"):
            out.refer("instantiates", (TYPE, name, head), t[at].line, "call")
        if t.word(at - 1) in ("is", "as", ":"):
            out.refer("references", (TYPE, name, head), t[at].line, "type")
        self._mention(head if at > start else (ROUTINE, name, head), at, end, start)
        return self._steps((VALUE, name, head), end, start)

    def _steps(self, value: Expr, at: int, start: int) -> Expr:
        t = self.t
        for _ in range(MAX_STEPS):
            while t.word(at) in ("(", "[", "^"):
                if t.word(at) == "[":
                    value = ex.indexed(value)
                at = t.after(at)
            if t.word(at) != "." or t[at + 1].kind != "name":
                return value
            name, end = t[at + 1].text, past_generics(t, at + 2)
            end = end if t.word(end) in (".", "(") else at + 2
            member = ex.member(value, name)
            self._mention(member, at + 1, end, start)
            value, at = (VALUE, name, member), end
        return None

    def _is_procedure(self, at: int) -> bool:
        """Whether a name is that of a routine of this file which has no result."""
        keys = (f"{block.key}.{self.t.word(at)}".lstrip(".") for block in self.out.block.outwards())
        known = next(filter(None, map(self.out.known.get, keys)), None)
        return known is not None and known.kind in ("function", "method") and known.type is None

    def _mention(self, target: Expr, at: int, end: int, start: int) -> None:
        t = self.t
        if t.word(end) == ":=":
            return
        to_event = t.word(start - 1) == ":=" and _EVENT.match(t[start - 2].text)
        passed = t.word(start - 1) in ("(", ",", ":=") and at == start and self._is_procedure(at)
        as_value = (t.word(start - 1) == "@" or to_event or passed) and t.word(end) not in (
            ".",
            "(",
        )
        relation, context = ("references", "") if as_value else ("calls", "call")
        self.out.refer(relation, target, t[at].line, context)
