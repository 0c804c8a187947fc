"""Coding agents: the files that tell them about the graph, and the guard that their hooks call.

Nothing here opens a store or runs git. `guard` and `activity` run before an agent's every read, so
they import no other part of graphify.
"""
