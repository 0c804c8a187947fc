"""Bringing in what is no source file: the text of documents, web pages and a live schema."""
