"""C#'s namespaces, partial types and extension methods."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from graphify.languages.csharp import extensions, msbuild, names, projects, tags
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, noted
from graphify.languages.values import AS_TYPE, STATIC, Symbol, Value, Values
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Interface, Key

#: A namespace -> (name, file) of its types and extension methods.
CONTENTS = ":csharp:contents"

_NUMBERS = frozenset({"int", "long", "double", "decimal", "char"})
#: Types that have no subtypes, and of which only the numbers convert to one another.
_CLOSED = _NUMBERS | {"bool", "string", "CancellationToken", "DateTime", "Guid", "TimeSpan"}
_INTERFACE = re.compile(r"I[A-Z][a-z]")


class CSharpRules(Rules):
    overloads = True
    exact_arity = True
    scattered_overloads = True
    constructors = (tags.CONSTRUCTOR,)
    inherits_constructors = False
    iterate_methods = ("GetEnumerator", "GetAsyncEnumerator")
    universal_members = frozenset(
        {"ToString", "Equals", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals"}
        | {"HasFlag", "HasValue"}
    )

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        if path.lower().endswith(".csproj"):
            yield (msbuild.PROJECTS, folder_of(path)), path
            yield (msbuild.PROJECTS, "*"), path
        elif "#global using" in interface and not path.endswith((".props", ".targets")):
            yield from (((projects.GLOBALS, folder), path) for folder in folders_above(path))
        for namespace in noted(interface, "namespace"):
            yield from (((names.NAMESPACES, key), "") for key in names.outwards(namespace) if key)
        top_level = noted(interface, "type")
        for key in top_level:
            namespace, _, name = key.rpartition(".")
            yield (names.TYPES, key), path
            yield (CONTENTS, namespace), (name.partition("`")[0], path)
        for key, declarations in interface.items():
            if declarations[0].kind in names.TYPE_KINDS and key not in top_level:
                yield (names.NESTED, key.rpartition(".")[2]), ""
        for key in noted(interface, "partial"):
            yield (names.PARTS, key), path
        for key in noted(interface, "extension"):
            owner, _, name = key.rpartition(".")
            yield (extensions.EXTENSIONS, name), (path, key)
            yield (CONTENTS, owner.rpartition(".")[0]), (name, path)

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        # Code that compiles has no unbound names: what the project lacks, a library declares.
        return names.lookup(linker, path, scope, name, want) or names.outside(linker, path, name)

    def module_member(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        path = module.path.removeprefix(f"{names.NAMESPACES}:")
        found = names.in_namespace(linker, path, module.key, name)
        return found or names.outside(linker, path, name)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, *rest = expression
        if tag == tags.GLOBAL:
            return linker.package(f"{names.NAMESPACES}:{path}", "")
        if tag == tags.MAIN_PART:
            own = linker.declared(path, name, AS_TYPE)
            return tuple(Value(names.parts(linker, value.symbol)[0]) for value in own)
        if tag == tags.IMPORTED:
            return _imported(linker, path, name, *rest)
        if tag == tags.GENERIC:
            spellings = [tags.with_arity(name, rest.pop(0))]
        else:
            plain, mark, arity = name.partition("`")
            spellings = [f"{plain}Attribute{mark}{arity}", name]
        for spelling in spellings:
            found = _type(linker, path, spelling, *rest)
            if found and (tag == tags.GENERIC or _may_be_attribute(linker, found[0].symbol)):
                return found
        return names.outside(linker, path, name)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return tuple(
            member
            for part in names.parts(linker, owner)
            if part is not owner
            for member in linker.declared(part.path, f"{part.key}.{name}", want)
        )

    def added_bases(self, linker: Linker, owner: Symbol) -> Iterable[tuple[str, Values]]:
        return [
            (relation, linker.resolve(part.path, base))
            for part in names.parts(linker, owner)
            if part is not owner
            for declaration in part.declarations
            for relation, base in declaration.bases
        ]

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        if receiver.mode == STATIC or want == AS_TYPE:
            return ()
        if name == "Value" and receiver.symbol.kind in ("struct", "enum"):
            return (receiver,)  # `T?` is read as `T`.
        return extensions.find(linker, path, receiver, name)

    def accepts(self, parameter: Symbol, argument: Symbol) -> bool | None:
        if parameter.key == "object":
            return True
        if parameter.key in _NUMBERS and argument.key in _NUMBERS:
            return True
        known = argument.key in _CLOSED or argument.kind in kinds.CLASSES
        return False if parameter.key in _CLOSED and known else None

    def takes_functions(self, parameter: Symbol) -> bool:
        return parameter.key not in _CLOSED and not _INTERFACE.match(parameter.name)


def _type(linker: Linker, path: str, name: str, scope: str, qualifier: Expr) -> Values:
    if qualifier is None:
        return names.lookup(linker, path, scope, name, AS_TYPE)
    found = linker.member(path, linker.evaluate(path, qualifier, AS_TYPE), name, AS_TYPE)
    return tuple(value for value in found if not value.symbol.outside)


def _may_be_attribute(linker: Linker, symbol: Symbol) -> bool:
    """A class without a base is only the namesake of a library's attribute, as in `[Route]`."""
    return symbol.outside or len(linker.ancestors(symbol)) > 1


def _imported(linker: Linker, path: str, dotted: str, scope: str, words: str) -> Values:
    """A type, an outside package, or those files of a namespace whose names the file mentions."""
    found = names.target(linker, path, scope, dotted)
    if found and found[0].symbol.kind != "package":
        return found
    contents = linker.rows(CONTENTS, found[0].symbol.key) if found else ()
    if not contents:
        namespace = dotted if words else dotted.rpartition(".")[0] or dotted
        return linker.external(path, projects.package_of(linker, path, namespace))
    mentioned = set(words.split())
    homes = {home for name, home in contents if {name, name.removesuffix("Attribute")} & mentioned}
    files = (projects.visible(linker, path, linker.file(home)) for home in sorted(homes))
    return tuple(file for visible in files for file in visible) or found


RULES = CSharpRules()
