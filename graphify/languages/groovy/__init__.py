"""Groovy. Its grammar fails on most real files, so this folder has a reader of its own.

Resolved: imports as in Java, and calls to and from Java; classes, traits and scripts, with Gradle
files and `Jenkinsfile`; calls without parentheses and in strings; `def` variables and undeclared
results; properties and their getters; `it` in `each`, `collect` and their like.

Not resolved: a closure's delegate, so most of a build script; `methodMissing` and metaclasses; AST
transformations; Jenkins's `vars/`; types of untyped parameters. The reader is our own, and only
reports brackets and quotes that do not pair up.
"""
