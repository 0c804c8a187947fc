"""What a language's compiler or runtime would reject, for `diff` to check without a build.

A language opts in with a `checks.py` whose `CHECKS` maps its names in the registry to `Checks`.
The defaults claim as little as they can: a finding must be provable, or it is only a doubt.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from graphify.languages.rules import Linker, Rules
from graphify.languages.values import AS_CALLEE, OWN_CLASS, STATIC, Symbol, Value, Values
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import BY_KEYWORD, BY_POSITION, Declaration, Parameter
from graphify.model.text import count


class Site(NamedTuple):
    """One reference in a file."""

    path: str
    #: The id of the node that holds it.
    source: str
    relation: str
    target: Expr
    context: str
    lines: tuple[int, ...]

    @property
    def is_call(self) -> bool:
        return self.target is not None and self.target[0] == ex.CALL

    @property
    def named(self) -> Expr:
        """The callee of a call, and otherwise the target."""
        return self.target[1] if self.target and self.is_call else self.target

    @property
    def arguments(self) -> tuple[Expr, ...] | None:
        """What a call passes, if that was recorded."""
        return self.target[2] if self.target and self.is_call else None


class Fault(NamedTuple):
    """Why code would be rejected."""

    #: The symbol that it does not agree with, if there is one.
    target: Symbol | None
    #: What is wrong, in words that follow the target's name and "which": "needs `rate`".
    detail: str
    #: False if something that cannot be seen, such as a decorator, may put it right.
    proven: bool = True


class Signatures(NamedTuple):
    """All that a call may mean. It must fit one of them."""

    function: Symbol
    declarations: Sequence[Declaration]
    proven: bool = True


class Program(Linker, Protocol):
    """One side of a diff. Beyond what a linker can, it lists things and reads text."""

    def rules(self, path: str) -> Rules: ...

    def meant(self, site: Site) -> Values:
        """What a site names. For `new T(...)` that is the class."""

    def constructor(self, instance: Value) -> Values: ...

    def declared_member(self, receiver: Value, name: str, want: int) -> Values:
        """A member that the receiver's type or an ancestor declares, with no fallback."""

    def namesakes(self, type: Symbol, name: str, want: int) -> list[Symbol]:
        """The members of that name in a type and in all its ancestors, nearest first."""

    def members(self, type: Symbol) -> list[Symbol]:
        """What a type declares in its own file, in source order."""

    def owner(self, member: Symbol) -> Symbol | None:
        """The type, or the extension, in whose body a member is declared."""

    def enclosing(self, site: Site) -> list[Symbol]:
        """The declarations around a site, innermost first."""

    def subtypes(self, type: Symbol) -> list[Symbol]:
        """All that derive from a type, at any distance."""

    def is_whole(self, path: str) -> bool:
        """Whether a file was read in full, so that what its facts lack is not in it."""

    def files_in(self, folder: str) -> list[str]:
        """The paths of the files that lie directly in a folder."""

    def is_in_schema(self, name: str) -> bool:
        """Whether a file that code is generated from, such as a `.proto`, spells a name."""

    def text(self, id: str) -> str:
        """The source of a file, or of one node in it."""


