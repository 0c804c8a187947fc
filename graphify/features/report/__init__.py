"""GRAPH_REPORT.md, the viewer's page and the exports. No hook writes them."""
