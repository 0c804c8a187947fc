"""HTTP routes: a node for each method and path, with an edge to its handler."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from zlib import crc32

from tree_sitter import Node

from graphify.extract.conventions import literals
from graphify.extract.conventions.sites import Arguments, Sites
from graphify.extract.scopes import Draft
from graphify.languages.conventions import Routing
from graphify.languages.syntax import Lazy, first, operands
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.facts import Definition

_MAX_MOUNTS = 4
_ASSIGNED = rb"""(\w+)(?: *:[^=]+)? *= *(?:new |require\(["']express["']\))?[\w.]*$"""
_NEAR = 200
#: What one call declares for a resource, as (method of the controller, verb, end of the path).
_API_ACTIONS = (
    ("index", "GET", ""),
    ("store", "POST", ""),
    ("show", "GET", "{id}"),
    ("update", "PUT", "{id}"),
    ("update", "PATCH", "{id}"),
    ("destroy", "DELETE", "{id}"),
)
_RESOURCES = {
    "APIRESOURCE": _API_ACTIONS,
    "RESOURCE": (*_API_ACTIONS, ("create", "GET", "create"), ("edit", "GET", "{id}/edit")),
}
_CONTROLLER = r"([\w\\]+)::class"
_CONTROLLERS = "\\App\\Http\\Controllers\\"


def read(sites: Sites, convention: Routing) -> None:
    routes = _Routes(sites, convention)
    for found in sites.find(convention.pattern):
        (routes.decorator if convention.decorates else routes.call)(found)


class _Routes:
    def __init__(self, sites: Sites, how: Routing) -> None:
        self._sites, self._how = sites, how
        self._text = sites.b.text
        self._classes: dict[Draft | None, list[str]] = {}

    def decorator(self, found: re.Match[bytes]) -> None:
        sites, start = self._sites, found.start()
        arguments, handler = sites.arguments(found.end()), sites.decorated(start)
        written = arguments.get("path", "value", "rule") or next(iter(arguments.positional), None)
        paths = self._paths(written)
        if handler is None:
            return
        if handler.kind in kinds.CONTAINERS and not self._how.needs_slash:
            self._classes[handler] = paths
            return
        outer = self._classes.get(sites.scope(start).container, [""])
        prefixes = self._prefixes(_group(found, "router"))
        end = arguments.call.end_byte if arguments.call else found.end()
        for verb, *parts in product(self._verbs(found, arguments), prefixes, outer, paths):
            route = self._define(verb, parts, start, end)
            sites.use(route, "handles", ex.callable_(ex.declared(handler.key)), start, "")

    def call(self, found: re.Match[bytes]) -> None:
        sites, how, start = self._sites, self._how, found.start()
        arguments = sites.arguments(found.end())
        if arguments.call is None:
            return
        chain = sites.source[arguments.call.start_byte : start]
        router = self._router(chain, start)
        if how.chain and router not in self._own and not re.match(how.chain, chain):
            return
        given, verbs = [*arguments.positional], self._verbs(found, arguments)
        if _group(found, "verb") == "match" and given:
            verbs = [verb.upper() for verb in literals.constants(sites.source, given.pop(0))]
        shared = re.findall(rb"""\.route\(\s*["'`]([^"'`]*)""", chain)
        paths = [shared[-1].decode()] if shared else self._paths(given.pop(0)) if given else []
        handler = arguments.get("view_func", "view") or (
            given[how.handler] if given else arguments.get("endpoint")
        )
        if (
            handler is None
            or handler.type == "object"
            or self._text(handler).startswith("include(")
        ):
            return
        heads = [*self._heads(arguments.call), chain]
        groups = [p.decode() for head in heads if how.prefix for p in re.findall(how.prefix, head)]
        actions = _RESOURCES.get(_group(found, "verb").upper())
        names = []
        for prefix, path in product(self._prefixes(router), paths):
            rows = (
                self._actions(actions, arguments.call) if actions else [("", v, "") for v in verbs]
            )
            for action, verb, ending in rows:
                parts = (prefix, *groups, path.replace(".", "/{id}/") if actions else path, ending)
                names.append(self._define(verb, parts, start, arguments.call.end_byte))
                target = self._handler(handler, heads, action)
                if target is not None:
                    sites.use(names[-1], "handles", target, start, "")
        if names:
            self._adopt(names, given, start)

    def _router(self, chain: bytes, start: int) -> str:
        """The variable that a chain of calls starts with, or else the list that holds the route."""
        root = re.match(rb"(?:this\.)?(\w+)", chain)
        holder = None if root else self._sites.variable(start)
        return root[1].decode() if root else holder.name if holder else ""

    def _paths(self, node: Node | None) -> list[str]:
        paths = literals.constants(self._sites.source, node)
        if self._how.needs_slash:
            return [path for path in paths if path[:1] in ("", "/", "*")]
        return paths or [f"${{{''.join(self._text(node).split())}}}" if node else ""]

    def _verbs(self, found: re.Match[bytes], arguments: Arguments) -> list[str]:
        verb, listed = _group(found, "verb").upper(), arguments.get("methods", "method")
        words = [verb, *re.findall(r"\w+", self._text(listed).upper() if listed else "")]
        return [word for word in words if word in kinds.HTTP_METHODS] or [self._how.default]

    def _heads(self, call: Node) -> list[bytes]:
        """The text of each call that has this one among its arguments, up to that argument."""
        heads: list[bytes] = []
        inner = call
        while self._how.prefix and (outer := inner.parent):
            if outer.type in self._sites.b.syntax.argument_lists and outer.parent:
                heads.insert(0, self._sites.source[outer.parent.start_byte : inner.start_byte])
            inner = outer
        return heads

    def _actions(
        self, actions: Iterable[tuple[str, str, str]], call: Node
    ) -> Iterator[tuple[str, str, str]]:
        """Those that `only` and `except` leave, further on in the chain or among the options."""
        while call.parent and "call" in call.parent.type:
            call = call.parent
        limit = re.search(r"""\b(only|except)(?:\(|["']\s*=>)([^)\]]*)""", self._text(call))
        for action in actions:
            if not limit or (action[0] in re.findall(r"\w+", limit[2])) == (limit[1] == "only"):
                yield action

    def _handler(self, node: Node, heads: list[bytes], action: str) -> Lazy:
        """None for a function without a name."""
        b = self._sites.b
        node = self._unwrapped(node)
        if node.id in b.entities and not b.entities[node.id].qualified:
            return None
        if self._how.controller is None:
            return node
        strings = "".join(literals.constants(b.source, node)).replace("\\\\", "\\")
        name, at_sign, method = strings.rpartition("@")
        if at_sign and not name.startswith(("\\", "App\\")):
            name = _CONTROLLERS + name
        grouped = re.findall(rf"controller\(\s*{_CONTROLLER}", b"".join(heads).decode())
        classes = re.findall(_CONTROLLER, self._text(node)) or grouped
        if not name and not classes:
            return node
        owner = self._how.controller(b, name or classes[-1], node.start_byte)
        return ex.callable_(ex.member(owner, action or method or "__invoke"))

    def _unwrapped(self, node: Node) -> Node:
        """The handler in `guarded(view)`, `View.as_view()` or `this.list.bind(this)`."""
        while node.type in ("call", "call_expression") and (callee := first(node)):
            if self._text(callee).endswith((".as_view", ".bind")):
                return first(callee) or callee
            passed = self._sites.arguments(operands(node)[-1].start_byte).positional
            named = (n for n in passed if not literals.is_string(n) and n.type != "object")
            node = next(named, callee)
        return node

    def _adopt(self, routes: list[str], arguments: list[Node], start: int) -> None:
        """Give a route the code of its anonymous functions, and edges to its middleware."""
        sites, b = self._sites, self._sites.b
        outer = sites.scope(start).source
        for node in arguments:
            inside = slice(*(bisect_left(b.borders, offset) for offset in node.byte_range))
            scopes = [s for s in b.regions[inside] if s.source == outer and s.end <= node.end_byte]
            for scope in scopes:
                scope.source = routes[0]
            for route in routes[1:] if scopes else ():
                sites.use(route, "handles", ex.declared(routes[0]), start, "")
        for route, node in product(routes, arguments[:-1] if self._how.handler < 0 else ()):
            if not literals.is_string(node) and (target := self._handler(node, [], "")) is not None:
                sites.use(route, "references", target, start, "middleware")

    def _define(self, verb: str, parts: Iterable[str], start: int, end: int) -> str:
        parts = [part.removeprefix("^").removesuffix("$") for part in parts if part]
        path = re.sub("/+", "/", "/" + "/".join(parts))
        name = " ".join(f"{verb} {path}".split())
        sites = self._sites
        if name not in sites.b.implied:
            digest = crc32(b"".join(sites.source[start:end].split()))
            place = (sites.line(start), sites.line(end - 1))
            sites.b.implied[name] = Definition(name, name, "route", "", *place, "", digest)
            # Its key is none that code could spell.
            sites.b.drafts.append(draft := Draft(name, name, "route", "", sites.b.top))
            draft.qualified = name
        return name

    def _prefixes(self, router: str, depth: int = 0) -> list[str]:
        """Each place where the file puts a router."""
        own = self._own.get(router, "")
        mounts = self._mounts.get(router, ()) if depth < _MAX_MOUNTS else ()
        found = [
            "/".join(filter(None, (above, prefix.removeprefix("^"), "" if replaces else own)))
            for parent, prefix, replaces in mounts
            for above in self._prefixes(parent, depth + 1)
        ]
        return [*dict.fromkeys(found)] or [own]

    @cached_property
    def _own(self) -> dict[str, str]:
        """Each router that the file makes, and its prefix."""
        sites, routers = self._sites, {}
        for found in sites.find(self._how.routers):
            line = sites.b.line_starts[sites.line(found.start()) - 1]
            if variable := re.search(_ASSIGNED, sites.source[line : found.start()][-_NEAR:]):
                written = sites.arguments(found.end()).get("prefix", "url_prefix")
                routers[variable[1].decode()] = self._prefix(written)
        return routers

    @cached_property
    def _mounts(self) -> dict[str, list[tuple[str, str, bool]]]:
        """Router -> (the one that takes it in, the prefix, and whether that replaces its own)."""
        mounts: dict[str, list[tuple[str, str, bool]]] = {}
        for found in self._sites.find(self._how.mounts):
            arguments = self._sites.arguments(found.end())
            given = arguments.positional
            prefix = self._prefix(arguments.get("prefix", "url_prefix") or next(iter(given), None))
            begins = arguments.call.start_byte if arguments.call else found.start()
            parent = self._router(self._sites.source[begins : found.start()], begins)
            for node in given:
                child = re.fullmatch(r"(\w+)|include\(\(?(\w+)[,)].*", self._text(node), re.DOTALL)
                if child:
                    mount = (parent, prefix, "url_prefix" in arguments.named)
                    mounts.setdefault(child[1] or child[2], []).append(mount)
        return mounts

    def _prefix(self, node: Node | None) -> str:
        return "".join(literals.constants(self._sites.source, node)[:1])


def _group(found: re.Match[bytes], name: str) -> str:
    return (found.groupdict().get(name) or b"").decode()
