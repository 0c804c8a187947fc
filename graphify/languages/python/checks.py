"""What Python rejects at run time, as far as its dynamic features leave that certain."""

from __future__ import annotations

import re

from graphify.languages.checks import Checks, Program, Signatures, Site
from graphify.languages.python.expressions import FROM
from graphify.languages.python.names import ANNOTATED, HAS_DEFAULT, METACLASS, NO_PARAMETER
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    OWN_CLASS,
    SELF,
    STATIC,
    SUPER,
    Symbol,
    Value,
)
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, Declaration, Parameter

#: Decorators that leave a function's parameters, or a class's members, as they are.
_TRANSPARENT = frozenset(
    {"abstractmethod", "classmethod", "staticmethod", "overload", "override", "final", "cache"}
    | {"lru_cache", "contextmanager", "asynccontextmanager", "dataclass", "total_ordering"}
    | {"runtime_checkable", "deprecated", "unique"}
)
#: Outside bases that add no member but these.
_KNOWN_BASES = {
    **dict.fromkeys(("Generic", "Protocol"), ()),
    "NamedTuple": ("count", "index", "_asdict", "_field_defaults", "_fields", "_make", "_replace"),
    "Enum": ("name", "value"),
}
_MAKES_MEMBERS = re.compile(
    r"setattr(?:__)?\((?:self|cls)\b|(?:__dict__|vars\(self\))(?:\.up|\[| =)"
)
_MAKES_GLOBALS = re.compile(r"\b(?:globals|locals|vars)\(\)|\bsys\.modules\b|\bexec\(|import \*")
_GUARDED = re.compile(
    r"(?:except|suppress|raises)\b.*(?:Import|ModuleNotFound|Attribute|Name)Error"
)
#: Modules that a build writes, or that each installation has for itself.
_GENERATED = re.compile(r"(?:^|\.)(?:_\w+|\w+_pb2(?:_grpc)?|version|local\w*|\w+_local)$")


class Python(Checks):
    abstract_when_instantiated = True
    fallback_members = ("__getattr__", "__getattribute__")

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol = callee.symbol
        if symbol.kind == "class" and callee.mode in (STATIC, OWN_CLASS):
            return _constructor(program, symbol)
        if symbol.kind not in kinds.FUNCTIONS or symbol.outside:
            return None
        declarations = symbol.declarations
        receiver = callee.receiver
        on_class = receiver is None or receiver.mode in (STATIC, OWN_CLASS)
        if on_class and _takes_instance(symbol):
            first = Parameter("self")
            declarations = tuple(
                d._replace(parameters=(first, *d.parameters)) for d in declarations
            )
        return Signatures(symbol, declarations, _is_plain(symbol))

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        symbol = receiver.symbol
        if site.context == "write" or name.startswith("__") or _is_guarded(program, site, name):
            return False
        if symbol.kind == "file":
            return _module_lacks(program, symbol.path, name)
        if symbol.kind not in ("class", "enum") or receiver.mode == SUPER:
            return False
        heirs = program.subtypes(symbol)
        if receiver.mode in (SELF, OWN_CLASS) and symbol.name.endswith("Mixin"):
            return False  # The classes that it is mixed into may be in another project.
        return all(self._class_lacks(program, each, name) for each in (symbol, *heirs))

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        target = site.named
        if target is None or _is_guarded(program, site, name):
            return False
        if target[0] == ex.NAME:
            return site.path.endswith(".py") and _module_lacks(program, site.path, name)
        if target[0] == ex.MODULE:
            return not _GENERATED.search(target[1])
        if target[0] != FROM:
            return False
        modules = program.evaluate(site.path, ex.module(target[2]), AS_VALUE)
        if len(modules) != 1 or modules[0].symbol.kind != "file":
            return False
        path = modules[0].symbol.path
        may_be_generated = path.endswith("__init__.py") and _GENERATED.search(name)
        return not may_be_generated and _module_lacks(program, path, name)

    def is_open(self, program: Program, type: Symbol) -> bool:
        own = [each.symbol for each in program.ancestors(type) if _is_ours(each.symbol)]
        return super().is_open(program, type) or any(
            _MAKES_MEMBERS.search(program.text(each.id)) for each in own
        )

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        return type.kind == "class"

    def may_inherit_code(self, program: Program, type: Symbol) -> bool:
        ancestors = [ancestor.symbol for ancestor in program.ancestors(type)]
        return not all(_is_ours(each) or each.name in _KNOWN_BASES for each in ancestors)

    def _class_lacks(self, program: Program, type: Symbol, name: str) -> bool:
        for ancestor in program.ancestors(type):
            each = ancestor.symbol
            if _is_ours(each):
                stored = re.search(rf"\.{re.escape(name)}\s*=[^=]", program.text(each.path))
                if stored or not _is_plain(each):
                    return False
            elif name in _KNOWN_BASES.get(each.name, (name,)):
                return False
        return not program.namesakes(type, name, AS_VALUE) and not self.is_open(program, type)


