"""Pictures of the graph, each one file that needs no network.

May not import workflows, cli or mcp. Hooks never load it.
"""

from graphify.render.viewer.page import NODE_LIMIT, Marks, graph_html, node_limit, tree_html

__all__ = ["NODE_LIMIT", "Marks", "graph_html", "node_limit", "tree_html"]
