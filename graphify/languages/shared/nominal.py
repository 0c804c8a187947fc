"""The checks that Java, Kotlin and C# share: declared types, overloads and access modifiers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, mismatch
from graphify.languages.rules import receivers_around
from graphify.languages.values import AS_CALLEE, AS_VALUE, SELF, STATIC, SUPER, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Parameter

NO_PARAMETERS = Declaration("constructor")


class Nominal(Checks):
    compiled = True
    #: Common supertypes from the standard library, each with all its members.
    standard_members: ClassVar[Mapping[str, Collection[str]]] = {}

    # What a language fills in.

    def constructors(self, program: Program, type: Symbol) -> list[Declaration]:
        """All that a type has, implied ones included; none if that is not known."""
        written = program.declared(type.path, f"{type.key}.{type.name}", AS_CALLEE)
        found = [each for value in written for each in value.symbol.declarations]
        return found or ([NO_PARAMETERS] if type.kind == "class" else [])

    def may_use(self, program: Program, site: Site, used: Value, visibility: str) -> bool:
        raise NotImplementedError

    def may_mean_other(self, program: Program, site: Site, used: Value) -> bool:
        """Whether a name that does not suit a use may stand for an import or an extension."""
        return False

    def may_be_extended(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        """Whether an extension that the linker did not find may give a receiver this member."""
        return False

    def may_be_imported(self, program: Program, path: str, name: str) -> bool:
        """Whether a bare name may come from outside the types around it."""
        return True

    def is_generated(self, program: Program, type: Symbol, name: str) -> bool:
        """Whether the compiler or a generator may add a member of this name to a type."""
        return False

    def overloads(self, program: Program, type: Symbol, name: str) -> list[Symbol]:
        return program.namesakes(type, name, AS_CALLEE)

    # Calls

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol = callee.symbol
        if symbol.outside or symbol.name in program.rules(site.path).universal_members:
            return None
        if not is_same_language(program, site.path, symbol):
            return None
        if type := _constructed(program, callee):
            declarations = self.constructors(program, type)
            proven = program.is_whole(type.path) and not self.is_open(program, type)
            symbol = type
        elif symbol.kind in kinds.FUNCTIONS:
            holder = _holder(callee)
            others = self.overloads(program, holder, symbol.name) if holder else []
            declarations = [
                d for each in dict.fromkeys([symbol, *others]) for d in each.declarations
            ]
            unseen = holder and self.may_have_unseen(program, holder, symbol.name)
            proven = program.is_whole(symbol.path) and not unseen
        else:
            return None
        proven = proven and not self.may_mean_other(program, site, callee)
        return Signatures(symbol, declarations, proven) if declarations else None

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        return misfit(meant.parameters, site.arguments or ())

    # Names

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        symbol, proven = used.symbol, True
        if not is_same_language(program, site.path, symbol):
            return None
        declarations: Sequence[Declaration] = symbol.declarations
        if site.is_call and symbol.kind in kinds.FUNCTIONS:
            _, offered, proven = self.signatures(program, site, used) or (symbol, (), True)
            declarations = [d for d in offered if not self.mismatch(program, site, symbol, d)]
        words = [declaration.visibility for declaration in declarations]
        if not words or any(not w or self.may_use(program, site, used, w) for w in words):
            return None
        if self.may_mean_other(program, site, used) or _is_passed_over(program, site, used):
            return None
        word = "package-private" if words[0] == "package" else words[0]
        return Fault(symbol, f"is {word}", proven)

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        type = receiver.symbol
        if type.kind not in kinds.CLASSES or not is_same_language(program, site.path, type):
            return False
        # An inferred type may be wider than the compiler's.
        heirs = [] if _has_stated_receiver(site) else program.subtypes(type)
        return not (
            any(has_member(program, heir, name) for heir in heirs)
            or self.may_have_unseen(program, type, name)
            or self.may_be_extended(program, site, receiver, name)
        )

    def is_stray(self, program: Program, path: str, scope: str, name: str) -> bool:
        """Whether nothing that is out of sight can declare a bare name."""
        around = [found[0].symbol for found in receivers_around(program, path, scope)]
        types = [each for each in around if each.kind in kinds.CLASSES - {"namespace"}]
        return bool(types) and not (
            name in program.rules(path).universal_members
            or self.may_be_imported(program, path, name)
            or any(self.may_have_unseen(program, type, name) for type in types)
        )

    def further_faults(self, program: Program, site: Site) -> Iterable[tuple[str, Fault]]:
        named = site.named
        if site.is_call and named and named[0] == ex.NAME:
            # The linker takes a call that it cannot bind for one of an outside ancestor's.
            is_unbound = all(value.symbol.kind == "external" for value in program.meant(site))
            if is_unbound and self.is_stray(program, site.path, named[2], named[1]):
                yield "nonexistent", Fault(None, "does not exist")
        for used in program.meant(site) if site.context == "write" else ():
            is_hidden = used.symbol.flagged("private setter")
            if is_hidden and not self.may_use(program, site, used, "private"):
                yield "private", Fault(used.symbol, "has a private setter")

    # Types

    def may_have_unseen(self, program: Program, type: Symbol, name: str) -> bool:
        for each in (ancestor.symbol for ancestor in program.ancestors(type)):
            if each.outside or not each.declarations:
                if name in self.standard_members.get(each.name, (name,)):
                    return True
            elif (
                not is_same_language(program, type.path, each)
                or not program.is_whole(each.path)
                or self.is_generated(program, each, name)
            ):
                return True
        return False

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        return type.kind in ("class", "struct", "object") and not type.flagged("abstract")

    def may_inherit_code(self, program: Program, type: Symbol) -> bool:
        own = own_ancestors(program, type)
        if not all(is_same_language(program, type.path, each) for each in own):
            return True
        wanted = [m.name for each in own for m in program.members(each) if m.flagged("abstract")]
        return super().may_inherit_code(program, type) and any(
            self.may_have_unseen(program, type, name) for name in wanted
        )

    def is_abstract(self, owner: Symbol, member: Declaration) -> bool:
        return "abstract" in member.flags and member.kind not in kinds.CONTAINERS

    def overrides(self, member: Declaration, inherited: Declaration) -> bool:
        return len(member.parameters) == len(inherited.parameters)


def misfit(parameters: Sequence[Parameter], arguments: Sequence[Expr]) -> str:
    """Why arguments do not fit. A named one may stand before others, if it is in its own place."""
    given = [
        None if each and each[0] == ex.KEYWORD and _is_at(parameters, place, each[1]) else each
        for place, each in enumerate(arguments)
    ]
    as_written = mismatch(parameters, ex.shape(arguments))
    return as_written and mismatch(parameters, ex.shape(given)) and as_written


def own_ancestors(program: Program, type: Symbol) -> list[Symbol]:
    """A type and those of its ancestors that the project declares."""
    ancestors = (ancestor.symbol for ancestor in program.ancestors(type))
    return [each for each in ancestors if each.declarations and not each.outside]


def has_member(program: Program, type: Symbol, name: str) -> bool:
    return any(program.namesakes(type, name, want) for want in (AS_CALLEE, AS_VALUE))


def is_same_language(program: Program, path: str, symbol: Symbol) -> bool:
    """Another language's compiler renames and adds members, by rules that are not checked."""
    return program.rules(path) is program.rules(symbol.path)


