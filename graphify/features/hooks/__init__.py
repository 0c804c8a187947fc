"""Keeps the graph in step with git: `init`, hooks, merging, `check`, `resolve` and `status`."""
