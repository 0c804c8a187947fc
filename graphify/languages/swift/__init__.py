"""Swift.

Resolved: names across a module, by `Sources/<name>` or a path in `Package.swift`; extensions in any
file, of protocols and outside types too; `implements` for a conformance, and no edge for a raw
type; overloads by label and type; optional bindings; `.init()` and `.make()` where a type is
expected; `$0`; computed properties.

Not resolved: a chain that starts with `.name`; an enum's payload; `where` clauses; macros and
result builders; key paths; Objective-C names; Xcode's targets (the nearest folder wins); `#if` (all
branches are read).
"""
