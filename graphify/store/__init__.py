"""Keeps facts and the linked graph in SQLite. Whatever is here can be rebuilt from the sources.

All SQL stays inside. Imports `model` only, and nothing slow: every query starts by opening a store.
"""

from graphify.store.database import StoreDamaged, StoreUnwritable
from graphify.store.facts import FactStore
from graphify.store.graph import Counts, FileInfo, GraphStore
from graphify.store.packing import PackedFacts

__all__ = [
    "Counts",
    "FactStore",
    "FileInfo",
    "GraphStore",
    "PackedFacts",
    "StoreDamaged",
    "StoreUnwritable",
]
