"""Apex, whose syntax is close to Java's and whose classes share one namespace.

Resolved: classes project-wide, and all names in any case; inner classes; overloads; properties;
triggers; `List`, `Set` and `Map`.

Not resolved: sObjects, SOQL and DML, which have no edges (nor does the trigger that DML fires);
`Type.forName`; flows and components that call Apex. A TeX or Visual Basic `.cls` file is skipped.
"""
