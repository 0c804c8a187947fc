"""What TypeScript's compiler rejects, and what fails in plain JavaScript whenever it runs."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, mismatch
from graphify.languages.javascript import absence
from graphify.languages.javascript.state import FROM, LOOSE_BASE, OPTIONAL, RETYPED
from graphify.languages.javascript.strictness import is_enforced, is_typed
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    OWN_CLASS,
    SELF,
    STATIC,
    SUPER,
    Symbol,
    Value,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Declaration, Parameter

_THIS_PARAMETER = re.compile(r"\(\s*this\s*:")


class JavaScript(Checks):
    """A component's script may be in either language, so most rules ask which a file is in."""

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol = callee.symbol
        if site.context != "call" and site.relation != "instantiates":
            return None
        if not is_typed(program, symbol.path) or not is_enforced(program, site):
            return None
        if callee.mode == SUPER:
            parent = _parent(program, symbol)
            return _constructor(program, parent) if parent else None
        if symbol.kind == "class" and callee.mode in (STATIC, OWN_CLASS):
            return _constructor(program, symbol)
        if symbol.kind not in kinds.FUNCTIONS or _is_retyped(program, symbol):
            return None
        return Signatures(symbol, _visible(symbol))

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        if not is_typed(program, site.path):
            return ""
        parameters = [_as_called(meant, parameter) for parameter in meant.parameters]
        return mismatch(parameters, ex.shape(site.arguments or ()))

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        member, owner = used.symbol, program.owner(used.symbol)
        # Assignments declare a field again, without its modifiers.
        declarations = member.declarations[: 1 if member.kind == "field" else None]
        if owner is None or not all(each.visibility for each in declarations):
            return None
        if not is_enforced(program, site):
            return None
        around = program.enclosing(site)
        if used.receiver and used.receiver.mode in (SELF, OWN_CLASS, SUPER):
            around.append(used.receiver.symbol)  # A class without a name encloses nothing.
        visibility = declarations[0].visibility
        if visibility == "protected":
            if _THIS_PARAMETER.search(program.text(site.source)):
                return None
            around = [each.symbol for inner in around for each in program.ancestors(inner)]
        return None if owner in around else Fault(member, f"is {visibility}")

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        return absence.lacks_member(program, site, receiver, name)

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        return absence.is_undefined(program, site, name)

    def is_open(self, program: Program, type: Symbol) -> bool:
        return absence.is_open(program, type)

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        if [each.kind for each in type.declarations] != ["class"] or type.flagged("abstract"):
            return False
        return is_typed(program, type.path) and not any(
            _has_loose_base(program, each.symbol) for each in program.ancestors(type)
        )

    def may_have_unseen(self, program: Program, type: Symbol, name: str) -> bool:
        outside = [each.symbol for each in program.ancestors(type) if not each.symbol.id]
        return name in absence.OF_OBJECTS or any(absence.may_have(each, name) for each in outside)

    def may_inherit_code(self, program: Program, type: Symbol) -> bool:
        """An outside class may serve an interface, but not an abstract class that extends it."""
        ancestors = [each.symbol for each in program.ancestors(type)]
        if any(
            relation == "mixes_in" for each in ancestors for relation, _ in _written_bases(each)
        ):
            return True
        classes = [each for each in ancestors if each.kind == "class" and each.id]
        wanted = {
            member.name
            for each in ancestors
            if each.kind == "interface" and each.id
            for member in program.members(each)
            if self.is_abstract(each, member.declarations[0])
        }
        wanted -= {member.name for each in classes for member in program.members(each)}
        return super().may_inherit_code(program, type) and any(
            self.may_have_unseen(program, type, name) for name in wanted
        )

    def is_abstract(self, owner: Symbol, member: Declaration) -> bool:
        name = member.node.rpartition(".")[2]
        if OPTIONAL in member.flags or not name.isidentifier() or name in absence.OF_OBJECTS:
            return False
        return "abstract" in member.flags or all(d.kind == "interface" for d in owner.declarations)

    def further_faults(self, program: Program, site: Site) -> Iterable[tuple[str, Fault]]:
        named = site.named
        if named and named[0] == FROM and named[1] == "default":
            if module := absence.module_without(program, site, "default"):
                yield "nonexistent", Fault(module, "has no default export")
        elif site.relation == "instantiates" and len(meant := program.meant(site)) == 1:
            class_ = meant[0].symbol
            is_named = ex.last_name(named) == class_.name
            if class_.flagged("abstract") and is_named and is_enforced(program, site):
                yield "abstract", Fault(class_, "is abstract")
        elif named and named[0] == ex.MEMBER:
            # A test may have ruled that alternative out, which the graph does not follow.
            for type in absence.alternatives_without(program, site, named[1], named[2]):
                yield "nonexistent", Fault(type, f"has no `{named[2]}`", proven=False)


