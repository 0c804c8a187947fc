"""A language's side of linking, and the linker that it is given to work with.

Rules are pure. Whatever they learn of the project they must ask the `Linker`, every time and with
no cache of their own: it records what was read, and that decides what a change relinks.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from graphify.languages.values import AS_TYPE, Symbol, Value, Values
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Interface, Key

T = TypeVar("T")


class Inclusion(NamedTuple):
    """What a file hands on to all that include it."""

    #: Those that it includes itself.
    files: tuple[str, ...] = ()
    detail: Any = None


class Linker(Protocol):
    # The project.

    def language(self, path: str) -> str | None:
        """A file's language, "" if it has none, None if there is no such file."""

    def rows(self, space: str, name: str) -> tuple[Any, ...]:
        """The distinct values that `Rules.publish` put under a key, sorted."""

    def notes(self, path: str, name: str) -> tuple[Any, ...]:
        """What a file's extraction noted under a name, in source order."""

    def declares(self, path: str, key: str) -> bool:
        """Whether a file has anything under a key, even an import that leads nowhere."""

    def declared(self, path: str, key: str, want: int) -> Values:
        """What a file declares under a key, imports followed."""

    def included(self, path: str) -> Mapping[str, Inclusion]:
        """A file and all that it includes, nearest first."""

    def memo(
        self, key: Hashable, compute: Callable[..., tuple[T, ...]], *args: Any
    ) -> tuple[T, ...]:
        """Return `compute(*args)`, computed once. A key met inside its own computation gives ()."""

    def begin_reference(self) -> None:
        """Count the work anew that one reference may take."""

    # Making values.

    def file(self, path: str) -> Values:
        """A file as a module, if it exists."""

    def known_file(self, path: str) -> Values:
        """The same for a path that the file itself has published, which need not be checked."""

    def package(self, space: str, name: str) -> Values:
        """A namespace that files share. `Rules.module_member` gives its members.

        The space is `:<folder>` or `:<folder>:<anything>`, which says whose rules those are.
        """

    def external(self, path: str, package: str, name: str = "") -> Values:
        """An outside package, `<ecosystem>/<name>`, or a name in it, as seen from a file.

        The package "" holds the language's own names. There, and in `Rules.standard`, a name that
        `library.txt` describes gives that description.
        """

    # Evaluating.

    def evaluate(self, path: str, expression: Expr, want: int) -> Values:
        """What an expression in a file names. A variable stays a variable."""

    def resolve(self, path: str, expression: Expr) -> Values:
        """What an expression in a file holds."""

    def contents(self, values: Values) -> Values:
        """Replace each variable or field by what it holds."""

    def member(self, path: str, receivers: Values, name: str, want: int) -> Values:
        """Look up a member, for code in the file `path`."""

    def result(self, path: str, callees: Values, call: Expr = None) -> Values:
        """What calling gives. `call` is the expression in `path` that holds the arguments."""

    def element(self, path: str, collections: Values) -> Values: ...

    def instantiate(self, types: Values, arguments: tuple[Values, ...] = ()) -> Values:
        """Instances of the types that these values name, aliases followed."""

    def ancestors(self, symbol: Symbol) -> Values:
        """A type and its supertypes, in the order in which members are looked up."""

    def lexical(self, path: str, scope: str, name: str, want: int) -> Values:
        """Look for a name in the containers around `scope`, then among the file's declarations."""