def _constructor(program: Program, type: Symbol) -> Signatures | None:
    """The nearest `__init__`, be it written or made by `dataclass` or `NamedTuple`."""
    ancestors = [ancestor.symbol for ancestor in program.ancestors(type)]
    proven = True
    for position, each in enumerate(ancestors):
        if not _is_ours(each):
            if each.name in ("Generic", "Protocol"):
                continue
            return None
        proven &= _is_plain(each)
        if program.declares(each.path, f"{each.key}.__new__"):
            return None
        for found in program.declared(each.path, f"{each.key}.__init__", AS_CALLEE):
            init = found.symbol
            is_function = init.kind in kinds.FUNCTIONS
            return (
                Signatures(init, init.declarations, proven and _is_plain(init))
                if is_function
                else None
            )
        if _is_record(each):
            parameters = _fields(program, ancestors[position:])
            return Signatures(each, [Declaration("constructor", parameters=parameters)], proven)
    return Signatures(type, [Declaration("constructor")], proven)


def _fields(program: Program, ancestors: list[Symbol]) -> tuple[Parameter, ...]:
    parameters: dict[str, Parameter] = {}
    for type in filter(_is_record, reversed(ancestors)):
        by_keyword = "kw_only" in ex.shape(_options(_dataclass(type))).keywords
        for member in program.members(type):
            for field in (d for d in member.declarations if ANNOTATED in d.flags):
                if member.name == "_" and BY_KEYWORD in field.flags:  # `_: KW_ONLY`
                    by_keyword = True
                elif NO_PARAMETER not in field.flags:
                    arity = "?" if HAS_DEFAULT in field.flags else ""
                    passed = BY_KEYWORD if by_keyword or BY_KEYWORD in field.flags else ""
                    parameters[member.name] = Parameter(member.name, None, arity, passed)
    return tuple(parameters.values())


def _is_record(type: Symbol) -> bool:
    if not _is_ours(type):
        return False
    bases = [ex.last_name(base) for _, base in type.declarations[0].bases]
    decorator = _dataclass(type)
    makes_init = decorator is not None and "init" not in ex.shape(_options(decorator)).keywords
    return makes_init or "NamedTuple" in bases


def _dataclass(type: Symbol) -> Expr:
    return next((d for d in type.declarations[0].decorators if _name(d) == "dataclass"), None)


def _options(decorator: Expr) -> tuple[Expr, ...]:
    return (decorator[2] or ()) if decorator and decorator[0] == ex.CALL else ()


def _name(decorator: Expr) -> str:
    return ex.last_name(decorator[1] if decorator and decorator[0] == ex.CALL else decorator)


def _is_ours(symbol: Symbol) -> bool:
    return bool(symbol.declarations) and not symbol.outside


def _is_plain(symbol: Symbol) -> bool:
    """Whether a function or a class is what its definition says."""
    decorators = {_name(each) for d in symbol.declarations for each in d.decorators}
    return decorators <= _TRANSPARENT and not symbol.flagged(METACLASS)


def _takes_instance(function: Symbol) -> bool:
    if function.kind == "function" or function.name in ("__init_subclass__", "__class_getitem__"):
        return False
    return not function.flagged("staticmethod") and not function.flagged("classmethod")


def _module_lacks(program: Program, path: str, name: str) -> bool:
    if program.declares(path, name) or program.declares(path, "__getattr__"):
        return False
    text = program.text(path)
    return not _MAKES_GLOBALS.search(text) and not re.search(
        rf"global .*\b{re.escape(name)}\b", text
    )


def _is_guarded(program: Program, site: Site, name: str) -> bool:
    """Whether the code may expect the name to be missing, or supply it by `setattr` or a patch."""
    text, word = program.text(site.source), re.escape(name)
    return bool(_GUARDED.search(text) or re.search(rf"[\"'.]{word}[\"']|\.{word}\s*=[^=]", text))


CHECKS = {"python": Python()}
