"""What the languages of the JVM share: packages, imports, and one namespace for them all.

A language's syntax reports its header with `declare_package` and `declare_import`, and its rules
derive from `JvmRules`. All of them publish into the same rows, so each finds the others' classes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from graphify.languages.rules import Linker, Rules, folder_of, noted, receivers_around
from graphify.languages.shared import jvm_modules
from graphify.languages.shared.homes import below
from graphify.languages.syntax import Builder, Entity
from graphify.languages.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Symbol,
    Value,
    Values,
    alternatives,
)
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS

if TYPE_CHECKING:
    from tree_sitter import Node

#: The full name of a top-level declaration -> the files that have one.
DECLARATIONS = ":jvm"
#: A package -> "" if a file is in it, "above" if a file is in one below it.
PACKAGES = ":jvm:packages"
#: The full name of the class that holds a file's top-level functions -> that file.
FACADES = ":jvm:facades"
#: The tag of a full name: (QUALIFIED, last name, the names before it).
QUALIFIED = "qualified"

_PLATFORMS = {
    **dict.fromkeys(("java", "javax", "jdk", "sun"), "java"),
    **{name: name for name in ("kotlin", "scala", "groovy")},
}
_DOMAINS = frozenset({"com", "org", "net", "io", "android", "androidx", "jakarta", *_PLATFORMS})
_JAVA_LANG = """
    Appendable AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassLoader
    Cloneable Comparable Deprecated Double Enum Error Exception Float FunctionalInterface Integer
    Iterable Long Math Module Number Object Override Package Process ProcessBuilder Readable Record
    Runnable Runtime SafeVarargs Short StackTraceElement StrictMath String StringBuffer
    StringBuilder SuppressWarnings System Thread ThreadGroup ThreadLocal Throwable Void
    ArithmeticException ArrayIndexOutOfBoundsException ClassCastException ClassNotFoundException
    CloneNotSupportedException IllegalAccessException IllegalArgumentException IllegalStateException
    IndexOutOfBoundsException InstantiationException InterruptedException LinkageError
    NoClassDefFoundError NoSuchFieldException NoSuchMethodException NullPointerException
    NumberFormatException OutOfMemoryError ReflectiveOperationException RuntimeException
    SecurityException SecurityManager ClassValue StackOverflowError
    UnsupportedOperationException InheritableThreadLocal ModuleLayer ProcessHandle RuntimePermission
    IO ScopedValue StackWalker ThreadDeath
"""
_OBJECT = "clone equals finalize getClass hashCode notify notifyAll toString wait"
# Each widens to those after it.
_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")
_SCALARS = frozenset({*_NUMBERS, "boolean", "String"})
_ABOVE_SCALARS = frozenset({"Comparable", "Serializable", "Number", "CharSequence"})


def declare_package(b: Builder, name: str) -> None:
    b.note("package", name)


def declare_import(b: Builder, node: Node, full_name: str, alias: str = "") -> None:
    """Import a class or a member, or with a name that ends in `.*`, all that something holds."""
    holder, _, name = full_name.rpartition(".")
    b.use("imports", ex.module(full_name), node, "import")
    if name == "*":
        b.note("wildcard", holder)
    else:
        b.alias(alias or name, (QUALIFIED, name, holder))


def declare_constant(
    b: Builder, node: Node, name: str, arguments: Callable[[], tuple[Expr, ...]] | None
) -> Entity | None:
    """Declare a constant of the innermost enum."""
    if (enum := b.container) is None:
        return None
    if arguments is not None:
        constructor = ex.member(ex.declared(enum.key), enum.name)
        b.use("calls", lambda: ex.call(constructor, arguments()), node, "call")
    return b.field(name, node, type=ex.instance(ex.declared(enum.key)))


def enter_constant(b: Builder, body: Node, enum: Entity, name: str) -> None:
    """Enter the body of an enum's constant. Its key keeps it from hiding a class of its name."""
    b.define(body, "object", name, body=body, key=f"{enum.key}.#{name}")
    b.base("inherits", body, ex.instance(ex.declared(enum.key)))


