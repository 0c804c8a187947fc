"""Apex, whose syntax is close to Java's and whose classes share one namespace."""
