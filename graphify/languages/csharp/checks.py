"""What the C# compiler rejects."""

from __future__ import annotations

from collections import Counter

from graphify.languages.checks import Fault, Program, Signatures, Site
from graphify.languages.csharp import names, projects
from graphify.languages.csharp.extensions import EXTENSIONS
from graphify.languages.csharp.tags import CONSTRUCTOR, Using
from graphify.languages.shared.nominal import (
    NO_PARAMETERS,
    Nominal,
    by_type,
    is_in_heir,
    own_ancestors,
)
from graphify.languages.values import AS_CALLEE, AS_TYPE, STATIC, Symbol, Value
from graphify.model import expressions as ex
from graphify.model.facts import Declaration, Parameter

_SUPERTYPES = """
    object|IEquatable: ; IDisposable: Dispose; IAsyncDisposable: DisposeAsync ConfigureAwait;
    IComparable: CompareTo; ICloneable: Clone;
"""
_OF_RECORDS = ("Deconstruct", "PrintMembers", "EqualityContract")
_OF_VALUES = ("Value", "GetValueOrDefault", "CompareTo", "GetTypeCode", "TryFormat")
#: The platform's namespaces have no extension methods for all types alike.
_PLATFORM = ("System", "Microsoft")


class CSharp(Nominal):
    standard_members = by_type(_SUPERTYPES)

    def constructors(self, program: Program, type: Symbol) -> list[Declaration]:
        written = [
            declaration
            for constructor in _in_parts(program, type, CONSTRUCTOR)
            for declaration in constructor.declarations
            if "static" not in declaration.flags
        ]
        if type.kind == "struct" or (type.kind == "class" and not written):
            written.append(NO_PARAMETERS)
        return written

    def overloads(self, program: Program, type: Symbol, name: str) -> list[Symbol]:
        ancestors = own_ancestors(program, type)
        return [found for each in ancestors for found in _in_parts(program, each, name)]

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        found = super().signatures(program, site, callee)
        if found is None or _copies_record(program, site, found.function):
            return None
        if "#else" in program.text(found.function.path):  # It may have a second header.
            found = found._replace(proven=False)
        receiver, owner = callee.receiver, callee.symbol.declarations[0].owner
        if receiver and receiver.symbol.key != owner:
            return found
        # Called on its own class, an extension method takes its receiver as an argument.
        declarations = [
            each._replace(parameters=(Parameter(""), *each.parameters)) if each.bases else each
            for each in found.declarations
        ]
        return found._replace(declarations=declarations)

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        fault = super().denied(program, site, used)
        # An assembly may name others that see its internals.
        return fault._replace(proven=False) if fault and "internal" in fault.detail else fault

    def may_use(self, program: Program, site: Site, used: Value, visibility: str) -> bool:
        symbol = used.symbol
        if visibility == "internal":
            return len({projects.project_of(program, p) for p in (site.path, symbol.path)}) == 1
        if visibility == "protected":
            return is_in_heir(program, site, used)
        return symbol.declarations[0].owner in (each.key for each in program.enclosing(site))

    def may_mean_other(self, program: Program, site: Site, used: Value) -> bool:
        symbol, named = used.symbol, site.named
        if named and named[0] == ex.NAME and used.receiver:
            is_type = names.lookup(program, site.path, named[2], named[1], AS_TYPE)
            is_inherited = used.receiver.symbol.key != symbol.declarations[0].owner
            return is_inherited and bool(is_type or self.may_be_imported(program, site.path, ""))
        return any(
            row != (symbol.path, symbol.key) for row in program.rows(EXTENSIONS, symbol.name)
        )

    def may_be_extended(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        if program.rows(EXTENSIONS, name):
            return True
        if receiver.mode == STATIC:
            return False
        return (receiver.symbol.kind in ("struct", "enum") and name in _OF_VALUES) or any(
            using.target.partition(".")[0] not in _PLATFORM
            and not names.target(program, site.path, using.scope, using.target)
            for using in _usings(program, site.path)
        )

    def may_be_imported(self, program: Program, path: str, name: str) -> bool:
        return any(using.form == "static" for using in _usings(program, path))

    def is_generated(self, program: Program, type: Symbol, name: str) -> bool:
        return (type.flagged("record") and name in _OF_RECORDS) or self.is_open(program, type)

    def is_open(self, program: Program, type: Symbol) -> bool:
        return any(_has_generated_part(program, each) for each in own_ancestors(program, type))

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        parts = names.parts(program, type)
        is_abstract = any(part.flagged("abstract") for part in parts)
        return not is_abstract and super().is_concrete(program, type)

    def may_inherit_code(self, program: Program, type: Symbol) -> bool:
        # Of overloads that lie in several parts, a lookup finds those of one.
        parts = (
            part for each in own_ancestors(program, type) for part in names.parts(program, each)
        )
        keys = Counter(member.key for part in parts for member in program.members(part))
        return max(keys.values(), default=0) > 1 or super().may_inherit_code(program, type)


def _in_parts(program: Program, type: Symbol, name: str) -> list[Symbol]:
    parts = names.parts(program, type)
    return [v.symbol for p in parts for v in program.declared(p.path, f"{p.key}.{name}", AS_CALLEE)]


def _has_generated_part(program: Program, type: Symbol) -> bool:
    """A generator adds to a type that has no other part, or whose attributes may ask it to."""
    if not type.flagged("partial"):
        return False
    parts = names.parts(program, type)
    symbols = (each for part in parts for each in (part, *program.members(part)))
    return len(parts) == 1 or any(d.decorators for each in symbols for d in each.declarations)


def _copies_record(program: Program, site: Site, type: Symbol) -> bool:
    arguments = site.arguments or ()
    given = program.resolve(site.path, arguments[0]) if len(arguments) == 1 else ()
    is_own = any(type in own_ancestors(program, value.symbol) for value in given)
    return is_own and type.flagged("record")


def _usings(program: Program, path: str) -> list[Using]:
    written = (Using(*using) for using in program.notes(path, "using"))
    return [*written, *projects.global_usings(program, path)]


CHECKS = {"csharp": CSharp()}
