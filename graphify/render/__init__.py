"""Turns the stored graph into files. May not import workflows, cli or mcp, and never runs git.

Hooks and the merge driver load this package, so it imports none of its modules here.
"""
