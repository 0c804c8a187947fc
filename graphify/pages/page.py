"""Joins data, styles and scripts into one page that may load nothing and run nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from graphify.model.errors import UsageError
from graphify.model.settings import Settings
from graphify.pages import payload
from graphify.pages.insights import Insights
from graphify.pages.payload import Marks as Marks
from graphify.query.communities import Partition
from graphify.query.network import Network

NODE_LIMIT = Settings().viz_node_limit

_ASSETS = Path(__file__).with_name("assets")
_LIBRARIES = ("vendor/graphology.umd.min.js", "vendor/sigma.min.js")
_COMMON = ("dom.js", "data.js", "source.js")
_VIEWS = ("filters.js", "scenes.js", "stage.js", "panel.js", "board.js", "entries.js", "folders.js")
_NO_INSIGHTS = Insights()
_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def node_limit(settings: Settings | None = None) -> int:
    """Return the most nodes to draw at once. The environment overrides .graphifyrc."""
    text = os.environ.get("GRAPHIFY_VIZ_NODE_LIMIT", "").strip()
    if text and not text.isdecimal():
        raise UsageError(f"GRAPHIFY_VIZ_NODE_LIMIT is `{text}`. Give it a whole number.")
    return int(text) if text else (settings or Settings()).viz_node_limit


def graph_html(
    network: Network,
    partition: Partition,
    title: str = "Graph",
    node_limit: int = NODE_LIMIT,
    marks: Marks | None = None,
    insights: Insights = _NO_INSIGHTS,
    review: Mapping[str, object] | None = None,
) -> bytes:
    """Return graph.html. With marks, it is coloured by them in place of the communities.

    Whatever is marked as removed must be in the network too. A limit of 0 is no limit.
    With the `review` of a diff, the page opens on that.
    """
    roles = payload.visible_roles(network, insights, marks or {})
    data = payload.tables(network, marks or {}) | payload.geometry(network, partition, roles)
    data |= payload.findings(network, insights, roles) | payload.source_links(network, insights)
    data["limit"] = min(node_limit, len(network.nodes)) or len(network.nodes)
    data["review"] = review
    scripts, styles = (["verdict.js"], ["verdict.css"]) if review else ([], [])
    ours = (*_COMMON, *_VIEWS, *scripts, "graph.js")
    return page(title, asset("graph.html"), ours, _LIBRARIES, payload.encode(data), styles)


def tree_html(
    network: Network, title: str = "Graph", batch: int = 200, insights: Insights = _NO_INSIGHTS
) -> bytes:
    """Return GRAPH_TREE.html, which lists `batch` children of a node at a time."""
    data = payload.tables(network, {}) | payload.source_links(network, insights) | {"batch": batch}
    return page(title, asset("tree.html"), (*_COMMON, "tree.js"), (), payload.encode(data))


def page(
    title: str,
    body: str,
    scripts: Sequence[str] = (),
    libraries: Sequence[str] = (),
    data: str = "",
    styles: Sequence[str] = (),
) -> bytes:
    """Wrap markup in a page. Scripts, libraries and further styles are names of assets."""
    style = "".join(map(asset, ("style.css", *styles)))
    code = [re.sub(r"//# sourceMappingURL=\S+", "", asset(name)) for name in libraries]
    if libraries:
        folder = (_ASSETS / libraries[0]).parent
        licences = (file.read_text("utf-8") for file in sorted(folder.glob("*.LICENSE")))
        code[0] = "/*\n{}*/\n{}".format("\n".join(licences), code[0])
    if scripts:
        code.append('"use strict";\n' + "\n".join(map(asset, scripts)))
    allowed = " ".join(map(_hash, code)) or "'none'"
    policy = (
        f"default-src 'none'; script-src {allowed}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{text(title)}</title>\n<style>{style}</style>",
        body,
        f'<script id="data" type="text/plain">{data}</script>' if data else "",
        *(f"<script>{script}</script>" for script in code),
        "</html>\n",
    ]
    return "\n".join(lines).encode()


def text(name: str) -> str:
    """Make a name safe as text or as a quoted attribute, in HTML and in XML."""
    return html.escape(_UNPRINTABLE.sub("\ufffd", name))


def asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
