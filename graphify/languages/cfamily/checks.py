"""What a C or C++ compiler or linker rejects, as far as that is certain with no preprocessor."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.cfamily import includes, lookup, tags, unexpanded
from graphify.languages.checks import Checks, Fault, Program, Signatures, Site
from graphify.languages.values import AS_CALLEE, AS_TYPE, STATIC, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration
from graphify.model.text import count

_RECORDS = ("class", "struct")


class CFamily(Checks):
    compiled = True
    abstract_when_instantiated = True

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol = callee.symbol
        if symbol.outside or any(_may_be_several(program, site, a) for a in site.arguments or ()):
            return None
        if symbol.kind in _RECORDS and callee.mode == STATIC:
            found = program.constructor(callee)
            return _constructors(program, site, found[0].symbol) if found else None
        if symbol.kind == "constructor":
            return _constructors(program, site, symbol)
        if symbol.kind == "method":
            return _methods(program, callee)
        if symbol.kind not in kinds.FUNCTIONS:
            return None
        return Signatures(_placed(program, symbol), _functions(program, site, symbol))

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        if meant.kind == "macro":
            if not site.arguments and len(meant.parameters) == 1:
                return ""  # `F()` passes one empty argument.
            if any(parameter.arity for parameter in meant.parameters):
                return ""
        if tags.EMPTY_LIST in meant.flags and not _is_cpp(program, site.path):
            if tags.PROTOTYPE not in meant.flags:
                return ""
            bodies = _bodies(program, function)
            reasons = [self.mismatch(program, site, function, body) for body in bodies]
            return reasons[0] if reasons and all(reasons) else ""
        reason = super().mismatch(program, site, function, meant)
        return reason or _defined_otherwise(program, function, meant)

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        symbol, owner = used.symbol, program.owner(used.symbol)
        given = site.arguments
        meant = [d for d in symbol.declarations if given is None or d.takes(len(given))]
        levels = {each.visibility for each in meant or symbol.declarations}
        around = program.enclosing(site)
        if symbol.kind == "constructor" and given and len(given) == 1:
            levels |= {""} if _may_be_copied(program, site, given[0]) else set()
        if owner is None or "" in levels or not around:
            return None
        receiver = used.receiver.symbol if used.receiver else owner
        classes = _classes_around(program, site.path, around[0].key)
        if owner in classes or _is_reexposed(program, receiver, symbol.name):
            return None
        granting = [owner]
        if "protected" in levels:
            granting = [each.symbol for each in program.ancestors(receiver)]
            for each in classes:
                above = [ancestor.symbol for ancestor in program.ancestors(each)]
                if owner in above or not unexpanded.has_known_bases(program, each):
                    return None
        names = around[0].key.split(".")
        if any(each.flagged(tags.FRIEND + name) for each in granting for name in names):
            return None
        proven = not unexpanded.has_macros(program, receiver)
        return Fault(_placed(program, symbol), f"is {max(levels)}", proven)

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        symbol = receiver.symbol
        if symbol.kind not in (*_RECORDS, "enum") or name.startswith(("~", "operator")):
            return False
        is_macro = any(each.kind == "macro" for each in _visible(program, site.path, name))
        return not is_macro and unexpanded.type_lacks(program, symbol, name)

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        named, path = site.named, site.path
        if named and named[0] == tags.QUALIFIED:
            owners = program.evaluate(path, named[2], AS_TYPE)
            if len(owners) != 1 or owners[0].symbol.outside:
                return False
            if owners[0].symbol.kind != "package":
                return self.lacks_member(program, site, owners[0], name)
        elif not named or named[0] != ex.NAME:
            return False
        # A header may count on what was included before it, and a macro on where it is used.
        if site.arguments is None or lookup.is_header(path):
            return False
        around = program.enclosing(site)
        classes = _classes_around(program, path, around[0].key) if around else []
        return (
            bool(around)
            and not any(self.may_have_unseen(program, each, name) for each in classes)
            and unexpanded.unit_lacks(program, path, name)
            and unexpanded.is_named_like_project(program, path, name)
        )

    def is_open(self, program: Program, type: Symbol) -> bool:
        return unexpanded.has_macros(program, type)

    def may_survive(self, program: Program, type: Symbol, name: str, *, renamed: bool) -> str:
        return f"a macro in `{type.name}` may declare it" if self.is_open(program, type) else ""

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        return type.kind in _RECORDS

    def may_have_unseen(self, program: Program, type: Symbol, name: str) -> bool:
        return not unexpanded.has_known_bases(program, type) or self.is_open(program, type)

    def overrides(self, member: Declaration, inherited: Declaration) -> bool:
        return "virtual" in inherited.flags and len(member.parameters) == len(inherited.parameters)

    def further_faults(self, program: Program, site: Site) -> Iterator[tuple[str, Fault]]:
        """A prototype's only definition is `static`, in a file that the caller does not include."""
        meant = [value.symbol for value in program.meant(site)]
        if not meant or any(s.kind != "function" or _bodies(program, s) for s in meant):
            return
        key = meant[0].key
        for path in program.rows(lookup.NAMES, key):
            for found in program.declared(path, key, AS_CALLEE):
                if found.symbol.id and path not in program.included(site.path):
                    yield "private", Fault(found.symbol, "is local to its file")


def _is_cpp(program: Program, path: str) -> bool:
    return bool(program.notes(path, "cpp"))


