"""Where a graph's root and its output folder are."""

from __future__ import annotations

import os
from pathlib import Path

from graphify.model.errors import GraphifyError, UsageError
from graphify.model.settings import SETTINGS_FILE
from graphify.project import layout
from graphify.project.folder import Folder, may_take
from graphify.snapshot.repository import Repository
from graphify.snapshot.scope import OUTPUT_FOLDER

#: Any of these in a folder shows that a graph was built there.
_SIGNS = (layout.STAMP, layout.GRAPH, layout.PLAIN_STORE)


def locate(folder: Folder) -> tuple[Path, Repository | None]:
    path = Path(folder).resolve()
    if not path.exists():
        raise GraphifyError(f"{os.fspath(folder)} does not exist. Check the path.")
    if not path.is_dir():
        raise GraphifyError(f"{os.fspath(folder)} is a file. Name the folder that holds it.")
    return path, Repository.discover(path)


def is_root(folder: Path) -> bool:
    outputs = {folder / OUTPUT_FOLDER}
    if not os.path.isabs(name := _output_name()):
        outputs.add(folder / name)
    return os.path.isfile(folder / SETTINGS_FILE) or any(map(_holds_graph, outputs))


def _holds_graph(out: Path) -> bool:
    return any(os.path.exists(out / sign) for sign in _SIGNS)


def _output_name() -> str:
    return os.environ.get("GRAPHIFY_OUT", "").strip() or OUTPUT_FOLDER


def output_folder(root: Path, holder: Folder | None) -> Path:
    """Apply --out, which holds the output folder, and GRAPHIFY_OUT, which is its name or path."""
    name = _output_name()
    if holder is not None and os.path.isabs(name):
        name = OUTPUT_FOLDER
    base = root if holder is None else Path(holder).resolve()
    out = Path(os.path.normpath(base / name))
    if name == OUTPUT_FOLDER or root.is_relative_to(out):
        return base / OUTPUT_FOLDER
    if out.is_dir() and out.name != OUTPUT_FOLDER and not may_take(out):
        raise UsageError(
            f"GRAPHIFY_OUT names {out}, which holds other files. Name a new or an empty folder."
        )
    return out
