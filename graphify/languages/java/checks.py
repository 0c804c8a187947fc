"""What javac rejects."""

from __future__ import annotations

from graphify.languages.checks import Program, Site
from graphify.languages.java import lombok
from graphify.languages.shared import jvm_checks
from graphify.languages.shared.jvm import JvmRules, package_of
from graphify.languages.shared.jvm_checks import GENERATED, JvmChecks
from graphify.languages.shared.nominal import is_in_heir, own_ancestors
from graphify.languages.values import AS_CALLEE, SELF, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration

#: A type of the language -> its family. No value of one family converts to another.
_FAMILIES = {
    **dict.fromkeys(("byte", "short", "char", "int", "long", "float", "double"), "number"),
    **{name: name for name in ("boolean", "String", "list")},
}
_ABOVE_FAMILIES = frozenset(
    {"Object", "Comparable", "Serializable", "Cloneable", "Number", "CharSequence"}
    | {"Constable", "ConstantDesc"}
)
#: Types of the JDK that overloads often choose between. None derives from another.
_UNRELATED = frozenset(
    {"File", "Path", "URL", "URI", "InputStream", "OutputStream", "Reader", "Writer", "Charset"}
    | {"Pattern", "UUID", "BigDecimal", "BigInteger", "Date", "Instant", "Duration", "Class"}
    | {"List", "Set", "Map", "Optional", "Stream"}
)


class Java(JvmChecks):
    def constructors(self, program: Program, type: Symbol) -> list[Declaration]:
        found = super().constructors(program, type)
        canonical = program.declared(type.path, f"{type.key}.@canonical", AS_CALLEE)
        if not canonical:
            return found
        return [*canonical[0].symbol.declarations, *(each for each in found if each.node)]

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        reason = super().mismatch(program, site, function, meant)
        # An inherited overload's types are written in another file.
        is_here = function.kind in kinds.CLASSES or meant in function.declarations
        home = function.path if is_here else _home(program, site, function, meant)
        for parameter, argument in zip(meant.parameters, site.arguments or (), strict=False):
            if reason or parameter.arity or not home:
                break
            wanted, given = (
                _stated(program, home, parameter.type),
                _stated(program, site.path, argument),
            )
            if wanted and given and _cannot_convert(program, given, wanted):
                return f"does not take this type for `{parameter.name}`"
        return reason

    def may_use(self, program: Program, site: Site, used: Value, visibility: str) -> bool:
        symbol = used.symbol
        if visibility == "private":
            return jvm_checks.is_in_same_class(site, symbol)
        if package_of(program, site.path) == package_of(program, symbol.path):
            return True
        if visibility == "protected":  # An anonymous class may call its parent's constructor.
            return symbol.kind == "constructor" or is_in_heir(program, site, used)
        owner = program.owner(symbol)
        return owner is not None and owner.flagged(lombok.USED)

    def may_mean_other(self, program: Program, site: Site, used: Value) -> bool:
        if site.named is None or site.named[0] != ex.NAME:
            return False
        if used.receiver and used.receiver.mode == SELF:
            return program.declares(site.path, used.symbol.name)
        return used.symbol.kind == "method" and len(program.notes(site.path, "wildcard")) > 1

    def may_be_extended(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        return "@ExtensionMethod" in program.text(site.path)

    def may_be_imported(self, program: Program, path: str, name: str) -> bool:
        return (
            name in JvmRules.implicit_names
            or program.declares(path, name)
            or jvm_checks.has_outside_wildcard(program, path)
            or (name in ("values", "valueOf") and bool(program.notes(path, "wildcard")))
        )

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        named = site.named
        named = named[1] if named and named[0] == ex.INSTANCE else named
        if named is None or named[0] != ex.NAME:
            return super().is_undefined(program, site, name)
        if GENERATED.search(name) or name.endswith(("Error", "Exception")):
            return False
        if name.islower() and f"{name}." in program.text(site.source):  # It may be a package.
            return False
        is_stray = self.is_stray(program, site.path, named[2], name)
        return is_stray and not program.is_in_schema(name)

    def is_generated(self, program: Program, type: Symbol, name: str) -> bool:
        return name in ("annotationType", "canEqual") or self.is_open(program, type)

    def is_open(self, program: Program, type: Symbol) -> bool:
        # Lombok completes a builder that is partly written.
        outer = program.owner(type) if type.name.endswith("Builder") else None
        return bool(outer and outer.flagged(lombok.USED)) or any(
            each.flagged(lombok.OPEN) for each in own_ancestors(program, type)
        )

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        if type.kind == "enum":  # Constants with bodies answer for themselves.
            return not any(each.kind == "object" for each in program.members(type))
        return super().is_concrete(program, type)

    def overrides(self, member: Declaration, inherited: Declaration) -> bool:
        pairs = zip(member.parameters, inherited.parameters, strict=False)
        names = [
            {_type_name(each.type) for each in pair}
            for pair in pairs
            if not pair[0].arity and not pair[1].arity
        ]
        return (
            member.kind == inherited.kind == "method"
            and super().overrides(member, inherited)
            and all(len(pair) == 1 or "" in pair for pair in names)
        )


def _type_name(type: Expr) -> str:
    """Empty for a type parameter, which may stand for any type."""
    name = ex.last_name(type)
    return "" if name.startswith("<") else name


def _home(program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
    receivers = (callee.receiver.symbol for callee in program.meant(site) if callee.receiver)
    others = (
        each for type in receivers for each in program.namesakes(type, function.name, AS_CALLEE)
    )
    return next((each.path for each in others if meant in each.declarations), "")


def _stated(program: Program, path: str, expression: Expr) -> Symbol | None:
    """The type of an expression, if it is written out and so needs no inference."""
    type = ex.without_value(expression)
    if type and type[0] == ex.CALL and type[1] and type[1][0] == ex.INSTANCE:
        type = type[1]
    found = program.resolve(path, type) if type and type[0] in (ex.INSTANCE, ex.SELF) else ()
    symbol = found[0].symbol if len(found) == 1 else None
    return symbol if symbol and symbol.kind != "typevar" and symbol.key != "fn" else None


def _cannot_convert(program: Program, given: Symbol, wanted: Symbol) -> bool:
    if not wanted.outside:
        if given.kind == "external" and given.path:  # A library may be built on the project.
            return False
        ancestors = [ancestor.symbol for ancestor in program.ancestors(given)]
        return all(each.kind != "unknown" and each.key != wanted.key for each in ancestors)
    ours, theirs = (_FAMILIES.get(each.key) if each.outside else None for each in (given, wanted))
    if ours or theirs:
        return ours != theirs and wanted.key not in _ABOVE_FAMILIES
    return given.outside and given.key != wanted.key and {given.key, wanted.key} <= _UNRELATED


CHECKS = {"java": Java()}
