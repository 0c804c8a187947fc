"""What the blocks around a route in Rails add to its URL, its controller and its name."""

from __future__ import annotations

from typing import NamedTuple

from inflection import pluralize, singularize

from graphify.frameworks.uses import Use

MEMBER, COLLECTION, NEW = "member", "collection", "new"


class Prefix(NamedTuple):
    path: str = ""
    name: str = ""

    def then(self, path: str, name: str = "") -> Prefix:
        return Prefix(joined("/", self.path, path), joined("_", self.name, name))


class Resource(NamedTuple):
    """Where the routes of a `resources` or a `resource` lie."""

    collection: Prefix
    member: Prefix
    new: Prefix
    #: What is written in its block, but in no `member` or `collection`.
    nested: Prefix
    is_singular: bool


class Scope(NamedTuple):
    prefix: Prefix = Prefix()
    #: The prefix without the resources around it, which is what shallow members get.
    outside: Prefix = Prefix()
    module: str = ""
    controller: str = ""
    resource: Resource | None = None
    #: `MEMBER`, `COLLECTION`, `NEW`, or "".
    level: str = ""
    is_shallow: bool = False

    def at(self, level: str) -> Scope:
        if self.resource is None or level not in (MEMBER, COLLECTION, NEW):
            return self
        return self._replace(prefix=getattr(self.resource, level), level=level)

    def within(self, path: str, name: str, module: str) -> Scope:
        outside = self.outside if self.resource else self.outside.then(path, name)
        module = module[1:] if module.startswith("/") else joined("/", self.module, module)
        return self._replace(prefix=self.prefix.then(path, name), outside=outside, module=module)


def joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, (part.strip(separator) for part in parts)))


def option(use: Use, key: str, default: str = "") -> str:
    """An option that is given as `nil` or `""` switches its default off."""
    return use.text(key) if use.keyword(key) else default


def enter(scope: Scope, use: Use) -> Scope:
    """Return the scope inside the block of anything but a resource."""
    first = use.text("0")
    if use.name == "namespace":
        scope = scope.within(*(option(use, key, first) for key in ("path", "as", "module")))
    elif use.name == "scope":
        path = option(use, "path", "/".join(use.texts("0..")))
        scope = scope.within(path, use.text("as"), use.text("module"))
    elif use.name == "controller":
        return scope._replace(controller=first)
    return scope.at(use.name)._replace(
        controller=use.text("controller") or scope.controller,
        is_shallow=use.name == "shallow" or _is_shallow(scope, use),
    )


def enter_resource(scope: Scope, use: Use, word: str) -> Scope:
    scope = scope.within("", "", use.text("module"))
    is_singular, is_shallow = use.name == "resource", _is_shallow(scope, use)
    path, name = option(use, "path", word), use.text("as") or word
    one = name if is_singular else singularize(name)
    many = f"{name}_index" if one == name and not is_singular else name
    home = scope.outside if is_shallow and not is_singular else scope.prefix
    key = use.text("param") or "id"
    resource = Resource(
        collection=scope.prefix.then(path, many),
        member=home.then(path, one).then("" if is_singular else f":{key}"),
        new=Prefix(
            scope.prefix.then(path).then(NEW).path, f"new_{scope.prefix.then('', one).name}"
        ),
        nested=home.then(path, one).then("" if is_singular else f":{one}_{key}"),
        is_singular=is_singular,
    )
    return scope._replace(
        prefix=resource.nested,
        controller=use.text("controller") or (pluralize(word) if is_singular else word),
        resource=resource,
        level="",
        is_shallow=is_shallow,
    )


def _is_shallow(scope: Scope, use: Use) -> bool:
    return option(use, "shallow", str(scope.is_shallow)) == "True"