def is_in_heir(program: Program, site: Site, used: Value) -> bool:
    """Whether a use stands in the type that declares a member, or in one that derives from it."""
    if used.receiver and used.receiver.mode in (SELF, SUPER):
        return True
    owner = used.symbol.declarations[0].owner
    types = [each for each in program.enclosing(site) if each.kind in kinds.CLASSES]
    return any(each.key == owner for type in types for each in own_ancestors(program, type))


def by_type(table: str) -> dict[str, frozenset[str]]:
    """Read entries of the form `Type|Type: member member;`."""
    entries = (entry.split(":") for entry in table.split(";") if entry.strip())
    return {
        type.strip(): frozenset(members.split())
        for types, members in entries
        for type in types.split("|")
    }


def _is_at(parameters: Sequence[Parameter], place: int, name: str) -> bool:
    return place < len(parameters) and parameters[place].name == name


def _holder(member: Value) -> Symbol | None:
    type = member.receiver.symbol if member.receiver else None
    return None if type is None or type.kind in ("file", "package") else type


def _constructed(program: Program, callee: Value) -> Symbol | None:
    """The type whose constructor runs, for `new`, `this(...)` and `super(...)`."""
    symbol = callee.symbol
    if symbol.kind == "constructor":
        return program.owner(symbol)
    if symbol.kind not in kinds.CLASSES:
        return None
    if callee.mode != SUPER:
        return symbol if callee.mode == STATIC else None
    bases = (base for each in symbol.declarations for _, base in each.bases)
    parents = (value.symbol for base in bases for value in program.resolve(symbol.path, base))
    parent = next((each for each in parents if each.kind == "class" and not each.outside), None)
    return parent if parent and is_same_language(program, symbol.path, parent) else None


def _has_stated_receiver(site: Site) -> bool:
    named = site.named
    receiver = named[1] if named and named[0] == ex.MEMBER else None
    return receiver is not None and receiver[0] in (ex.NAME, ex.INSTANCE, ex.SELF, ex.SUPER)


def _is_passed_over(program: Program, site: Site, used: Value) -> bool:
    """A bare name skips what a parent hides, and may then mean the member of an outer type."""
    if not used.receiver or used.receiver.mode != SELF or (site.named or ("",))[0] == ex.MEMBER:
        return False
    outer = receivers_around(program, site.path, used.receiver.symbol.key.rpartition(".")[0])
    return any(
        program.member(site.path, each, used.symbol.name, want)
        for each in outer
        for want in (AS_CALLEE, AS_VALUE)
        if each[0].symbol.kind != "namespace"
    )
