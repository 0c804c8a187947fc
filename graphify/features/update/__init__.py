"""Builds the graph and writes its files: `extract`, `update` and `watch`."""
