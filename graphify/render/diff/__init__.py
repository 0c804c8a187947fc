"""A diff for a terminal, a pull request, a program or a browser: one module each.

`outline` decides what people are told, so that text and Markdown agree.
"""
