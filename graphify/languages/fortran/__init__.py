"""Fortran, read by hand: the grammar knows no fixed form."""
