"""Fortran, read by hand: tree-sitter-fortran 0.6.0 does not parse fixed form."""
