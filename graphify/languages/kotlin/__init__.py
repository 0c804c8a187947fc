"""Kotlin. What it shares with the other languages of the JVM is in `languages.shared.jvm`.

Resolved: imports as in Java, and calls to and from Java; top-level and extension functions;
constructor properties, objects, companions; smart casts; `it`, scope functions and lambdas with a
receiver; `typealias`; callable references.

Not resolved: an extension on a receiver of unknown type, or one that is a member of a class in
another file; delegates other than `lazy`; context parameters; properties read from Java through
their getters.
"""
