"""The command line: one module for each command, which reads arguments, calls and prints.

`commands` lists them, and only the invoked one is imported. All output goes through `terminal`.
Nothing but `__main__` imports this package.
"""
