"""`history` and `log`: a project's growth, and the commits that changed one symbol."""
