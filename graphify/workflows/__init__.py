"""Whole jobs, from git to files on disk: update, hooks, merge, check.

Each returns plain values and prints nothing. May not import `cli` or `mcp`.
"""
