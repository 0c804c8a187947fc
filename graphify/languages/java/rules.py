"""Java finds names by the JVM's common rules alone."""

from __future__ import annotations

from graphify.languages.jvm import JvmRules


class Java(JvmRules):
    folder = "java"


RULES = Java()
