"""Solidity.

Resolved: every form of import, with `remappings.txt` and `foundry.toml`; inheritance and `super`;
modifiers and parents' constructors, as calls; `using … for`; overloads; calls through interfaces;
mappings and structs; events and errors, as references.

Not resolved: inline assembly; low-level calls and selectors; getters of public variables; `super`
follows the contract's own parents, not those of an heir; a `using` counts for its whole file.
"""
