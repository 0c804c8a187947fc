"""The graph interface, and the algorithms on it that several features need.

Reads a graph only through `graph.Graph`. It opens no file and prints nothing.
"""
