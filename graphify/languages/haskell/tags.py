"""Haskell's own expression, and the keys that keep its namespaces apart."""

#: (tag, name, qualifier, key)
NAME = "haskell name"
#: What a data constructor's key starts with, since a type may have the same name.
CONSTRUCTOR = "constructor "