class Rules:
    """The base of every language's rules. The defaults suit a language whose modules are files."""

    #: The start of the package ids of the standard library, which `library.txt` describes.
    standard = "\0"
    #: A method sees its class's members, inherited ones too, by their bare names.
    members_in_scope = True
    #: Functions, fields and types are looked up apart, so that none hides another.
    separate_names = False
    #: With separate names, one that is no variable may stand for a function without calling it.
    functions_are_values = True
    #: Which function a call reaches depends on its arguments.
    overloads = False
    #: The overloads of a free function may lie in several files, and `name` gives them all.
    scattered_overloads = False
    #: A call that no known overload has the parameters for goes to an outside ancestor's.
    exact_arity = False
    #: A type may have a static and an instance member of one name; the receiver says which.
    static_namesakes = False
    #: The names of a constructor. "" stands for the name of its class.
    constructors: tuple[str, ...] = ()
    #: A class without a constructor uses its parent's.
    inherits_constructors = True
    #: Calling a type converts a value to it, and makes no object.
    calling_converts = False
    #: The kinds of type of which that holds even so.
    converting_kinds: frozenset[str] = frozenset()
    #: Naming a function that needs no arguments calls it.
    mention_calls = False
    #: Of inherited namesakes, the one that is fewest steps away wins.
    shallowest_member_wins = False
    #: The members that every object has from the language itself.
    universal_members: frozenset[str] = frozenset()
    #: The methods that stand behind a loop, a subscript, and a call of an instance.
    iterate_methods: tuple[str, ...] = ()
    index_method = ""
    call_method = ""

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        """The rows by which other files find this one. Values are strings or tuples of them."""
        return ()

    def module(self, linker: Linker, path: str, specifier: Any) -> Values:
        """The module that a file means by a specifier."""
        return ()

    def inclusion(self, linker: Linker, path: str) -> Inclusion:
        """What `Linker.included` has for a file. This may read rows, but evaluate nothing."""
        return Inclusion()

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        """A member of a `file` or a `package`."""
        return linker.declared(module.path, name, want) if module.kind == "file" else ()

    def files(self, linker: Linker, package: Symbol) -> Iterable[str]:
        """The files that an import of a whole `package` has an edge to."""
        return ()

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        """A name that no local binds. Override it to add imports, packages and built-in names."""
        return linker.lexical(path, scope, name, want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        """An expression with one of the language's own tags."""
        return ()

    def refine(self, linker: Linker, path: str, found: Values, detail: Any) -> Values:
        """What a `refined` expression means, given what its name or member was found to be."""
        return found

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        """A name of this language that a file in another one uses."""
        return ()

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        """A member declared apart from its type: in an `impl`, a partial or a reopened class."""
        return ()

    def added_bases(self, linker: Linker, owner: Symbol) -> Iterable[tuple[str, Values]]:
        """Supertypes that are declared apart from the type, as (relation, instances)."""
        return ()

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """A member that the receiver's type lacks, but that code in `path` can call on it."""
        return ()

    def definitions(self, linker: Linker, function: Value, meant: Sequence[Declaration]) -> Values:
        """Where an edge to these declarations of a function goes, if they are only prototypes."""
        return (function,)

    def accepts(self, parameter: Symbol, argument: Symbol) -> bool | None:
        """Whether an overload takes an outside type for another one; None if that is not known."""
        return None

    def takes_functions(self, parameter: Symbol) -> bool:
        """Whether a parameter may be given a function, though its type has no known signature."""
        return True


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def folders_above(path: str) -> Iterable[str]:
    """A file's folder and all that hold it, nearest first; the root is ""."""
    while path:
        path = folder_of(path)
        yield path


def join(folder: str, relative: str) -> str | None:
    """Normalise a path below the root. None if it leads out of the tree."""
    parts = folder.split("/") if folder else []
    if relative.startswith("/"):
        return None
    for part in relative.split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def within(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def noted(interface: Interface, name: str) -> list[Any]:
    """A file's notes of one name, for `Rules.publish`."""
    return [declaration.value for declaration in interface.get(f"#{name}", ())]


def receivers_around(linker: Linker, path: str, scope: str) -> Iterator[Values]:
    """`this` of each class around a scope, innermost first."""
    while scope:
        if found := linker.evaluate(path, ex.self_(scope), AS_TYPE):
            yield found
        scope = scope.rpartition(".")[0]
