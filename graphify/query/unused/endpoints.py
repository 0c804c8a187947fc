"""Routes, templates and settings that nothing in the project uses or spells.

Unlike a private function, any of them may be used from outside: by a client, or by a framework.
"""

from __future__ import annotations

import re
from collections import Counter

from graphify.model import ids, urls
from graphify.model.graph import HANDLES, OWNERSHIP, Node
from graphify.model.roles import is_test
from graphify.model.text import decode
from graphify.query.mentions import Read, may_hold_code
from graphify.store import GraphStore

_TEMPLATE = re.compile(
    r"(?:^|/)(?:templates|views)/.*\.(?:html?|jinja2?|j2|twig|erb|blade\.php|cshtml)$"
)
#: Templates that a framework picks by itself, or that take the place of a package's own.
_BY_CONVENTION = re.compile(
    r"(?i)/(?:admin|registration|errors?|vendor|bundles|layouts|account|socialaccount|devise|mfa"
    r"|kaminari|rest_framework|shared)/|/(?:[45]\d\d|error|_View)[^/]*$"
)
_WORD = re.compile(r"[\w-]+")


def unused_endpoints(graph: GraphStore, read: Read) -> list[Node]:
    templates = (graph.node(f.path) for f in graph.files() if _is_own_template(f.path))
    nodes = [*graph.nodes_of_kind("route"), *graph.nodes_of_kind("env"), *filter(None, templates)]
    nodes = [n for n in (*nodes, *_own_settings(graph)) if not is_test(ids.split_id(n.id)[0])]
    edges = graph.incoming(node.id for node in nodes)
    used = {edge.target for _, edge in edges if edge.relation not in (*OWNERSHIP, HANDLES)}
    routes = [node.id for node in nodes if node.kind == "route"]
    if 2 * len(used.intersection(routes)) < len(routes):  # Its clients are elsewhere.
        used.update(routes)
    words = {node: word for node in nodes if node.id not in used and (word := _word(node))}
    files: Counter[str] = Counter()
    paths = [file.path for file in graph.files() if file.blob and may_hold_code(file.path)]
    wanted = {*words.values()}
    own = {(ids.split_id(node.id)[0], word) for node, word in words.items() if node.kind != "file"}
    for path, content in read(paths if words else ()):
        spelled = wanted.intersection(_WORD.findall(decode(content or b"")))
        files.update(word for word in spelled if (path, word) not in own)
    return sorted(node for node, word in words.items() if not files[word])


def _is_own_template(path: str) -> bool:
    return bool(_TEMPLATE.search(path)) and not _BY_CONVENTION.search(path)


def _own_settings(graph: GraphStore) -> list[Node]:
    """The project reads its own settings, while a framework reads the groups that it does not."""
    settings = graph.nodes_of_kind("setting")
    edges = graph.incoming(node.id for node in settings)
    is_read = {edge.target for _, edge in edges if edge.relation not in OWNERSHIP}
    groups: dict[str, list[Node]] = {}
    for node in settings:
        groups.setdefault(node.name.partition(".")[0], []).append(node)
    own = (g for g in groups.values() if 2 * sum(node.id in is_read for node in g) >= len(g))
    return [node for group in own for node in group]


def _word(node: Node) -> str:
    """Return a word that any use would spell."""
    if node.kind == "route":
        return urls.key(node.name.partition(" ")[2])
    if node.kind == "file":
        return node.name.partition(".")[0].lstrip("_")
    return node.name.rpartition(".")[2]
