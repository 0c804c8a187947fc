"""Questions about a graph. Each returns plain values, and `text` and `records` present them.

Reads the graph only through `graph.Graph`. It opens no file, prints nothing, and may not import
`render`, `workflows` or `cli`, nor any library that is slow to load.
"""
