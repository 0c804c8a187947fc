"""Scala. What it shares with the other languages of the JVM is in `languages.shared.jvm`.

Resolved: imports as in Java, also relative, renamed and hidden; calls to and from Java; chained
packages and package objects; companions, which share their class's node; `apply`; methods called
without parentheses, or infix by name; traits and self types; case patterns; `for`; `_`; Scala 3
enums and extensions.

Not resolved: implicit conversions and givens; symbolic operators; custom extractors; `export`;
macros; several packages side by side in one file; wildcard imports count for the whole file.
"""
