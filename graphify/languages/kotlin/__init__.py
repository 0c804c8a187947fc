"""Kotlin. What it shares with the other languages of the JVM is in `languages.shared.jvm`."""
