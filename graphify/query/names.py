"""Resolves a name that the user typed to one node."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from posixpath import join, normpath, splitext

from graphify.model import ids, kinds, urls
from graphify.model.errors import GraphifyError
from graphify.model.graph import OWNERSHIP, Node
from graphify.query.coverage import unread_folders
from graphify.query.dispatch import relatives
from graphify.query.graph import Graph, fields_of, implied_node
from graphify.query.matching import owner_id
from graphify.query.variants import one_function

_NEAR = 5
# The ways in which languages join a name to its owner or its module.
_JOINT = r"::|->|[.#/\\]"
# The suffix that distinguishes definitions of one name in a file.
_ORDINAL = re.compile(r"~\d+")


class NameNotResolved(GraphifyError):
    """The name fits several nodes or none. `nodes` are the ones to offer instead."""

    cause: str
    message: str

    def __init__(
        self, name: str, nodes: Sequence[Node], unread: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(self.message.format(name=name, count=len(nodes)))
        self.name = name
        self.nodes = nodes
        #: The folders that were not read, and may have the name.
        self.unread = unread or {}


class Ambiguous(NameNotResolved):
    exit_code = 3
    cause = "ambiguous"
    message = "`{name}` fits {count} nodes."


class NoMatch(NameNotResolved):
    exit_code = 4
    cause = "no_match"
    message = "nothing in the graph is called `{name}`."


def resolve(graph: Graph, name: str, folder: str = "") -> Node:
    """Return the node for an id, a label, a path, `Class.method` or `path::symbol`.

    A path may be cut short from the left, or start at `folder`. Case counts unless nothing fits.
    """
    found = candidates(graph, name, folder)
    if not found:
        nodes = (node for file in graph.graphs() for node in (*file.nodes, *file.fields))
        raise NoMatch(name, _near(_printable(name), nodes), unread_folders(graph))
    if chosen := found[0] if len(found) == 1 else one_function(graph, found):
        return chosen
    raise Ambiguous(name, found)


def candidates(graph: Graph, name: str, folder: str = "") -> list[Node]:
    """Return the nodes that `resolve` chooses among, without reading the whole graph."""
    text = _printable(name)
    for id in (text, *_spelt_out(name.strip(), folder)):
        if node := graph.node(id):
            return [node]
    if "#" in text and (anchored := _anchored(graph, text, folder)):
        return anchored
    if "/" in text and (routes := _routes(graph, text)):
        return routes
    nodes = [*_namesakes(graph, text), *map(implied_node, graph.externals())]
    # A heading or a package that is named after a symbol must not make its name ambiguous.
    code = [node for node in nodes if not _is_title(node) and not node.is_modelled]
    headings = [node for node in nodes if _is_title(node)]
    found = (
        _matches(text, code, str)
        or _matches(text, headings, str)
        or _members(graph, text)
        or _matches(text, code, str.casefold)
    )
    if not found and (former := getattr(graph, "formerly", None)) and (node := former(text)):
        found = [node]
    if not found:
        # A module's name lacks its file's extension, so no index has it.
        paths = [file.path for file in graph.files()]
        modules = _modules(graph, text, paths)
        found = (
            [node for node in modules if not node.is_prose]
            or _matches(text, headings, str.casefold)
            or modules
            or _concepts(text, nodes)
            or _by_slug(graph, text, paths)
            # Last, since many fields share a name with a function, a class or a module.
            or _matches(text, _fields(graph, text), str)
            or _matches(text, _fields(graph, text), str.casefold)
        )
    return found


def _fields(graph: Graph, text: str) -> list[Node]:
    return [n for word in _words(text)[-1:] for n in graph.fields_named(_ORDINAL.sub("", word))]


def _members(graph: Graph, text: str) -> list[Node]:
    """Return the fields that `Type.name` means, or else the members that the type inherits."""
    split = re.fullmatch(r"(.+?)(?:::|->|[.#])\$?([\w$?!=~]+)(?:\(\))?", text)
    if not split:
        return []
    owner, name = split.groups()
    fields = [*graph.fields_named(_ORDINAL.sub("", name))]
    if own := _matches(text.replace("::$", "::"), fields, str):
        return own
    named = {node.id: node for node in (*graph.nodes_named(name), *fields) if node.name == name}
    types = _matches(owner, _namesakes(graph, owner), str) if named else []
    found = (_inherited(graph, type, named) for type in types if type.kind in kinds.CONTAINERS)
    return sorted({member for members in found for member in members})


def _inherited(graph: Graph, type: Node, named: Mapping[str, Node]) -> list[Node]:
    """Return those of `named` that the type's supertypes declare, and no nearer one overrides."""
    above = relatives(graph, {type.id}, upwards=True)
    edges = (edge for _, edge in graph.outgoing(above) if edge.relation in OWNERSHIP)
    owners = {edge.target: edge.source for edge in edges if edge.target in named}
    owners |= {field.id: owner_id(field) for field in fields_of(graph, above)}
    owners = {id: owner for id, owner in owners.items() if id in named}
    hidden = {base for owner in owners.values() for base in relatives(graph, {owner}, True)}
    return [named[id] for id, owner in owners.items() if owner not in hidden]