class TypeScript(JavaScript):
    compiled = True


def _visible(function: Symbol) -> list[Declaration]:
    """Overloads hide the signature of their implementation."""
    overloads = [each for each in function.declarations if "overload" in each.flags]
    return overloads or list(function.declarations)


def _as_called(function: Declaration, parameter: Parameter) -> Parameter:
    """A pattern has no name, and a class's type parameter may stand for `void`."""
    name = parameter.type[1] if parameter.type and parameter.type[0] == ex.INSTANCE else None
    is_variable = name and name[0] == ex.DECLARED and name[1].endswith(">")
    if is_variable and name not in function.type_parameters and function.kind == "method":
        parameter = parameter._replace(arity=parameter.arity or "?")
    return parameter._replace(name="") if parameter.name.startswith("#") else parameter


def _is_retyped(program: Program, function: Symbol) -> bool:
    """Whether callers may see another signature than the one that the function is written with."""
    symbol: Symbol | None = function
    while symbol and not symbol.flagged(RETYPED):
        if symbol.kind == "object" and not symbol.id:
            return True  # Its surroundings give it a type.
        symbol = program.owner(symbol)
    return symbol is not None


def _parent(program: Program, class_: Symbol) -> Symbol | None:
    """The class of the project that one extends, if it has no mixin."""
    bases = [base for base in _written_bases(class_) if base[0] != "implements"]
    found = program.resolve(class_.path, bases[0][1]) if len(bases) == 1 else ()
    if len(found) != 1 or bases[0][0] != "inherits":
        return None
    parent = found[0].symbol
    return parent if parent.kind == "class" and is_typed(program, parent.path) else None


def _constructor(program: Program, class_: Symbol) -> Signatures | None:
    current: Symbol | None = class_
    for _ in program.ancestors(class_):  # This many steps at most, should the bases form a loop.
        if current is None:
            break
        for own in program.declared(current.path, f"{current.key}.constructor", AS_CALLEE):
            return Signatures(own.symbol, _visible(own.symbol))
        if all(relation == "implements" for relation, _ in _written_bases(current)):
            return Signatures(class_, [Declaration("constructor")])
        current = _parent(program, current)
    return None


def _written_bases(type: Symbol) -> list[tuple[str, ex.Expr]]:
    return [base for each in type.declarations for base in each.bases]


def _has_loose_base(program: Program, type: Symbol) -> bool:
    """Whether a type may ask for only some of a base's members. An alias may hide `Partial`."""
    names = [base[1] for _, base in _written_bases(type) if base and base[0] == ex.INSTANCE]
    return type.flagged(LOOSE_BASE) or any(
        found.symbol.kind == "type"
        for name in names
        for found in program.evaluate(type.path, name, AS_TYPE)
    )


CHECKS = {
    **dict.fromkeys(("javascript", "vue", "svelte", "astro"), JavaScript()),
    **dict.fromkeys(("typescript", "tsx"), TypeScript()),
}