def _visible(program: Program, path: str, key: str) -> list[Symbol]:
    """What a file and those that it includes declare under a full name."""
    files = includes.among(program, path, program.rows(lookup.NAMES, key))
    return [found.symbol for file in files for found in program.declared(file, key, AS_CALLEE)]


def _functions(program: Program, site: Site, function: Symbol) -> list[Declaration]:
    """Every prototype and overload in sight, those in the arguments' namespaces too."""
    keys = {function.key, function.name}
    for argument in site.arguments or ():
        for value in program.resolve(site.path, argument):
            parts = value.symbol.key.split(".")
            keys |= {".".join([*parts[:size], function.name]) for size in range(len(parts))}
    others = [each for key in sorted(keys) for each in _visible(program, site.path, key)]
    symbols = [each for each in (function, *others) if each.kind in kinds.FUNCTIONS]
    return [declaration for each in dict.fromkeys(symbols) for declaration in each.declarations]


def _methods(program: Program, callee: Value) -> Signatures | None:
    """A class's methods hide its ancestors' namesakes, unless `using` brings those back."""
    method = callee.symbol
    owner = program.owner(method)
    if owner is None or _is_reexposed(program, owner, method.name):
        return None
    proven = not unexpanded.has_macros(program, owner)
    return Signatures(_placed(program, method), method.declarations, proven)


def _constructors(program: Program, site: Site, constructor: Symbol) -> Signatures | None:
    owner, given = program.owner(constructor), site.arguments or ()
    if owner is None:
        return None
    types = {ex.last_name(p.type) for d in constructor.declarations for p in d.parameters}
    inherits = re.search(r"\busing\s+[^=;]*::\w+\s*;", program.text(owner.id))
    if inherits or "initializer_list" in types:
        return None
    if len(given) == 1 and _may_be_copied(program, site, given[0]):
        return None
    proven = not unexpanded.has_macros(program, owner) and len(owner.declarations) == 1
    return Signatures(_placed(program, constructor), constructor.declarations, proven)


def _may_be_copied(program: Program, site: Site, argument: Expr) -> bool:
    """Whether an argument may be an object for the implicit copy constructor."""
    values = program.resolve(site.path, argument)
    return not values or not all(v.symbol.outside and v.symbol.declarations for v in values)


def _may_be_several(program: Program, site: Site, argument: Expr) -> bool:
    """Whether an argument is a macro that may expand to more than one, or to none."""
    named = argument[1] if argument and argument[0] == ex.CALL else argument
    if not named or named[0] not in (ex.NAME, ex.DECLARED):
        return False
    found = program.evaluate(site.path, named, AS_CALLEE)
    if not found:
        return ex.last_name(named).isupper()
    texts = (program.text(value.symbol.id) for value in found if value.symbol.kind == "macro")
    return any("," in text or "__VA_ARGS__" in text for text in texts)


def _definitions(program: Program, function: Symbol) -> list[Symbol]:
    owners = lookup.scope(program, function.path, function.declarations[0].owner)
    others = lookup.defined(program, owners, function.key, AS_CALLEE)
    return [each for each in (function, *(value.symbol for value in others)) if each.id]


def _placed(program: Program, symbol: Symbol) -> Symbol:
    """A prototype has no node, so a finding names its definition."""
    return symbol if symbol.id else next(iter(_definitions(program, symbol)), symbol)


def _bodies(program: Program, function: Symbol) -> list[Declaration]:
    return [d for each in _definitions(program, function) for d in each.declarations if d.node]


def _defined_otherwise(program: Program, function: Symbol, prototype: Declaration) -> str:
    """Why a prototype's definition, which no other prototype declares, does not agree with it."""
    if tags.PROTOTYPE not in prototype.flags:
        return ""
    sizes = {len(body.parameters) for body in _bodies(program, function)}
    if len(sizes) != 1 or len(prototype.parameters) in sizes:
        return ""
    for each in _definitions(program, function):
        in_class = any(d.node and tags.APART not in d.flags for d in each.declarations)
        if lookup.is_header(each.path) or (each.kind != "function" and in_class):
            return ""  # An inline definition is an overload of its own.
    path, key = function.path, function.key
    owners = lookup.scope(program, path, function.declarations[0].owner)
    declared = _visible(program, path, key) + [
        each
        for owner in owners
        if owner.symbol.kind in _RECORDS
        for each in program.namesakes(owner.symbol, function.name, AS_CALLEE)
    ]
    prototypes = [d for each in declared for d in each.declarations if tags.PROTOTYPE in d.flags]
    # A file that does not include the prototype may define an unrelated namesake.
    if prototype not in prototypes or any(len(d.parameters) in sizes for d in prototypes):
        return ""
    size = count(sizes.pop(), "parameter")
    return f"is defined with {size}, and declared with {len(prototype.parameters)}"


def _classes_around(program: Program, path: str, key: str) -> list[Symbol]:
    """The classes that a declaration is a member of, wherever it is defined."""
    parts = key.split(".")
    keys = [".".join(parts[:size]) for size in range(1, len(parts) + 1)]
    scopes = [value.symbol for each in keys for value in lookup.scope(program, path, each)]
    return [each for each in scopes if each.kind in _RECORDS]


def _is_reexposed(program: Program, type: Symbol, name: str) -> bool:
    using = re.compile(rf"\busing\s+[^=;]*::{re.escape(name)}\s*;")
    own = [each.symbol.id for each in program.ancestors(type) if each.symbol.id]
    return any(using.search(program.text(id)) for id in own)


CHECKS = dict.fromkeys(("c", "cpp", "cuda", "header"), CFamily())
