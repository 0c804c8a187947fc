"""What Ruby rejects at run time, as far as its metaprogramming leaves that certain."""

from __future__ import annotations

import re

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, mismatch
from graphify.languages.ruby import ancestry, keys
from graphify.languages.ruby.ancestry import Ancestor, Chain
from graphify.languages.ruby.names import (
    ADDED_TO_OBJECT,
    MODULE_METHODS,
    OBJECT_METHODS,
    OFTEN_INHERITED,
)
from graphify.languages.values import OWN_CLASS, SELF, STATIC, Symbol, Value
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, Declaration

_MAKES_METHODS = re.compile(
    r"\bdef (?:self\.)?method_missing\b|\b(?:class|module|instance)_(?:eval|exec)\b"
    r"|\b(?:define_(?:singleton_)?method|alias_method|attr_\w+)\b[( ]*+(?!:\w|['\"]\w+['\"])"
    r"|\.(?:extend|include|prepend)\b(?!\?)|\bsend\(? ?:(?:extend|include|prepend)\b"
)
_BLOCK = re.compile(r"\bdo\b|[\w)] ?\{")
_GUARDED = re.compile(r"\b(?:NoMethodError|NameError|LoadError|ArgumentError|defined\?)")


class Ruby(Checks):
    checks_overrides = False
    built_ins = OBJECT_METHODS

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol = callee.symbol
        if symbol.kind == "class" and ex.last_name(site.named) == "new":
            chain = _chain(program, symbol, False)
            found = ancestry.find(program, site.path, chain, keys.method("initialize"))
            if len(found) != 1 or not all(each.key for each in _until(chain, found[0].symbol)):
                return None
            symbol = found[0].symbol
        if symbol.kind not in kinds.FUNCTIONS or symbol.outside or symbol.flagged(keys.GENERATED):
            return None
        if _GUARDED.search(program.text(site.source)):
            return None
        return Signatures(symbol, symbol.declarations, not _is_overridden(program, site, callee))

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        arguments = site.arguments or ()
        shape = ex.shape(arguments)
        # Required parameters are filled first, wherever they stand.
        parameters = sorted(meant.parameters, key=lambda each: bool(each.arity))
        readings = [shape]
        if any(each.passed == BY_KEYWORD or each.arity == "**" for each in parameters):
            if shape.positional and not shape.keywords and _may_be_hash(arguments[-1]):
                # Before Ruby 3, a last hash gives keywords.
                readings.append(ex.Shape(shape.positional - 1, (), shape.spread, True))
        elif shape.keywords or shape.keyword_spread:
            readings = [ex.Shape(shape.positional + 1, spread=shape.spread)]  # They make one hash.
            readings += [] if shape.keywords else [shape]
        reasons = [mismatch(parameters, each) for each in readings]
        return reasons[0] if all(reasons) else ""

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        named, method = site.named, used.symbol
        if not site.is_call or not named or named[0] != ex.MEMBER or method.kind != "method":
            return None
        if _is_guarded(program, site, named[2]):  # As with `send(:name)`.
            return None
        visibility = method.declarations[-1].visibility
        if visibility == "protected" and _is_related(program, site, method):
            return None
        around = program.text(site.path) + _text(program, used.receiver)
        if re.search(rf"\bpublic\b.*:{re.escape(named[2])}", around):
            return None
        return Fault(method, f"is {visibility}") if visibility else None

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        type, on_class = receiver.symbol, receiver.mode in (STATIC, OWN_CLASS)
        if not site.is_call or not (type.kind == "class" or (type.kind == "module" and on_class)):
            return False
        if name in OBJECT_METHODS | MODULE_METHODS | ADDED_TO_OBJECT or not name[:1].islower():
            return False
        # A gem may declare the same module.
        if _is_guarded(program, site, name) or (type.kind == "module" and "." not in type.key):
            return False
        heirs = program.subtypes(type) if receiver.mode in (SELF, OWN_CLASS) else []
        return all(self._lacks(program, each, on_class, name) for each in (type, *heirs))

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        named = site.named
        if named and named[0] == ex.MODULE:
            is_built = re.search(r"_ext\b|native|\.(?:so|bundle)$|\blocal|version", name)
            guarded = _GUARDED.search(program.text(site.source))
            return name.startswith("./") and not is_built and not guarded
        # In a block, `self` may be anything.
        if not named or named[0] != keys.BARE or _BLOCK.search(program.text(site.source)):
            return False
        selves = [value for each in named[2:] for value in program.resolve(site.path, each)]
        if len(selves) != 1 or program.rows(ancestry.DECLARED, f"{keys.MAIN}.{keys.method(name)}"):
            return False
        return self.lacks_member(program, site, selves[0], name)

    def is_open(self, program: Program, type: Symbol) -> bool:
        return bool(_MAKES_METHODS.search(_text(program, Value(type))))

    def may_survive(self, program: Program, type: Symbol, name: str, *, renamed: bool) -> str:
        if name.startswith("@"):
            return "an instance variable that was never set is nil"
        if name in MODULE_METHODS | ADDED_TO_OBJECT:
            return "Ruby or a library may give it to every class"
        word = re.escape(name.rstrip("?!="))
        if not all(each.key for each in _chain(program, type, False)):
            if name in OFTEN_INHERITED and not renamed:
                return "a class outside the project may have it too"
            if re.search(rf"(?m)^\s*\w+[ (].*(?::{word}\b|\b{word}:)", program.text(type.id)):
                return "a macro of an outside class may define it"
            if any(re.search(rf"[\"' ]{word}[\"' ]", program.text(f)) for f in _schemas(type)):
                return "a column has its name"
        return super().may_survive(program, type, name, renamed=renamed)

    def _lacks(self, program: Program, type: Symbol, on_class: bool, name: str) -> bool:
        chain = _chain(program, type, on_class)
        reopened = [Ancestor(key) for key in ("Object", "Kernel", "Module", "Class")]
        return (
            all(_is_ours(each, type) and program.is_whole(each.home) for each in chain)
            and all(each.key for each in _chain(program, type, True))
            and not ancestry.find(program, type.path, [*chain, *reopened], keys.method(name))
            and not self.is_open(program, type)
            and not re.search(rf":{re.escape(name.rstrip('?!='))}\b", _text(program, Value(type)))
        )