def _routes(graph: Graph, text: str) -> list[Node]:
    """Return the routes that `GET /users/{id}` means, in any spelling, or `/users/7`."""
    method, _, url = text.rpartition(" ")
    if not url.startswith(("/", "http://", "https://")):
        return []
    wanted = urls.Request.of(url if "://" in url else "/" + "/".join(urls.segments(url)))
    ranks = {}
    for node in graph.nodes_of_kind("route"):
        served, _, template = node.name.partition(" ")
        local = ids.split_id(node.id)[1].partition(" ")[2]
        if method.upper() in ("", served) or served == urls.ANY:
            fit = wanted.fit(template)
            if fit or url in (template, local):
                exact = served == method.upper()
                ranks[node] = (url == template, fit or (), exact)
    best = max(ranks.values(), default=None)
    return sorted(node for node, rank in ranks.items() if rank == best)


def _is_title(node: Node) -> bool:
    return node.kind in ("heading", "package", "server") and not ids.is_external(node.id)


def _printable(name: str) -> str:
    return name.strip().encode(errors="backslashreplace").decode()


def _spelt_out(name: str, folder: str) -> Iterator[str]:
    """Yield the ids for a path as the shell spells it, from the root and from the folder."""
    raw, _, symbol = name.replace("\\", "/").partition(ids.SEPARATOR)
    path = ids.escape_path(raw.encode(errors="surrogateescape"))
    for start in (folder,) if path.startswith("./") else ("", folder):
        yield ids.node_id(normpath(join(start, path)), symbol.removesuffix("()"))


def _anchored(graph: Graph, text: str, folder: str) -> list[Node]:
    """Return the headings that a link such as `README.md#getting-started` may mean."""
    from graphify.languages.prose.page import slug

    path, _, anchor = text.partition("#")
    nodes = (node for file in graph.graphs(_spelt_out(path, folder)) for node in file.nodes)
    return [node for node in nodes if node.kind == "heading" and slug(node.name) == slug(anchor)]


def _words(text: str) -> list[str]:
    return [word for word in re.split(_JOINT, text.removesuffix("()")) if word]


def _namesakes(graph: Graph, text: str) -> Iterator[Node]:
    """Yield every node that might match, without reading the whole graph."""
    base_name = re.split(r"[/\\]", text)[-1]
    symbol = text.rpartition(ids.SEPARATOR)[2]  # It may hold dots, as `var.region` does.
    for name in {text, base_name, symbol, *_words(text)[-1:], _unprefixed(text)}:
        yield from graph.nodes_named(_ORDINAL.sub("", name))


