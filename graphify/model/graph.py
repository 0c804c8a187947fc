"""The linked graph, one file at a time."""

from __future__ import annotations

import marshal
from collections.abc import Sequence
from typing import Any, NamedTuple

from graphify.model import kinds
from graphify.model.ids import split_id

# Scores are whole percentages. docs/languages.md gives the criterion of each.
EXTRACTED = 100
STRUCTURAL = 95
STRONG = 85
FAIR = 75
WEAK = 65
GUESS = 55
AMBIGUOUS = 30

#: Relations from an owner to its member. All others say that the source depends on the target.
OWNERSHIP = frozenset({"contains", "method", "defines"})
#: Relations from a type to its supertype.
SUBTYPING = frozenset({"inherits", "implements", "mixes_in", "embeds"})
#: Relations from a file or function to what it loads.
IMPORTING = frozenset({"imports", "imports_from", "dynamic_import", "re_exports", "includes"})
#: From a template to a component, which may be a file or come from an outside package.
USES_COMPONENT = "uses_component"
#: From a view to its template.
RENDERS = "renders"

#: From code to a field. These edges, like the fields, are in the store and in no output file.
READS, WRITES = "reads", "writes"
#: A reference that makes no edge. It says where a value must fit a type, for `diff` to check.
CONVERTS = "converts"

#: From a route to its handler, and from code that sends a request to the route that answers it.
HANDLES, REQUESTS = "handles", "requests"
#: The context of a request to a route whose router is on no application that was seen.
UNMOUNTED = "unmounted"

#: The start of the context of a call that is derived from the flow of values. Its evidence follows.
FLOW = "flow: "

#: From a migration to the table, column or routine that it changes.
ALTERS = "alters"
#: The context of an edge from a model to its table, or to a column.
MAPPED = "model"

# Why a reference has no edge.
EXTERNAL = "external"  # It leads out of the project. Every other reason means "unknown".
UNKNOWN_RECEIVER = "unknown receiver"
UNKNOWN_NAME = "unknown name"
MISSING_MEMBER = "missing member"
MISSING_MODULE = "missing module"
UNKNOWN_ROUTE = "unknown route"  # A request that no route of the project fits.
DYNAMIC = "dynamic"  # A call of a parameter, a local or a field whose value is not known.
TOO_COMPLEX = "too complex"  # Resolving it went past the linker's limits.
INTERNAL_ERROR = "internal error"
#: The linker looked in the right place and found nothing. Other reasons leave room for doubt.
MISSING = frozenset({UNKNOWN_NAME, MISSING_MEMBER, MISSING_MODULE})


def confidence(score: int) -> str:
    if score == EXTRACTED:
        return "EXTRACTED"
    return "INFERRED" if score > AMBIGUOUS else "AMBIGUOUS"


def label_of(name: str, kind: str) -> str:
    if kind in kinds.MEMBERS:
        return f".{name}()"
    return f"{name}()" if kind in kinds.FUNCTIONS else name


class Node(NamedTuple):
    id: str
    #: The bare name; for a file, its base name.
    name: str
    #: `file`, or one of `model.kinds`.
    kind: str
    line: int
    end_line: int
    signature: str = ""
    digest: int = 0
    file_type: str = "code"

    @property
    def is_prose(self) -> bool:
        """Whether it belongs to a document. A document's edges are not dependencies on code."""
        return self.file_type != "code"

    @property
    def is_modelled(self) -> bool:
        """Whether a language model produced it. Its signature is then the model's summary."""
        return self.file_type in ("concept", "rationale")

    @property
    def qualified(self) -> str:
        """The name with those of its owners. A route's id lacks the prefixes of other files."""
        return self.name if self.kind == "route" else split_id(self.id)[1] or self.name

    @property
    def label(self) -> str:
        return label_of(self.name, self.kind)


class Edge(NamedTuple):
    """All uses of a target by a source in one relation."""

    source: str
    target: str
    relation: str
    score: int
    #: How the target is used, such as `call` or `parameter_type`; may be empty.
    context: str
    #: Every use site, in the file whose graph holds the edge.
    lines: tuple[int, ...]

    @property
    def is_flow(self) -> bool:
        return self.context.startswith(FLOW)


class Unresolved(NamedTuple):
    """Uses of a name that gave no edge."""

    source: str
    name: str
    relation: str
    reason: str
    lines: tuple[int, ...]


class FileGraph(NamedTuple):
    """What one file contributes: its nodes, and the edges that its text gives rise to.

    Nodes are sorted by id, so the file's own comes first; edges by source, target and relation. An
    edge's source is one of these nodes, except where the file adds to a type declared elsewhere.
    """

    path: str
    nodes: list[Node]
    edges: list[Edge]
    unresolved: list[Unresolved]
    #: How many use sites were resolved within the project.
    resolved: int
    #: Its fields and enum members, and its uses of anyone's: sorted as nodes and edges are.
    fields: Sequence[Node] = ()
    accesses: Sequence[Edge] = ()

    def pack(self) -> bytes:
        tables = (self.nodes, self.edges, self.unresolved, self.fields, self.accesses)
        return marshal.dumps((self.path, *([*map(tuple, rows)] for rows in tables), self.resolved))

    @staticmethod
    def unpack(packed: bytes) -> FileGraph:
        return FileGraph.of_rows(marshal.loads(packed))

    @staticmethod
    def nodes_of(packed: bytes) -> list[Node]:
        return [tuple.__new__(Node, row) for row in marshal.loads(packed)[1]]

    @staticmethod
    def of_rows(rows: Sequence[Any]) -> FileGraph:
        path, nodes, edges, unresolved, fields, accesses, resolved = rows
        make = tuple.__new__  # Twice as fast as `_make`, and every query goes through here.
        return FileGraph(
            path,
            [make(Node, row) for row in nodes],
            [make(Edge, row) for row in edges],
            [make(Unresolved, row) for row in unresolved],
            resolved,
            [make(Node, row) for row in fields] or (),
            [make(Edge, row) for row in accesses] or (),
        )
