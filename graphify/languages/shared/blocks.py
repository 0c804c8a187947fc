"""For languages that are read by hand: nested definitions and their locals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from zlib import crc32

from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Definition, Facts

_MAX_SIGNATURE = 240
#: Of a chain of members and calls, only this many steps are followed.
MAX_STEPS = 12


@dataclass(eq=False)
class Block:
    """A definition while it is being read."""

    kind: str
    name: str = ""
    key: str = ""
    #: The qualified name of the node that its code belongs to.
    node: str = ""
    parent: Block | None = None
    line: int = 1
    end_line: int = 0
    signature: str = ""
    in_graph: bool = True
    #: It only announces a definition, which has the node if it follows.
    is_prototype: bool = False
    type: Expr = None
    bases: list[tuple[str, Expr]] = field(default_factory=list)
    flags: tuple[str, ...] = ()
    #: A folded name -> what that local holds.
    locals: dict[str, Expr] = field(default_factory=dict)

    def outwards(self) -> Iterator[Block]:
        block: Block | None = self
        while block:
            yield block
            block = block.parent


class Blocks(Outline):
    """An outline with scopes. Keys are `fold`ed, and nodes keep the case of their names."""

    def __init__(self, text: str, fold: Callable[[str], str] = str) -> None:
        super().__init__(text)
        self.fold = fold
        self.block = self.top = Block("file")
        #: The first block under each key.
        self.known: dict[str, Block] = {}
        self.problem = ""
        self._blocks: list[Block] = []
        self._open: list[Block] = []

    def open(
        self,
        name: str,
        kind: str,
        line: int,
        *,
        parent: Block | None = None,
        in_graph: bool = True,
        signature: str = "",
    ) -> Block:
        """Enter a definition. `parent` is the owner of one that is written apart from that."""
        parent = parent or self.block
        node = f"{parent.node}.{name}" if parent.node else name
        block = Block(kind, name, self._key(parent, name), node, parent, line, in_graph=in_graph)
        first = self.known.setdefault(block.key, block)
        block.node = parent.node if not in_graph else first.node if first.in_graph else node
        written = signature or "".join(self._lines[line - 1 : line])
        block.signature = " ".join(written.split())[:_MAX_SIGNATURE].rstrip(" ;{")
        self._blocks.append(block)
        self._open.append(self.block)
        self.block = block
        return block

    def close(self, line: int) -> None:
        if self._open:
            self.block.end_line = line
            self.block = self._open.pop()
        else:
            self.stumble(line)

    def declare(self, name: str, kind: str, type: Expr = None, value: Expr = None) -> None:
        """Declare a member of the current block that has no node: a field, a variable, an alias."""
        block = self.block
        row = self._rows.setdefault(self._key(block, name), [])
        row.append(Declaration(kind, "", block.key, type, value, flags=block.flags))

    def local(self, name: str) -> Expr:
        """What a local holds; None if no local has that name."""
        folded = self.fold(name)
        for block in self.block.outwards():
            if folded in block.locals:
                return block.locals[folded] or ex.local(name)
        return None

    def free(self, name: str) -> Expr:
        return ex.name(name, self.block.key)

    def refer(self, relation: str, target: Expr, line: int, context: str = "") -> None:
        self.use(self.block.node, relation, target, line, context)

    def inherit(self, relation: str, type: Expr, line: int) -> None:
        self.block.bases.append((relation, type))
        self.refer(relation, type, line)

    def stumble(self, line: int) -> None:
        self.problem = self.problem or f"syntax error: line {line}"

    def finish(self) -> Facts:
        while self._open:
            self.stumble(self.block.line)
            self.close(len(self._lines))
        # Each line counts towards the innermost definition that holds it.
        owners = [""] * len(self._lines)
        for block in self._blocks:
            if block.in_graph:
                span = slice(block.line - 1, block.end_line)
                owners[span] = [block.node] * len(owners[span])
        texts: dict[str, list[str]] = {}
        for owner, line in zip(owners, self._lines, strict=True):
            texts.setdefault(owner, []).extend(line.split())
        for block in sorted(self._blocks, key=lambda block: block.is_prototype):
            self._add(block, "".join(texts.get(block.node, ())))
        return self.facts(self.problem)

    def _add(self, block: Block, text: str) -> None:
        parent = block.parent or self.top
        node = block.node if block.in_graph else ""
        declaration = Declaration(
            block.kind, node, parent.key, block.type, bases=tuple(block.bases), flags=block.flags
        )
        row = self._rows.setdefault(block.key, [])
        if declaration not in row:
            row.append(declaration)
        if node and node not in self._definitions:
            digest = crc32(text.replace(block.name, "", 1).encode(errors="replace"))
            place = (parent.node, block.line, block.end_line, block.signature, digest)
            self._definitions[node] = Definition(node, block.name, block.kind, *place)

    def _key(self, parent: Block, name: str) -> str:
        return f"{parent.key}.{self.fold(name)}" if parent.key else self.fold(name)
