"""What kotlinc rejects."""

from __future__ import annotations

import re

from graphify.languages.checks import Program, Site
from graphify.languages.kotlin.expressions import BARE
from graphify.languages.kotlin.names import IMPLICIT_NAMES
from graphify.languages.shared import jvm_checks
from graphify.languages.shared.jvm import DECLARATIONS, package_of
from graphify.languages.shared.jvm_checks import JvmChecks
from graphify.languages.shared.nominal import has_member, is_in_heir, misfit, own_ancestors
from graphify.languages.values import STATIC, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, Declaration

#: What the compiler and its plugins add to classes.
_MADE = re.compile(r"copy|component\d+|serializer|Companion|CREATOR|writeToParcel|describeContents")


class Kotlin(JvmChecks):
    def constructors(self, program: Program, type: Symbol) -> list[Declaration]:
        is_made_here = type.kind in ("class", "enum") and not type.flagged("expect")
        return super().constructors(program, type) if is_made_here else []

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        if "actual" in meant.flags:  # Its defaults are written at the `expect`.
            return ""
        parameters, arguments = list(meant.parameters), site.arguments or ()
        rest = next((i for i, each in enumerate(parameters) if each.arity == "*"), None)
        if rest is not None:
            later = [each._replace(passed=BY_KEYWORD) for each in parameters[rest + 1 :]]
            named = parameters[rest]._replace(arity="?", passed=BY_KEYWORD)
            parameters[rest + 1 :] = [named, *later]
        reason = misfit(parameters, arguments)
        if reason and parameters and arguments and _may_be_lambda(arguments[-1]):
            return misfit(parameters[:-1], arguments[:-1]) and reason
        return reason

    def may_use(self, program: Program, site: Site, used: Value, visibility: str) -> bool:
        symbol = used.symbol
        if visibility == "internal":
            modules = {_module(site.path), _module(symbol.path)}
            return len(modules) == 1 or None in modules
        if jvm_checks.is_in_same_class(site, symbol):
            return True
        return visibility == "protected" and (
            symbol.kind == "constructor" or is_in_heir(program, site, used)
        )

    def may_mean_other(self, program: Program, site: Site, used: Value) -> bool:
        symbol, named = used.symbol, site.named
        is_type = symbol.kind in kinds.CLASSES or symbol.kind == "constructor"
        if (
            is_type
            and site.is_call
            and has_member(program, program.owner(symbol) or symbol, "invoke")
        ):
            return True
        # A lambda's receiver comes first, and its type may not be known.
        if named and named[0] == BARE and (named[5] or (named[4] and not is_type)):
            return True
        own = f"{package_of(program, symbol.path)}.{symbol.key}".lstrip(".")
        own = own.rpartition(".")[0] if symbol.kind == "constructor" else own
        return _has_namesake(program, site.path, symbol.name, own, symbol.path)

    def may_be_extended(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        if receiver.mode != STATIC and (
            receiver.symbol.kind == "interface"
            or program.subtypes(receiver.symbol)  # A smart cast may have narrowed it.
            or len(own_ancestors(program, receiver.symbol))
            < len(program.ancestors(receiver.symbol))
        ):
            return True
        # A local function, or a value of a function type, may take a receiver too.
        declared = rf"\b(?:fun|val|var)\b[^=(\n]*\b{re.escape(name)}\b|\b{re.escape(name)}\s*:"
        return (
            _has_namesake(program, site.path, name, "", "")
            or jvm_checks.has_outside_wildcard(program, site.path)
            or re.search(declared, program.text(site.path)) is not None
            or any(
                has_member(program, each, name)
                for each in program.enclosing(site)
                if each.kind in kinds.CLASSES
            )
        )

    def is_generated(self, program: Program, type: Symbol, name: str) -> bool:
        return _MADE.fullmatch(name) is not None

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        if type.flagged("sealed") or type.flagged("expect"):
            return False
        delegates = any(each.flagged("delegates") for each in own_ancestors(program, type))
        return not delegates and super().is_concrete(program, type)


def _may_be_lambda(argument: Expr) -> bool:
    """A lambda after the parentheses goes to the last parameter."""
    return argument is None or argument[:2] == (ex.INSTANCE, (ex.LIBRARY, "fn"))


def _module(path: str) -> str | None:
    module, found, _ = f"/{path}".partition("/src/")
    return module if found else None


def _has_namesake(program: Program, path: str, name: str, own: str, home: str) -> bool:
    """Whether a file sees an import, a declaration or an extension other than `own` in `home`."""
    packages = (package_of(program, path), *program.notes(path, "wildcard"))
    imported = program.notes(path, f"import {name}")
    for full_name in (*imported, *(f"{package}.{name}".lstrip(".") for package in packages)):
        homes = {*program.rows(DECLARATIONS, full_name)}
        if homes - {home} if full_name == own else homes or full_name in imported:
            return True
    return name in IMPLICIT_NAMES or bool(program.notes(path, f"extension {name}"))


CHECKS = {"kotlin": Kotlin()}
