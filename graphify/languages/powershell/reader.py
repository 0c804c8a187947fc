"""Functions and classes, the scripts and modules that are loaded, commands and method calls."""

from __future__ import annotations

import re

from graphify.languages.powershell.paths import ENDS, LISTING, Paths, variable_name
from graphify.languages.powershell.tokens import tokens
from graphify.languages.shared.blocks import MAX_STEPS, Blocks
from graphify.languages.shared.sourcing import ELSEWHERE, SELF, SOURCES
from graphify.languages.shared.tokens import Tokens
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts

#: A module that is imported by its name is the path `<MODULE>/<name>`.
MODULE = "<module>"

_KEYWORDS = frozenset(
    """begin break catch clean continue data default do dynamicparam else elseif end exit finally
    for foreach if in param process return switch throw trap try until using while""".split()  # noqa: SIM905
)
_BEFORE_COMMAND = (*ENDS, "(", "$(", "@(", "{", "}", "=", "+=", "return", "throw", "in", "&", ".")
_COMMAND = re.compile(r"[^\W\d][\w.:-]*")
_SCRIPT = re.compile(r"\.ps[dm]?1$", re.IGNORECASE)


def read(text: str) -> Facts:
    reader = _Reader(text)
    reader.group(0, len(reader.t))
    for line in reader.t.unpaired:
        reader.out.stumble(line)
    return reader.out.finish()


