"""The classes that .NET's container injects for the interfaces that a constructor takes."""

from __future__ import annotations

from graphify.frameworks import injection
from graphify.frameworks.controllers import members
from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.csharp.tags import CONSTRUCTOR
from graphify.languages.shared.globals import nearest
from graphify.languages.values import AS_CALLEE
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.roles import is_test

#: A type's id -> the file that binds it, and the class that it is bound to.
_BINDINGS = "dotnet services"
_LIFETIMES = ("Scoped", "Transient", "Singleton")
_BINDERS = [f"{verb}{life}" for verb in ("Add", "TryAdd") for life in _LIFETIMES]


def link(file: File) -> None:
    if file.hints_at("dotnet_services") and not is_test(file.path):
        for use in file.calls(*_BINDERS, "AddHttpClient"):
            _bind(file, use)
    for type, found in members(file):
        constructors = [(d.line, symbol) for d, symbol in found if symbol.kind == "constructor"]
        first = next((d.line for d, symbol in file.symbols if symbol is type), 0)
        declared = file.linker.declared(file.path, f"{type.key}.{CONSTRUCTOR}", AS_CALLEE)
        primary = [(first, each.symbol) for each in declared if not each.symbol.id]
        for line, symbol in (*constructors, *primary):
            for _, wanted in injection.parameters(symbol):
                for each in injection.types_of(file, file.path, wanted):
                    rows = file.rows(_BINDINGS, each.id)
                    homes = nearest(file.path, {path for path, _ in rows})
                    injection.inject(file, type, line, [id for path, id in rows if path in homes])


def _bind(file: File, use: Use) -> None:
    given = [*(use.call[3] if use.call else ())]
    given += [_named(each.returned().expression) for each in use.positional]
    types = [injection.types_of(file, file.path, each) for each in given[:2]]
    if len(types) == 2 and all(types) and types[0] != types[1]:
        file.publish(_BINDINGS, types[0][0].id, file.path, types[1][0].id)


def _named(value: Expr) -> Expr:
    """`typeof(Store)` stands for that type."""
    is_type = value and value[:2] == (ex.INSTANCE, (ex.LIBRARY, "Type")) and value[2]
    return value[2][0] if value and is_type else value