def _matches(text: str, nodes: Iterable[Node], spell: Callable[[str], str]) -> list[Node]:
    """Return the nodes that the text fits, in the strictest way that fits any."""
    text = spell(text)
    words = _words(text)
    nodes = sorted(set(nodes))
    inside = [node for node in nodes if not ids.is_external(node.id)]
    return (
        # `run()` is a function and `.run()` a method, while `run` is either.
        [node for node in inside if text == spell(node.label) != spell(node.name)]
        or [node for node in inside if _fits(words, spell(node.id), whole=True)]
        or [node for node in inside if text == spell(node.name) or _fits(words, spell(node.id))]
        or [node for node in nodes if text in (spell(node.name), spell(node.id))]
    )


def _unprefixed(text: str) -> str:
    kind, _, name = text.rpartition(ids.SEPARATOR)[2].partition(":")
    return name if kind in kinds.MODELLED else text


def _concepts(text: str, nodes: Iterable[Node]) -> list[Node]:
    """Of one concept in several files, choose the first, which has an edge from all others."""
    found = _matches(text, (node for node in nodes if node.is_modelled), str.casefold)
    if all(node.kind == "concept" for node in found):
        return sorted(found, key=lambda node: ids.split_id(node.id))[:1]
    return found


def _modules(graph: Graph, text: str, paths: Iterable[str]) -> list[Node]:
    words = _words(text)
    found = (path for path in paths if words and words[-1] in path and _is_module(words, path))
    return [*filter(None, map(graph.node, sorted(found)))]


def _by_slug(graph: Graph, text: str, paths: Iterable[str]) -> list[Node]:
    """Return the nodes to which Graphify gives this id, as `src_app_cart_save`."""
    if not re.fullmatch(r"\w+", text):
        return []
    files = graph.graphs([path for path in paths if text.startswith(_file_slug(path))])
    return [node for file in files for node in file.nodes if _slug(node.id) == text]


def _slug(id: str) -> str:
    path, qualified = ids.split_id(id)
    return re.sub(r"[\W_]+", "_", f"{splitext(path)[0]} {qualified}").strip("_").casefold()


# Working memory looks up many such ids at once.
_file_slug = lru_cache(1 << 16)(_slug)


def _fits(words: list[str], id: str, whole: bool = False) -> bool:
    """Whether the words are the end of the node's path, then the end of its qualified name.

    With `whole`, they must be some of the path and then all of the qualified name.
    """
    path, qualified = ids.split_id(id)
    if not qualified:
        return len(words) > 1 and _ends_with(_words(path), words)
    own = _words(qualified if "~" in "".join(words) else _ORDINAL.sub("", qualified))
    for split in range(len(words)):
        place, symbol = words[:split], words[split:]
        in_place = _ends_with(_words(path), place) or _is_module(place, path)
        if in_place and own == symbol:
            return True
        if not whole and (in_place or not place) and _ends_with(own, symbol):
            return True
    return False


def _is_module(words: list[str], path: str) -> bool:
    """Whether the words end the path, its extension aside, as `pkg.text` ends `src/pkg/text.py`."""
    return _ends_with(_words(path)[:-1], words)


def _ends_with(whole: list[str], end: list[str]) -> bool:
    return bool(end) and whole[-len(end) :] == end


def _near(text: str, nodes: Iterable[Node]) -> list[Node]:
    """Return the nodes whose names are spelt most alike, or hold the name that was typed."""
    from difflib import SequenceMatcher, get_close_matches

    text = text.casefold()
    by_name: dict[str, list[Node]] = {}
    for node in nodes:
        by_name.setdefault(node.name.casefold(), []).append(node)
    wanted = {re.split(r"[/\\]", text)[-1], *_words(text)[-1:]} - {""}
    names = {near for word in wanted for near in get_close_matches(word, by_name, _NEAR, 0.75)}
    holding = [name for name in by_name if any(len(w) > 2 and w in name for w in wanted)]
    names.update(sorted(holding, key=lambda name: (len(name), name))[:_NEAR])

    def distance(node: Node) -> tuple[float, str]:
        forms = (node.name, node.id, ids.split_id(node.id)[1])
        return -max(SequenceMatcher(None, text, f.casefold()).ratio() for f in forms), node.id

    return sorted((node for name in names for node in by_name[name]), key=distance)[:_NEAR]