class _Reader:
    def __init__(self, text: str) -> None:
        self.out = Blocks(text, str.lower)
        self.t = Tokens(tokens(text), str.lower)
        self.paths = Paths(self.t)
        #: The patterns of scripts that have been listed, and may be sourced in a loop.
        self.listed: list[str] = []

    def group(self, at: int, end: int, *, keyed: bool = False) -> None:
        """Read statements. In a table or a `switch`, each starts with a key and no command."""
        t = self.t
        switch = False
        while at < end:
            kind, word = t[at].kind, t.word(at)
            before = t.word(at - 1)
            starts = before in _BEFORE_COMMAND and not (keyed and before in ("\n", ";", "{", "}"))
            if kind == "open":
                self.group(at + 1, t.after(at) - 1, keyed=word == "@{" or (switch and word == "{"))
                switch = switch and word != "{"
            elif kind in ("variable", "type"):
                self._expression(at)
            elif word in ("rootmodule", "nestedmodules", "moduletoprocess") and keyed:
                listed = at + 2 + (t.word(at + 2) == "@(")
                for name in range(listed, t.after(at + 2)):
                    if t[name].kind == "string":
                        self._load(f"{SELF}/../{self.paths.argument(name)[0]}", name)
            elif starts and word in ("function", "filter", "class", "enum"):
                at = self._definition(at)
                continue
            elif starts and (kind == "word" or word == "&") and t.word(at + 1) != "=":
                switch = word == "switch"
                self._command(at)
            at = t.after(at)

    def _definition(self, at: int) -> int:
        t, out = self.t, self.out
        body, word = t.find(at, "{"), t.word(at)
        if t[at + 1].kind != "word" or t.word(body) != "{":
            return at + 1
        name = t[at + 1].text.rstrip(":") if word == "class" else t[at + 1].text
        name, *parents = name.split(":") if word == "class" else [name.rpartition(":")[2]]
        end = t.after(body)
        is_function = word in ("function", "filter")
        # A function within another is seen by all that this one calls, so it counts as the file's.
        out.open(name, "function" if is_function else word, t[at].line, parent=out.top)
        if is_function:
            self.group(at + 2, end)
        elif word == "class":
            parents += [t[n].text.strip(":") for n in range(at + 2, body) if t[n].kind == "word"]
            for parent in filter(None, parents):
                out.inherit("inherits", ex.instance(ex.name(parent)), t[at].line)
            self._members(body + 1, end - 1)
        out.close(t[end - 1].line)
        return end

    def _type(self, at: int) -> Expr:
        """The type in brackets at a position, if there is one. An array's is not followed."""
        name = self.t[at].text[1:-1]
        return ex.instance(ex.name(name)) if self.t[at].kind == "type" and "[" not in name else None

    def _members(self, at: int, end: int) -> None:
        t, out = self.t, self.out
        owner = out.block
        while at < end:
            if t[at].kind == "variable":
                out.declare(variable_name(t[at].text), "field", self._type(at - 1))
                self.group(at + 1, at := t.find(at, "\n", ";"))
            elif t[at].kind == "word" and t.word(at + 1) == "(":
                kind = "constructor" if t.word(at) == owner.key else "method"
                method = out.open(t[at].text, kind, t[at].line)
                method.type, method.locals["this"] = self._type(at - 1), ex.self_(owner.key)
                body = t.find(at, "{")
                if t.find(at, "base") < body:
                    out.refer("calls", ex.call(ex.super_(owner.key)), t[at].line, "call")
                self.group(at + 1, t.after(body))
                out.close(t[at := t.after(body) - 1].line)
            elif t[at].kind == "type":
                self._expression(at)
            at = t.after(at)

    def _load(self, path: str, at: int) -> None:
        self.out.note(SOURCES, path)
        self.out.refer("imports_from", ex.module(path), self.t[at].line, "import")

    def _command(self, at: int) -> None:
        t, out, paths = self.t, self.out, self.paths
        word = t.word(at)
        if word in (".", "&"):
            self._invoked(at)
        elif word in ("import-module", "ipmo") or word + t.word(at + 1) == "usingmodule":
            for path in paths.arguments(at + 1 + (word == "using"))[:1]:
                if word == "using" and path.startswith("."):
                    path = f"{SELF}/../{path}"
                is_name = _COMMAND.fullmatch(path) and not _SCRIPT.search(path)
                self._load(f"{MODULE}/{path}" if is_name else path, at)
        elif _SCRIPT.search(word) and t.word(at - 1) not in (".", "&"):
            out.refer("calls", ex.module(paths.argument(at)[0]), t[at].line, "script")
        elif word not in _KEYWORDS and _COMMAND.fullmatch(word) and not _SCRIPT.search(word):
            out.refer("calls", ex.call(ex.name(t[at].text)), t[at].line, "call")
            if made := self._made(at):
                out.refer("instantiates", ex.call(made), t[at].line, "call")
            if word in LISTING:
                self._listing(paths.arguments(at + 1))

    def _listing(self, given: list[str]) -> None:
        patterns = [text for text in given if "/" not in text and text.endswith("*.ps1")]
        for path in given:
            if path.startswith(SELF) and (patterns or path.endswith("*.ps1")):
                self.listed.append(path if "*" in path else f"{path}/{patterns[0]}")

    def _invoked(self, at: int) -> None:
        t = self.t
        if t.word(at + 1) == "{" or (
            _COMMAND.fullmatch(t.word(at + 1)) and "." not in t.word(at + 1)
        ):
            return  # A block or a command, which is read in its turn.
        path = self.paths.argument(at + 1)[0]
        if t.word(at) == ".":
            for source in (self.listed if path == ELSEWHERE else None) or [path]:
                self._load(source, at)
        elif _SCRIPT.search(path):
            self.out.refer("calls", ex.module(path), t[at].line, "script")
        else:
            unknown = ex.local(variable_name(t[at + 1].text)[:40])
            self.out.refer("calls", ex.call(unknown), t[at].line, "call")

    def _made(self, at: int) -> Expr:
        """The type that a `New-Object` makes."""
        t = self.t
        name = t[at + 1 + (t.word(at + 1) == "-typename")].text.strip("'\"")
        is_made = t.word(at) == "new-object" and _COMMAND.fullmatch(name)
        return ex.instance(ex.name(name)) if is_made else None

    def _expression(self, at: int) -> None:
        t, out = self.t, self.out
        if t[at].kind == "type" and t[at + 1].kind != "member" and (type := self._type(at)):
            out.refer("references", type, t[at].line, "type")
        self._chain(at, record=True)
        if t[at].kind != "variable":
            return
        name = variable_name(t[at].text)
        stated = self._type(at - 1 - (t.word(at - 1) == "\n"))
        if t.word(at + 1) == "=":
            self.paths.variables[name] = self.paths.value(at + 2)
            held = stated or self._made(at + 2) or self._chain(at + 2, record=False)
            out.block.locals[name] = held if len(repr(held)) < 1000 else None
        elif stated and t.word(at + 1) in (",", ")", "\n"):
            out.block.locals[name] = stated
        elif t.word(at + 1) == "in":
            out.block.locals[name] = None
            self.paths.variables.pop(name, None)

    def _chain(self, at: int, *, record: bool) -> Expr:
        """The value of a variable or a type, with the members and calls after it."""
        t, out = self.t, self.out
        value = self._type(at)
        if t[at].kind == "variable":
            name = variable_name(t[at].text)
            value = out.block.locals.get(name) or ex.local(name)
        elif value and t[at + 1].kind == "member":
            value = value[1]
        at += 1
        for _ in range(MAX_STEPS):
            if t[at].kind != "member":
                break
            is_new, line = t.word(at) == "::new", t[at].line
            value = ex.instance(value) if is_new else ex.member(value, t[at].text.lstrip("?.:"))
            at += 1
            if t.word(at) == "(" and t[at].start == t[at - 1].end:
                value, at = ex.call(value), t.after(at)
                if record:
                    out.refer("instantiates" if is_new else "calls", value, line, "call")
        return None if t.word(at) in ("[", "|") else value
