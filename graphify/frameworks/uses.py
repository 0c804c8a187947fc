"""A use of something from outside the project, and the selectors that pick its values."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from graphify.frameworks.arguments import Argument
from graphify.frameworks.origins import Origin
from graphify.frameworks.rules import CALL, Rule, Rules
from graphify.languages.rules import Linker
from graphify.languages.values import AS_VALUE, OWN_CLASS, STATIC, Symbol
from graphify.model import expressions as ex
from graphify.model import ids, kinds
from graphify.model.expressions import Expr
from graphify.model.urls import HOLE


class Use(NamedTuple):
    """A call, a decorator, a base class or a member that is read."""

    linker: Linker
    #: Its last step is what is used.
    origin: Origin
    #: The `call` expression, if there are arguments, and the node whose code holds it.
    call: Expr
    scope: str
    line: int = 0
    end_line: int = 0
    #: What is decorated or derived.
    definition: Symbol | None = None

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def subject(self) -> Symbol | None:
        return self.definition or self.origin.subject

    @property
    def positional(self) -> list[Argument]:
        values = (each for each in self._passed() if not each or each[0] != ex.KEYWORD)
        return [Argument(self.linker, self.scope, each) for each in values]

    def keyword(self, name: str) -> Argument | None:
        values = (e[2] for e in self._passed() if e and e[0] == ex.KEYWORD and e[1] == name)
        return next((Argument(self.linker, self.scope, value) for value in values), None)

    def select(self, selector: str) -> list[Argument]:
        """Return the values of the first alternative that has any. A list stands for its items."""
        for option in selector.split("|") if selector else ():
            if found := self._option(option.strip()):
                return [item for argument in found for item in argument.items()]
        return []

    def texts(self, selector: str) -> list[str]:
        """Return the strings of the first alternative that has any."""
        for option in selector.split("|"):
            if found := [text for each in self.select(option) if (text := each.text()) != HOLE]:
                return found
        return []

    def text(self, selector: str) -> str:
        return next(iter(self.texts(selector)), "")

    def chain(self) -> Iterator[Use]:
        """Yield the calls that lead up to it, first to last."""
        origin = self.origin
        for size, step in enumerate(origin.steps[:-1], 1):
            if step.call:
                yield Use(
                    self.linker, origin._replace(steps=origin.steps[:size]), step.call, step.scope
                )

    def rules(self, rules: Rules, trigger: str = CALL, action: str = "") -> list[Rule]:
        """Return the rules that match. Of those that define something, only the first does."""
        path, file = self.origin.path(), f"/{ids.split_id(self.scope)[0]}"
        found: dict[tuple[object, ...], Rule] = {}
        for rule in rules.named(trigger, self.name):
            if (
                action in ("", rule.action)
                and rule.framework.owns(self.origin.package)
                and (not rule.files or fnmatchcase(file, f"*/{rule.files}"))
                and any(pattern.matches(path) for pattern in rule.patterns)
            ):
                repeats = rule.action in ("link", "publish", "mount")
                found.setdefault((rule.action, id(rule) if repeats else None), rule)
        return [*found.values()]

    def _passed(self) -> tuple[Expr, ...]:
        return (self.call[2] or ()) if self.call else ()

    def _option(self, option: str) -> list[Argument]:
        if option.startswith("'"):
            return [self._constant(option.strip("'"))]
        start, dots, stop = option.partition("..")
        if dots:
            return self.positional[int(start) : int(stop) if stop else None]
        first, *keys = option.split(".")
        found = self._value(first)
        for key in keys:
            found = found and found.get(key)
        return [found] if found else []

    def _value(self, name: str) -> Argument | None:
        if name.lstrip("-").isdigit():
            positional, position = self.positional, int(name)
            return positional[position] if -len(positional) <= position < len(positional) else None
        if name == "@name":
            return self._constant(self.name)
        if name == "@subject":
            return Argument(self.linker, self.scope, None, self.subject) if self.subject else None
        if name == "@class":
            return self._class_at_start()
        if name == "@passed":
            return self._class_passed(self.call)
        if name == "@element":
            return self._element()
        if name == "@type":
            types = self.call[3] if self.call else ()
            return Argument(self.linker, self.scope, types[0]) if types else None
        return self.keyword(name)

    def _class_at_start(self) -> Argument | None:
        path, e = ids.split_id(self.scope)[0], self.call
        while e and e[0] in (ex.CALL, ex.MEMBER, ex.REFINED):
            e, is_receiver = e[1], e[0] == ex.MEMBER
            for value in self.linker.evaluate(path, e, AS_VALUE)[:1] if is_receiver else ():
                if value.symbol.kind in kinds.CLASSES and value.mode in (STATIC, OWN_CLASS):
                    return Argument(self.linker, self.scope, None, value.symbol)
        return None

    def _class_passed(self, e: Expr) -> Argument | None:
        """Find `User` in `db.query(User).first()`, and in `db.exec(select(User).limit(1))`."""
        first: tuple[Expr, ...] = ()
        while e and e[0] in (ex.CALL, ex.MEMBER, ex.AWAITED):
            first, e = (e[0] == ex.CALL and e[2]) or first, e[1]
        if len(first) != 1:
            return None
        is_call = first[0] and first[0][0] == ex.CALL
        return (
            self._class_passed(first[0]) if is_call else Argument(self.linker, self.scope, first[0])
        )

    def _element(self) -> Argument | None:
        """Find `User` in a path that starts at a `Repository<User>`, or at a subclass of one."""
        for step in self.origin.steps:
            if step.call and step.call[3]:
                return Argument(self.linker, step.scope, step.call[3][0])
        subject = self.origin.subject
        for ancestor in self.linker.ancestors(subject) if subject else ():
            given = ancestor.arguments[0] if ancestor.arguments else ()
            if ancestor.symbol.outside and given and given[0].symbol.kind in kinds.CLASSES:
                return Argument(self.linker, self.scope, None, given[0].symbol)
        return None

    def _constant(self, text: str) -> Argument:
        return Argument(self.linker, self.scope, ex.literal(text, None))
