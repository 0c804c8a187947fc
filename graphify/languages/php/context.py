"""What is in force at a place in a file: its namespace, its `use` lines and its class."""

from __future__ import annotations

from graphify.languages.php.tags import CLASS, CONSTANT, FUNCTION, lookup_key
from graphify.languages.syntax import Builder, Entity
from graphify.model import expressions as ex
from graphify.model.expressions import Expr

#: A PHPDoc comment: tag -> the name that it is about ("" if none) -> a type's text.
Doc = dict[str, dict[str, str]]


class Namespace:
    def __init__(self, start: int, name: str) -> None:
        self.start = start
        self.prefix = f"{name}\\" if name else ""
        #: (tag, lookup key of the alias) -> full name
        self.imports: dict[tuple[str, str], str] = {}

    def meanings(self, tag: str, text: str) -> tuple[str, ...]:
        head, separator, rest = text.partition("\\")
        if not head:
            return (rest,)
        if separator and head.lower() == "namespace":
            return (self.prefix + rest,)
        kind = CLASS if separator else tag
        if imported := self.imports.get((kind, lookup_key(kind, head))):
            return (imported + separator + rest,)
        falls_back = self.prefix and kind in (FUNCTION, CONSTANT)
        return (self.prefix + text, text) if falls_back else (self.prefix + text,)


class File:
    """What has been learnt of the current file so far."""

    def __init__(self) -> None:
        self.namespaces = [Namespace(0, "")]
        #: The start of a declaration or statement -> the PHPDoc before it.
        self.docs: dict[int, Doc] = {}
        #: A class's key -> what `parent` means in it.
        self.parents: dict[str, Expr] = {}
        #: The names that `@template` and its like declare.
        self.type_names: set[str] = set()
        #: (function, variable) for those declared `global`, and for those that began as `[]`.
        self.globals: set[tuple[Entity | None, str]] = set()
        self.arrays: set[tuple[Entity | None, str]] = set()


def file_of(b: Builder) -> File:
    file: File = b.memory.get("file") or b.memory.setdefault("file", File())
    return file


def named(b: Builder, tag: str, text: str, position: int) -> Expr:
    """The class, function or constant that a name means at a byte offset."""
    for namespace in reversed(file_of(b).namespaces):
        if namespace.start <= position:
            break
    meanings = namespace.meanings(tag, text)
    return (tag, meanings[0].rpartition("\\")[2], *meanings)


def class_key(b: Builder) -> str:
    """The key of the class around this place, or ""."""
    container = b.container
    return container.key if container and container.kind != "namespace" else ""


def class_named(b: Builder, text: str, position: int) -> Expr:
    word = text.lower()
    if word not in ("self", "static", "parent", "__class__"):
        return named(b, CLASS, text, position)
    key = class_key(b)
    if not key:
        return None
    if word == "parent":
        return file_of(b).parents.get(key)
    in_trait = b.container is not None and b.container.kind == "trait"
    return ex.own_class(key) if word == "static" or in_trait else ex.declared(key)


def export(b: Builder, tag: str, full_name: str, target: Expr) -> None:
    """Make something known to the whole project."""
    b.alias(lookup_key(tag, full_name), target, owner=f"#{tag}")
