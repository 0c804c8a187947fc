"""Reads a language's `library.txt`: the part of its standard library that carries types along.

    type list|List[T]: Iterable[T]      a type, its other names, type parameters and supertypes
      pop(): T                          a method
      map|select[R]((T) -> R): list[R]  two methods with a type parameter and a callback
      first: T                          a field
    sorted[T](list[T], _?): list[T]     a function; `?` marks an optional parameter, `*` the rest

A type is `Name[arguments]`, `(parameters) -> result`, `A | B`, `Self`, or `_` for unknown. `fn` and
`tuple` always exist. Some members stand for syntax: `@element` (a loop), `@index` (a subscript),
`@await`, `@new` (the constructor), `@call` (the function type that an interface stands for) and
`@deref` (what a smart pointer passes other members on to).
"""

from __future__ import annotations

import re

from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Parameter

_TOKEN = re.compile(r"->|[@$]?\w+[!?]?(?=[(\[|:])|[@$]?\w+|\S")


class Library:
    """Parses an entry when it is first asked for, since a hook needs few of them."""

    def __init__(self, text: str) -> None:
        #: Key -> the lines that declare it, each with the type that it belongs to.
        self._lines: dict[str, list[tuple[str, str]]] = {}
        self._names: dict[str, str] = {}
        self._parameters: dict[str, list[str]] = {}
        owner = ""
        for line in ["type fn", "type tuple", *text.splitlines()]:
            entry = line.partition("#")[0].strip()
            if not entry:
                continue
            names = re.split(r"[\[(:]", entry.removeprefix("type "))[0].strip().split("|")
            if line.startswith("type "):
                owner = names[0]
                self._names.update(dict.fromkeys(names, owner))
                self._lines[owner] = [(entry, owner)]
                header = re.match(r"[^:\[]*\[([^\]]*)\]", entry)
                self._parameters[owner] = header[1].replace(" ", "").split(",") if header else []
                continue
            for name in names:
                key = f"{owner}.{name}" if line[0].isspace() else name
                self._lines.setdefault(key, []).append((entry, owner if key != name else ""))

    def member_names(self) -> frozenset[str]:
        return frozenset(key.rpartition(".")[2] for key in self._lines if "." in key)

    def canonical(self, name: str) -> str | None:
        """The key of a type or function, given any of its names."""
        return self._names.get(name) or (name if name in self._lines else None)

    def get(self, key: str) -> tuple[Declaration, ...] | None:
        if key.endswith(">"):
            return (Declaration("typevar"),)
        lines = self._lines.get(key)
        return tuple(self._parse(key, *line) for line in lines) if lines else None

    def _parse(self, key: str, entry: str, owner: str) -> Declaration:
        variables = {name: f"{owner}.<{name}>" for name in self._parameters.get(owner, ())}
        parser = _Parser(entry.removeprefix("type "), owner, variables, self._names)
        return parser.type_header() if entry.startswith("type ") else parser.member(key)


class _Parser:
    def __init__(
        self, entry: str, owner: str, variables: dict[str, str], names: dict[str, str]
    ) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(entry))]
        self._owner = owner
        self._variables = variables
        self._names = names
        self._tokens.pop()
        while self._take("|"):
            self._tokens.pop()

    def type_header(self) -> Declaration:
        own = self._type_parameters(self._owner)
        bases = []
        while self._take(":") or self._take(","):
            bases.append(("inherits", self._type()))
        return Declaration("class", type_parameters=own, bases=tuple(bases))

    def member(self, key: str) -> Declaration:
        own = self._type_parameters(key)
        kind, parameters = "field", []
        if self._take("("):
            kind = "function"
            while not self._take(")"):
                type = self._type()
                parameters.append(Parameter("", type, self._take("?") or self._take("*")))
                self._take(",")
        result = self._type() if self._take(":") else None
        return Declaration(kind, "", self._owner, result, None, tuple(parameters), own)

    def _take(self, token: str) -> str:
        return self._tokens.pop() if self._tokens[-1] == token else ""

    def _type_parameters(self, key: str) -> tuple[Expr, ...]:
        found = []
        while self._take("[") or self._take(","):
            name = self._tokens.pop()
            self._variables[name] = f"{key}.<{name}>"
            found.append(ex.declared(self._variables[name]))
        self._take("]")
        return tuple(found)

    def _types(self, closer: str) -> tuple[Expr, ...]:
        found = []
        while not self._take(closer):
            found.append(self._type())
            self._take(",")
        return tuple(found)

    def _type(self) -> Expr:
        if self._take("("):
            parameters = self._types(")")
            self._take("->")
            return ex.function(self._type(), parameters)
        name = self._tokens.pop()
        arguments = self._types("]") if self._take("[") else ()
        found: Expr
        if name in self._variables:
            found = ex.instance(ex.declared(self._variables[name]))
        elif name == "Self":
            found = ex.self_(self._owner)
        else:
            found = None if name == "_" else ex.library(self._names.get(name, name), *arguments)
        return ex.either([found, self._type()]) if self._take("|") else found
