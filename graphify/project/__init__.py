"""Finds a graph, keeps its store current, opens it at a revision, and writes graphify-out/.

Hooks and queries load this package, so it imports none of its modules here.
"""
