"""What is particular to each language: one folder of queries, syntax and linking rules.

Imports `model` only. `registry` says which folder reads which files. `syntax` and `rules` are the
two interfaces that a folder implements, for `extract` and for `link`.
"""
