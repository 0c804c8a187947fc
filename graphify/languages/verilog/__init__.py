"""Verilog and SystemVerilog, read by hand.

tree-sitter-systemverilog 0.4.1 finds errors in one of Ibex's files in seven, and takes 23 MB.

Resolved: instances of modules and interfaces, in any file; packages and their imports; includes,
and the scope that they lend a file; macros; functions and tasks; classes, typed variables and
`new`.

Not resolved: what a macro expands to (all branches of an `` `ifdef `` are read); signals and
parameters, which have no nodes; UVM's factory. A `.v` file that looks like Coq or V is skipped.
"""
