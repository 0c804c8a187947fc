"""Turns a commit, the staged tree, the work tree or a plain folder into {path: blob id}.

This is the only package that runs or reads git. It may import `model` and nothing else of ours.
Every path that it takes or returns is in the form of `model.ids.escape_path`; a `Repository`'s
paths start at its top, and a snapshot's at the graph's root.
"""