def nearest(linker: Linker, viewer: str, namesakes: list[Value]) -> Values:
    """Those of several declarations that code in the folder `viewer` is likeliest to see."""
    namesakes = jvm_modules.on_class_path(linker, viewer, namesakes)
    if len(namesakes) < 2:
        return tuple(namesakes)
    best = max(_nearness(viewer, value.symbol.path) for value in namesakes)
    kept = [(value,) for value in namesakes if _nearness(viewer, value.symbol.path) == best]
    return alternatives(kept, AMBIGUOUS)


def package_of(linker: Linker, path: str) -> str:
    return ".".join(linker.notes(path, "package"))


class JvmRules(Rules):
    """Expects a `library.txt` to put Java's names first (`int|Int`), and to call arrays `list`."""

    #: The language's folder.
    folder = ""
    #: The names that every file has without an import.
    implicit_names = frozenset(_JAVA_LANG.split())

    separate_names = True
    overloads = True
    constructors = ("",)
    inherits_constructors = False
    universal_members = frozenset(_OBJECT.split())
    iterate_methods = ("iterator",)

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        package = ".".join(noted(interface, "package"))
        for key, row in interface.items():
            if "." not in key and "#" not in key and any(d.kind != "import" for d in row):
                yield (DECLARATIONS, _joined(package, key)), path
        folder, _, file = path.rpartition("/")
        if file in jvm_modules.GRADLE_BUILDS:
            name = jvm_modules.folded(folder.rpartition("/")[2])
            yield (jvm_modules.GRADLE_PROJECTS, name), folder
        yield (PACKAGES, package), ""
        while package := package.rpartition(".")[0]:
            yield (PACKAGES, package), "above"

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        """What an import has an edge to."""
        holder, _, name = specifier.rpartition(".")
        holders = self.qualified(linker, path, holder)
        found: Values = ()
        if name != "*":
            options = (linker.member(path, holders, name, want) for want in (AS_CALLEE, AS_VALUE))
            found = tuple(v for values in options for v in values if v.symbol.kind != "package")
        inside = [v for v in found if not v.symbol.outside and v.symbol.kind != "field"]
        package = _package_in(holder)
        if inside or any(not v.symbol.outside and v.symbol.declarations for v in holders):
            return tuple(inside) or holders
        if "" in linker.rows(PACKAGES, package):
            return found or (holders if name == "*" else ())
        return linker.external(path, _outside_id(package))

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        if module.kind == "file":
            return linker.declared(module.path, name, want)
        package, viewer = module.key, module.path.split(":", 2)[2]
        if found := self.top_level(linker, viewer, package, name, want):
            return found
        full_name = _joined(package, name)
        if linker.rows(PACKAGES, full_name) or (name[:1].islower() and want != AS_CALLEE):
            return linker.package(module.path, full_name)
        if "" in linker.rows(PACKAGES, package):
            return ()  # The package is ours, so this is generated or gone.
        standard = package.partition(".")[0] in _PLATFORMS
        return linker.external(module.path, "" if standard else _outside_id(package), name)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, holder = expression
        found = linker.member(path, self.qualified(linker, path, holder), name, want)
        # `import a.Foo` brings no function `Foo`, and `import static a.Foo.bar` no package.
        return tuple(value for value in found if value.symbol.kind != "package")

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        """A method of the class whose full name is `detail`."""
        return linker.member(path, self.qualified(linker, path, detail), name, AS_CALLEE)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = linker.lexical(path, scope, name, want)
        # An import that leads nowhere still hides the package's class of that name.
        if found or (name[:1].isupper() and want != AS_CALLEE and linker.declares(path, name)):
            return found
        return self.visible(linker, path, name, want) or self.outsider(
            linker, path, scope, name, want
        )

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        nested = receiver.symbol.outside and want == AS_TYPE  # `Map.Entry`
        return linker.external(path, "", name) if nested else ()

    def accepts(self, parameter: Symbol, argument: Symbol) -> bool | None:
        wanted, given = parameter.name, argument.name
        if wanted in (given, "Object", "Any"):
            return True
        if wanted in _NUMBERS and given in _NUMBERS:
            return wanted != "char" and _NUMBERS.index(given) < _NUMBERS.index(wanted)
        if given in _SCALARS and argument.outside:
            return wanted in _ABOVE_SCALARS and (wanted != "CharSequence" or given == "String")
        if wanted in _SCALARS or "list" in (wanted, given):
            return False
        return None

    def qualified(self, linker: Linker, path: str, full_name: str) -> Values:
        """The package or class of a full name."""
        found = linker.package(f":{self.folder}:{folder_of(path)}", "")
        for name in full_name.split(".") if full_name else ():
            found = linker.member(path, found, name, AS_TYPE)
        return found

    def top_level(self, linker: Linker, viewer: str, package: str, name: str, want: int) -> Values:
        """A package's declaration, from the source set that code in the folder `viewer` sees."""
        full_name = _joined(package, name)
        files = linker.rows(DECLARATIONS, full_name)
        folder = viewer if len(files) > 1 else ""
        while True:  # From the viewer outwards, so that distant namesakes are never read.
            found = [v for file in below(folder, files) for v in linker.declared(file, name, want)]
            if not folder or jvm_modules.any_in_module(linker, viewer, found):
                break
            folder = folder_of(folder)
        if not found and name.endswith("Kt"):
            found = [
                value for home in linker.rows(FACADES, full_name) for value in linker.file(home)
            ]
        return nearest(linker, viewer, found)

    def visible(self, linker: Linker, path: str, name: str, want: int) -> Values:
        """A name of the project that the file's own package or a wildcard import brings."""
        if found := self.top_level(linker, folder_of(path), package_of(linker, path), name, want):
            return found
        for holder in linker.notes(path, "wildcard"):
            found = linker.member(path, self.qualified(linker, path, holder), name, want)
            if found and found[0].symbol.kind != "package" and not found[0].symbol.outside:
                return found
        return ()

    def outsider(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        """A name that the project does not declare: an outside one, or the start of a full name."""
        if name in self.implicit_names:
            return linker.external(path, "", name)
        if want != AS_CALLEE and (name in _DOMAINS or linker.rows(PACKAGES, name)):
            return self.qualified(linker, path, name)
        for receivers in receivers_around(linker, path, scope) if want != AS_TYPE else ():
            if not name[:1].isupper() and (found := linker.member(path, receivers, name, want)):
                return found
        if want == AS_TYPE and name == "Entry":  # Every subclass of a map inherits it.
            return linker.external(path, "", name)
        offered = [
            value
            for holder in linker.notes(path, "wildcard")
            for value in linker.member(path, self.qualified(linker, path, holder), name, want)
            if value.symbol.outside
        ]
        return tuple(sorted(offered, key=lambda value: not value.symbol.declarations)[:1])


def _joined(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def _package_in(full_name: str) -> str:
    """Only convention says where an outside package's name ends and a class's begins."""
    names = full_name.split(".")
    return ".".join(names[: next((i for i, n in enumerate(names) if i and n[:1].isupper()), None)])


def _outside_id(package: str) -> str:
    return f"{_PLATFORMS.get(package.partition('.')[0], 'maven')}/{package}"


def _nearness(viewer: str, home: str) -> tuple[int, bool]:
    """The same source set comes first, then the same module; among equals, the main sources."""
    ours, theirs = viewer.split("/"), folder_of(home).split("/")
    same = [a == b for a, b in zip(ours, theirs, strict=False)]
    shared = [*same, False].index(False)
    return shared, "main" in theirs[shared:] or "commonMain" in theirs[shared:]