class Checks:
    #: Members are looked up on the declared type, so that a subtype's do not count.
    compiled = False
    #: A type implements an interface without saying so, wherever its values are used as one.
    structural = False
    #: A class that lacks an abstract method is rejected where it is made, not where it is declared.
    abstract_when_instantiated = False
    #: A method with the flag `override` must override something.
    checks_overrides = True
    #: Methods that answer for any member which a class lacks.
    fallback_members: tuple[str, ...] = ()
    #: Names that the language itself answers once a project's namesake is gone.
    built_ins: frozenset[str] = frozenset()

    # Calls

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        """What a call of this value must fit; None if that is not known."""
        symbol = callee.symbol
        if symbol.kind in kinds.CLASSES and callee.mode in (STATIC, OWN_CLASS):
            found = program.constructor(callee)
            return self.signatures(program, site, found[0]) if found else None
        if symbol.kind not in kinds.FUNCTIONS or symbol.outside:
            return None
        return Signatures(symbol, symbol.declarations)

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        """Why a call does not fit one declaration of a function; "" if it may."""
        return mismatch(meant.parameters, ex.shape(site.arguments or ()))

    # Names

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        """Why a site may not use a symbol that has a `visibility`."""
        return None

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        """Whether a member that was not found on a type, file or package certainly is not there."""
        return False

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        """Whether a bare name, a module or an import that was not found certainly is not there."""
        return False

    def is_open(self, program: Program, type: Symbol) -> bool:
        """Whether the project's own code gives a type members that it does not declare."""
        return any(program.namesakes(type, name, AS_CALLEE) for name in self.fallback_members)

    def may_survive(self, program: Program, type: Symbol, name: str, *, renamed: bool) -> str:
        """Why a use of a member that a type has lost may still work; "" if it cannot."""
        return f"`{type.name}` may make members at run time" if self.is_open(program, type) else ""

    # Types

    def is_concrete(self, program: Program, type: Symbol) -> bool:
        """Whether a type must implement all the abstract methods that it inherits."""
        return False

    def may_have_unseen(self, program: Program, type: Symbol, name: str) -> bool:
        """Whether a type may have a member of this name that no file of the project declares."""
        return not is_closed(program, type)

    def may_inherit_code(self, program: Program, type: Symbol) -> bool:
        """Whether an ancestor from outside the project may implement a method for a type."""
        for ancestor in program.ancestors(type):
            bases = (base for each in ancestor.symbol.declarations for base in each.bases)
            for relation, base in bases:
                found = program.resolve(ancestor.symbol.path, base)
                if relation != "implements" and (not found or found[0].symbol.outside):
                    return True
        return False

    def is_abstract(self, owner: Symbol, member: Declaration) -> bool:
        return "abstract" in member.flags

    def overrides(self, member: Declaration, inherited: Declaration) -> bool:
        """Whether a member takes the place of an inherited one of its name."""
        return True

    def implicated(
        self, program: Program, path: str, key: str, changed: Declaration, *, is_new: bool
    ) -> Iterable[Symbol]:
        """The types and files whose users a changed declaration concerns, beyond its own."""
        return ()

    def further_faults(self, program: Program, site: Site) -> Iterable[tuple[str, Fault]]:
        """Yield (cause, fault) by rules that only this language has."""
        return ()


def is_closed(program: Program, type: Symbol) -> bool:
    """Whether all the ancestors of a type are the project's, and so all its members in sight."""
    ancestors = [ancestor.symbol for ancestor in program.ancestors(type)]
    return all(each.declarations and not each.outside for each in ancestors)


def mismatch(
    parameters: Sequence[Parameter], shape: ex.Shape, *, extra_allowed: bool = False
) -> str:
    """Why arguments do not fit parameters; "" if they may."""
    arities = {parameter.arity for parameter in parameters}
    single = [parameter for parameter in parameters if parameter.arity in ("", "?")]
    positional = [parameter for parameter in single if parameter.passed != BY_KEYWORD]
    if shape.positional > len(positional) and "*" not in arities and not extra_allowed:
        return f"takes {count(len(positional), 'argument')}, not {shape.positional}"
    filled = positional[: shape.positional]
    by_name = {each.name: each for each in single if each.passed != BY_POSITION}
    for keyword in shape.keywords:
        if keyword not in by_name and "**" not in arities:
            return f"has no parameter `{keyword}`"
        if by_name.get(keyword) in filled:
            return f"is given `{keyword}` twice"
    for position, parameter in enumerate(positional):
        if position >= shape.positional and not shape.spread and _is_missing(parameter, shape):
            return _needs(parameter, position)
    missing = [p for p in single if p.passed == BY_KEYWORD and _is_missing(p, shape)]
    return _needs(missing[0], 0) if missing else ""


def _is_missing(parameter: Parameter, shape: ex.Shape) -> bool:
    by_keyword = shape.keyword_spread or parameter.name in shape.keywords
    return not parameter.arity and not (by_keyword and parameter.passed != BY_POSITION)


def _needs(parameter: Parameter, position: int) -> str:
    name = f"`{parameter.name}`" if parameter.name else f"an argument in position {position + 1}"
    return f"needs {name}"
