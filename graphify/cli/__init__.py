"""The command line: one module for each command, which reads arguments, calls and prints.

A command is a function annotated as `arguments` describes, and a line in the table in
`graphify/__main__.py`. Only `app` and `help_text` import typer. All output goes through `terminal`.
"""
