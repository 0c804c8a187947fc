"""Writing a local graph: one that git does not see."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from graphify.project import layout
from graphify.project.choices import REMEMBERED
from graphify.project.folder import read_file, write_files
from graphify.project.project import Project

if TYPE_CHECKING:
    from graphify.project.output import NodeFields
    from graphify.store import GraphStore

#: Holds the `GraphStore.state` that the files were written from.
_STATE = ".state"
#: The same for the report, which no hook writes.
REPORT_STATE = ".report-state"


def write(
    project: Project, store: GraphStore, *, verify: bool, fields: NodeFields | None = None
) -> list[str]:
    """Write the store's graph, and return the names of the files that changed.

    Without `verify`, as in a hook, a graph.json that is too large to load is left as it is.
    """
    from graphify.project.local_writer import write_local

    write_files(project.out, {_STATE: None})
    graph = project.out / layout.GRAPH
    whole = verify or not graph.is_file() or graph.stat().st_size <= layout.MAX_GRAPH_BYTES
    changed = write_local(store, project.out, project.blob_id, verify, fields, whole)
    write_files(project.out, {_STATE: store.state.encode() if whole else b"mixed"})
    return changed


def exists(out: Path) -> bool:
    """Whether a folder holds a local graph of ours."""
    return read_file(out, layout.IGNORE) == layout.LOCAL_IGNORE and (out / layout.STAMP).exists()


def written_from(out: Path) -> str:
    """Return the `GraphStore.state` behind a local graph's files; "" if there are none."""
    whole = exists(out) and (out / layout.GRAPH).exists()
    return (read_file(out, _STATE) or b"").decode("ascii", "replace") if whole else ""


def leftovers(out: Path) -> list[str]:
    """Return the names of the state files that a local graph has left in a folder."""
    return [name for name in (_STATE, REMEMBERED) if (out / name).exists()]
