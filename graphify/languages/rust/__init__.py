"""Rust and Cargo. Imports `model` and the shared modules of `languages` only."""
