"""What PHP rejects when it loads a class or runs a call, as far as magic leaves that certain."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, mismatch
from graphify.languages.php import locations
from graphify.languages.php.tags import CLASS, FUNCTION
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    INSTANCE,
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

_OF_ENUMS = ("cases", "from", "tryfrom")
_GUARDED = re.compile(r"\b(?:\w+_exists|is_callable|defined|class_alias)\(")
_REBINDS = re.compile(r"Closure::bind\(|->(?:bindTo|call)\(|::macro\(")
_TOLERANT = re.compile(r"\b(?:isset|empty)\(|\?\?")
_MADE_PUBLIC = re.compile(r"\bas\s+(?:public|protected)\b")


class Php(Checks):
    fallback_members = ("__call", "__callStatic", "__get")

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        found = super().signatures(program, site, callee)
        receiver = callee.receiver
        if found is None or receiver is None or receiver.mode not in (INSTANCE, SELF, OWN_CLASS):
            return found
        # The method that runs may be an override, with more defaults or other names.
        overrides = _in_subtypes(program, receiver.symbol, callee.symbol.name)
        others = [each for override in overrides for each in override.declarations]
        fitting = [each for each in others if not self.mismatch(program, site, callee.symbol, each)]
        return None if fitting else found

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        parameters = [each._replace(name=each.name.lstrip("$")) for each in meant.parameters]
        if any(each.arity == "*" for each in parameters):
            parameters.append(Parameter("", arity="**"))  # A variadic collects unknown names too.
        shape = ex.shape(site.arguments or ())
        shape = shape._replace(keyword_spread=shape.spread)
        return mismatch(parameters, shape, extra_allowed=True)

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        member, owner = used.symbol, program.owner(used.symbol)
        visibility = member.declarations[0].visibility
        if owner is None or not visibility or site.context == "callback":
            return None
        holder = used.receiver.symbol if used.receiver else owner
        around = [each for each in program.enclosing(site) if each.kind in kinds.CLASSES]
        if used.receiver and used.receiver.mode in (SELF, OWN_CLASS, SUPER):
            around.append(holder)  # A class without a name encloses nothing.
        if any(_may_see(program, class_, owner, member) for class_ in around):
            return None
        if member.kind == "field" and any(map(_TOLERANT.search, _rows(program, site))):
            return None
        overrides = _in_subtypes(program, holder, member.name)
        if any(not each.declarations[0].visibility for each in overrides):
            return None
        is_magic = self.is_open(program, holder) or self.may_inherit_code(program, holder)
        is_rebound = _REBINDS.search(program.text(site.source))
        is_changed = owner.kind == "trait" and _MADE_PUBLIC.search(program.text(holder.path))
        if member.kind == "constructor" or (member.kind == "field" and member.name[0] != "$"):
            is_magic = False
        return Fault(member, f"is {visibility}", not (is_magic or is_rebound or is_changed))

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        """A method or a constant. Reading a property that is not there only gives a warning."""
        type = receiver.symbol
        if type.kind not in ("class", "enum") or name.startswith(("$", "__")):
            return False
        if site.context == "callback" or _GUARDED.search(program.text(site.source)):
            return False
        if type.kind == "enum" and name.lower() in _OF_ENUMS:
            return False
        if not site.is_call:  # An outside interface may have constants.
            ancestors = [each.symbol for each in program.ancestors(type)]
            if not all(each.id or each.name == "BackedEnum" for each in ancestors):
                return False
        heirs = program.subtypes(type) if receiver.mode != STATIC else []
        return not any(
            program.namesakes(each, name, AS_CALLEE if site.is_call else AS_VALUE)
            or self.may_inherit_code(program, each)
            or (site.is_call and self.is_open(program, each))
            for each in (type, *heirs)
        ) and not (type.flagged("abstract") and receiver.mode != STATIC and not heirs)

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        """A name in a namespace that Composer loads from the project itself."""
        named = site.named
        if named and named[0] == ex.INSTANCE:
            named = named[1]
        if not named or named[0] not in (CLASS, FUNCTION) or "\\" not in named[-1]:
            return False
        if program.rows(f":php:{named[0]}", named[-1].lower()):
            return False
        files = [*locations.autoloaded(program, site.path, named[-1])]
        if not files or any(program.language(file) is not None for file in files):
            return False
        return not _GUARDED.search(program.text(site.path))

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        if type.kind not in ("class", "enum") or type.flagged("abstract"):
            return False
        # `@mixin` is recorded as an interface is, and asks for nothing.
        own = (each.symbol for each in program.ancestors(type) if each.symbol.id)
        return not any("@mixin" in program.text(each.path) for each in own)

    def is_abstract(self, owner: Symbol, member: Declaration) -> bool:
        in_interface = owner.kind == "interface" and member.kind in kinds.FUNCTIONS
        return in_interface or "abstract" in member.flags

    def further_faults(self, program: Program, site: Site) -> Iterable[tuple[str, Fault]]:
        named = site.named
        if site.relation == "instantiates" and named and named[1] and named[1][0] == CLASS:
            meant = program.meant(site)
            is_spelled = all(ex.last_name(named) in row for row in _rows(program, site))
            if len(meant) == 1 and meant[0].symbol.flagged("abstract") and is_spelled:
                yield "abstract", Fault(meant[0].symbol, "is abstract")


def _may_see(program: Program, class_: Symbol, owner: Symbol, member: Symbol) -> bool:
    """Whether code in a class may use a private or protected member of `owner`."""
    ancestors = [each.symbol for each in program.ancestors(class_)]
    if class_ is owner or class_.kind == "trait" or (owner.kind == "trait" and owner in ancestors):
        return True
    if member.declarations[0].visibility == "private":
        # A namesake of its own is another member, and the one that it gets.
        return program.declares(class_.path, f"{class_.key}.{member.name}") and (
            owner in ancestors or owner in program.subtypes(class_)
        )
    shared = {*ancestors} & {each.symbol for each in program.ancestors(owner)}
    return class_ in shared or any(
        not each.id or program.declares(each.path, f"{each.key}.{member.name}") for each in shared
    )


def _in_subtypes(program: Program, type: Symbol, name: str) -> list[Symbol]:
    """What each subtype has under a name."""
    wants = (AS_CALLEE, AS_VALUE)
    heirs = program.subtypes(type)
    return [m for heir in heirs for want in wants for m in program.namesakes(heir, name, want)[:1]]


def _rows(program: Program, site: Site) -> list[str]:
    rows = program.text(site.path).split("\n")
    return [row for line in site.lines for row in rows[line - 1 : line]]


CHECKS = {"php": Php()}
