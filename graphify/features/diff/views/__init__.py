"""A diff for a terminal, a pull request, a program or a browser: one module each.

`verdict`, `outline` and `focus` decide what people are told, so that text and Markdown agree.
"""
