"""Groovy. Its grammar fails on most real files, so this folder has a reader of its own."""
