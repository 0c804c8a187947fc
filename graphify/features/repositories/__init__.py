"""One graph of several repositories: `merge-graphs` and the global graph."""
