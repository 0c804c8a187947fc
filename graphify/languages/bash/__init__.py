"""Bash and the other Bourne shells.

Resolved: `source` and `.` with paths built from `$0`, `BASH_SOURCE`, `dirname`, `cd … && pwd`,
variables and globs, or named by a ShellCheck directive; functions of sourced files, and of the
scripts that source a library; `trap`; scripts that are run. A path below an unknown folder is
looked for above the script, then by its ending.

Not resolved: `eval`, aliases and computed commands; variables set in another file; functions passed
to another command; the order of redefinitions.
"""