def _chain(program: Program, type: Symbol, on_class: bool) -> Chain:
    return ancestry.chain(program, Ancestor(type.key, on_class, type.path))


def _is_ours(ancestor: Ancestor, heir: Symbol) -> bool:
    """A file of another name may only reopen a gem's class, or have a namesake of it."""
    names = {f"{name.lower()}.rb" for name in ancestor.key.split(".")[-2:]}
    is_named_so = ancestor.home.rpartition("/")[2].replace("_", "") in names
    return bool(ancestor.key) and (is_named_so or ancestor.home == heir.path)


def _until(chain: Chain, method: Symbol) -> Chain:
    """The ancestors that come before the one that declares a method."""
    owners = [each.key for each in chain]
    owner = method.declarations[0].owner
    return chain[: owners.index(owner)] if owner in owners else chain


def _text(program: Program, receiver: Value | None) -> str:
    """The files of a class and of all its ancestors."""
    if receiver is None:
        return ""
    type = receiver.symbol
    owners = {each.key for side in (False, True) for each in _chain(program, type, side)}
    files = {file for key in owners if key for file in ancestry.declaring(program, type.path, key)}
    return "\n".join(program.text(file) for file in sorted(files) if file)


def _schemas(model: Symbol) -> list[str]:
    root = model.path.rpartition("app/")[0]
    return [f"{root}db/schema.rb", f"{root}db/structure.sql"]


def _is_overridden(program: Program, site: Site, callee: Value) -> bool:
    """Whether a call on `self` may be meant for a subclass's method."""
    receiver, name = callee.receiver, keys.method(callee.symbol.name)
    if receiver is None or receiver.mode not in (SELF, OWN_CLASS):
        return False
    on_class = receiver.mode == OWN_CLASS
    heirs = program.subtypes(receiver.symbol)
    member = keys.method("initialize") if callee.symbol.kind == "class" else name
    on_class &= member == name
    return any(program.declares(h.path, f"{keys.side(h.key, on_class)}.{member}") for h in heirs)


def _is_related(program: Program, site: Site, method: Symbol) -> bool:
    """Whether a call may come from an instance of the class that declares a method."""
    owner = method.declarations[0].owner
    types = [each for each in program.enclosing(site) if each.kind in ("class", "module")]
    return any(
        type.kind == "module" or owner in (each.key for each in _chain(program, type, False))
        for type in types[:1]
    )


def _is_guarded(program: Program, site: Site, name: str) -> bool:
    """Whether the code may expect a failure, ask `respond_to?`, or supply the method as a stub."""
    text, word = program.text(site.source), re.escape(name)
    return bool(
        _GUARDED.search(text)
        or re.search(rf"[:\"']{word}(?!\w)|\bdef (?!self)\w+\.{word}|\.extend\b|class <<", text)
    )


def _may_be_hash(argument: Expr) -> bool:
    type = ex.without_value(argument)
    return type is argument or type == ex.library("Hash")


CHECKS = {"ruby": Ruby()}
