"""Frameworks for Rust."""
