"""Verilog and SystemVerilog, read by hand.

tree-sitter-systemverilog 0.4.1 finds errors in one of Ibex's files in seven, and takes 23 MB.
"""
