"""What shows only in the whole graph: communities, hubs, cycles, surprises and gaps.

Plain functions of a `network.Network`, each repeatable. It opens no file, prints nothing, and may
not import `render`, `workflows` or `cli`. Hooks never load it.
"""
