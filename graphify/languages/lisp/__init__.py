"""Common Lisp."""
