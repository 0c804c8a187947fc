"""Rust and Cargo. Imports `model` and the shared modules of `languages` only.

Resolved: module trees, `#[path]`, `use` trees, globs and `pub use`; Cargo's path, renamed, patched
and workspace dependencies; `impl` blocks in any file, blanket ones too; traits and bounds; `Deref`,
`?` and patterns; `macro_rules!`, and calls and items in a macro's arguments.

Not resolved: what a macro or a `derive` generates; `cfg` (all variants are read); types inferred
from a later use; which of several `impl`s of one generic trait is meant (each gets an edge). A
variant's edges go to its enum.
"""
