"""Lisp's own expression, and its namespaces."""

#: (tag, name, package, namespace, the package that it is read in)
SYMBOL = "lisp symbol"

FUNCTION, VARIABLE, CLASS = "function", "variable", "class"
