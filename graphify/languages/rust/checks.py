"""What Rust's compiler rejects, as far as macros and outside traits leave that certain."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, is_closed
from graphify.languages.rust import crates, impls, privacy, tags
from graphify.languages.rust.impls import is_conditional, is_plain
from graphify.languages.rust.names import BLANKET_METHODS, MACROS, PRELUDE
from graphify.languages.values import AS_TYPE, AS_VALUE, Symbol, Value
from graphify.model import expressions as ex
from graphify.model.facts import BY_KEYWORD, Declaration, Parameter

_MACRO = re.compile(r"\b(\w+)! ?[(\[{]")
#: Standard macros that declare items.
_DECLARING = frozenset({"include", "thread_local"})
_GLOB = re.compile(r"\buse\b[^;]*\*")
_USE = re.compile(r"\buse\s+(?:::)?(\w+)")


class Rust(Checks):
    compiled = True
    checks_overrides = False  # An `impl` is checked as a whole.
    built_ins = PRELUDE | MACROS

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol, named = callee.symbol, site.named
        if symbol.outside or named is None:
            return None
        if symbol.kind in ("struct", "enum"):
            return _constructor(program, site, symbol)
        if symbol.kind not in ("function", "method"):
            return None
        declarations, is_method_call = symbol.declarations, named[0] == ex.MEMBER
        if is_method_call and not symbol.flagged(tags.RECEIVER):
            return None
        if symbol.flagged(tags.RECEIVER) and not is_method_call:
            first = Parameter("self")
            declarations = tuple(
                d._replace(parameters=(first, *d.parameters)) for d in declarations
            )
        conditional = "#[cfg" in program.text(symbol.id).partition("{")[0]
        return Signatures(symbol, declarations, is_plain(symbol) and not conditional)

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        if site.named and site.named[0] == tags.ATTACHED:
            return None
        return privacy.denied(program, site.path, used)

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        type = receiver.symbol
        if type.kind not in ("struct", "enum") or program.declares(type.path, f"{type.key}.{name}"):
            return False
        if program.namesakes(type, "@deref", AS_VALUE):
            return False
        if not site.is_call:
            return type.kind == "struct" and is_plain(type, derives=False)
        return _lacks_function(program, site, type, name)

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        named = site.named[1] if site.named and site.named[0] == ex.INSTANCE else site.named
        if named is None or site.context == "macro" or _is_in_macro(program, site):
            return False
        if named[0] == tags.CHILD:
            text = program.text(site.path)
            return "cfg_attr" not in text and "!" not in text.split("\n")[site.lines[0] - 1]
        if named[0] == ex.NAME:
            # A lower-case name may be a crate, or a local that a macro binds.
            is_item = site.is_call or name[:1].isupper()
            return is_item and _is_complete(program, site.path)
        prefixes = program.evaluate(site.path, named[2], AS_TYPE) if named[0] == tags.PATH else ()
        if len(prefixes) != 1 or prefixes[0].symbol.outside:
            return False
        holder = prefixes[0].symbol
        if holder.kind in ("file", "module"):
            return _is_complete(program, holder.path) and not _is_declared(program, holder, name)
        return holder.kind in ("struct", "enum") and _lacks_function(program, site, holder, name)

    def is_open(self, program: Program, type: Symbol) -> bool:
        return not is_plain(type, derives=False)

    def implicated(
        self, program: Program, path: str, key: str, changed: Declaration, *, is_new: bool
    ) -> Iterable[Symbol]:
        if key.startswith(tags.PUBLIC):
            return () if is_new else privacy.reached(program, path, key)
        return [value.symbol for value in impls.trait_of(program, path, changed.owner)]

    def further_faults(self, program: Program, site: Site) -> Iterator[tuple[str, Fault]]:
        if site.target and site.target[0] == tags.ATTACHED:
            yield from impls.faults(program, site) if site.relation == "implements" else ()
        elif fault := privacy.hidden_segment(program, site.path, site.named):
            yield "private", fault


def _constructor(program: Program, site: Site, type: Symbol) -> Signatures | None:
    """A struct or a variant takes all its fields."""
    is_literal = site.relation == "instantiates"
    prefix = f"@{ex.last_name(site.named)}_" if type.kind == "enum" else ""
    fields = {
        each.name.removeprefix(prefix): each
        for each in program.members(type)
        if each.kind == "field" and each.name.startswith(prefix)
    }
    if not fields or any(name.isdecimal() == is_literal for name in fields):
        return None
    if not prefix and not {*ex.shape(site.arguments or ()).keywords} <= fields.keys():
        return None  # Each key is checked as a use of its own.
    passed = BY_KEYWORD if is_literal else ""
    parameters = [
        Parameter(name if is_literal else "", None, "?" if is_conditional(each) else "", passed)
        for name, each in fields.items()
    ]
    declaration = Declaration("constructor", parameters=tuple(parameters))
    return Signatures(type, [declaration], is_plain(type, derives=False))


def _lacks_function(program: Program, site: Site, type: Symbol, name: str) -> bool:
    """Whether no `impl`, derive, macro or imported trait can give a type an item of this name."""
    if name in BLANKET_METHODS or program.is_in_schema(name):
        return False
    if type.kind == "enum" and re.fullmatch(r"[A-Z]+[a-z]\w*", name):
        return not program.declares(type.path, f"{type.key}.{name}") and is_plain(
            type, derives=False
        )
    imported = {*_USE.findall(program.text(site.path))} - crates.STANDARD_CRATES
    roots = (crates.crate(program, site.path, root) for root in imported)
    return (
        is_plain(type)
        and is_closed(program, type)
        and not any(found and found[0].symbol.outside for found in roots)
        and not any(_has_own_macro(program.text(path)) for path in (type.path, site.path))
    )


def _is_complete(program: Program, path: str) -> bool:
    """Whether a file's modules have no items but those that are written in it."""
    text = program.text(path)
    return program.is_whole(path) and not _has_own_macro(text) and not _may_derive_items(text)


def _may_derive_items(text: str) -> bool:
    """A glob brings unseen names, and an attribute may declare some, such as `OrderBuilder`."""
    globs = (glob for glob in _GLOB.findall(text) if not glob.endswith("super::*"))
    return any(globs) or impls.has_generating_attribute(text)


def _is_declared(program: Program, module: Symbol, name: str) -> bool:
    """An import that leads out of sight is still a name."""
    owners = (module.key, tags.key_of(tags.MODS, module.key), "#extern")
    return any(program.declares(module.path, tags.key_of(owner, name)) for owner in owners)


def _has_own_macro(text: str) -> bool:
    return any(name not in MACROS or name in _DECLARING for name in _MACRO.findall(text))


def _is_in_macro(program: Program, site: Site) -> bool:
    """What looks like code among a macro's arguments may be a language of its own."""
    return site.relation not in ("imports", "re_exports") and _has_own_macro(
        program.text(site.source)
    )


CHECKS = {"rust": Rust()}
