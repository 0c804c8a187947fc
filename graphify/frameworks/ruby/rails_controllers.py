"""The controller that a route of Rails names, and its actions."""

from __future__ import annotations

from typing import NamedTuple

from inflection import camelize

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.frameworks.ruby.rails_scopes import joined
from graphify.languages.ruby import keys
from graphify.languages.values import AS_CALLEE, AS_TYPE, INSTANCE, Symbol, Value

_TEMPLATES = ("html.erb", "html.haml", "html.slim", "json.jbuilder", "turbo_stream.erb", "js.erb")
#: The outside ancestors that bring no actions.
_BASES = (".ActionController.Base", ".ActionController.API")


class Controller(NamedTuple):
    file: File
    #: As routes spell it: `admin/users`.
    name: str
    type: Symbol | None

    @staticmethod
    def find(file: File, module: str, name: str) -> Controller:
        full = name[1:] if name.startswith("/") else joined("/", module, name)
        words = [camelize(word) for word in f"{full}_controller".split("/") if word]
        # An application may declare acronyms, and `api` most often is one.
        spellings = ("::".join(words), "::".join(w.replace("Api", "API") for w in words))
        found = (type for spelling in spellings for type in constant(file, spelling))
        return Controller(file, full, next(found, None) if name else None)

    @property
    def id(self) -> str:
        return self.type.id if self.type else ""

    def action(self, name: str) -> str:
        """Return the id of an action's method; "" if the project has none."""
        receivers = (Value(self.type, INSTANCE),) if self.type else ()
        found = self.file.linker.member(self.file.path, receivers, name, AS_CALLEE)
        return node_of(found[0].symbol) if found else ""

    def may_have(self, action: str) -> bool:
        """An action needs no method if it has a template, or if a gem's class provides it."""
        if self.type is None or self.action(action):
            return True
        bases = [origin.path() for origin in self.file.tracer.of_class(self.type)]
        if any(base not in _BASES and base.endswith(("Controller", "Base")) for base in bases):
            return True
        views = f"{self.type.path.rpartition('controllers/')[0]}views/{self.name}"
        language = self.file.linker.language
        return any(language(f"{views}/{action}.{ending}") is not None for ending in _TEMPLATES)


def constant(file: File, name: str) -> list[Symbol]:
    names = ("", *name.removeprefix("::").split("::"))
    found = file.linker.evaluate(file.path, (keys.CONSTANT, names[-1], names, (), ""), AS_TYPE)
    return [value.symbol for value in found if node_of(value.symbol)]
