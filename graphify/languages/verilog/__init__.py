"""Verilog and SystemVerilog, read by hand: the grammar fails on nine real files in ten."""
