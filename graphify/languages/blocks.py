"""For languages that are read by hand: nested definitions, their locals, and lists of tokens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from graphify.languages.outline import Outline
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
        row.append(tuple(Declaration(kind, "", block.key, type, value, flags=block.flags)))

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
        if tuple(declaration) not in row:
            row.append(tuple(declaration))
        if node and node not in self._definitions:
            digest = crc32(text.replace(block.name, "", 1).encode(errors="replace"))
            place = (parent.node, block.line, block.end_line, block.signature, digest)
            self._definitions[node] = Definition(node, block.name, block.kind, *place)

    def _key(self, parent: Block, name: str) -> str:
        return f"{parent.key}.{self.fold(name)}" if parent.key else self.fold(name)


class Token(NamedTuple):
    #: The name of the group that matched it.
    kind: str
    text: str
    line: int
    start: int
    end: int


def scan(pattern: re.Pattern[str], text: str) -> Iterator[Token]:
    """Split a text by a pattern of named groups. What the group `skip` matches is dropped."""
    line, last = 1, 0
    for found in pattern.finditer(text):
        if found.lastgroup != "skip":
            line += text.count("\n", last, found.start())
            last = found.start()
            yield Token(found.lastgroup or "", found[0], line, last, found.end())


def read_branches(tokens: Sequence[Token], read: Callable[[Sequence[Token]], Facts]) -> Facts:
    """Read all branches of conditional compilation or, if they split a construct, each first one.

    Its directives are the tokens of the kinds `if`, `else` and `endif`.
    """
    code = [token for token in tokens if token.kind not in ("if", "else", "endif")]
    facts = read(code)
    if not facts.problem or len(code) == len(tokens):
        return facts
    first: list[Token] = []
    taken: list[bool] = []
    for token in tokens:
        if token.kind == "if":
            taken.append(True)
        elif token.kind in ("else", "endif"):
            taken[-1:] = [False] if taken and token.kind == "else" else []
        elif all(taken):
            first.append(token)
    fewer = read(first)
    return facts if fewer.problem else fewer


class Tokens:
    """A list of tokens that may be read past its ends, and knows which brackets pair."""

    def __init__(self, tokens: Sequence[Token], fold: Callable[[str], str] = str) -> None:
        self._tokens = tokens
        self._words = [fold(token.text) for token in tokens]
        last = tokens[-1] if tokens else Token("", "", 1, 0, 0)
        self._end = Token("", "", last.line, last.end, last.end)
        self._ends: dict[int, int] = {}
        #: The lines of brackets without a partner.
        self.unpaired: list[int] = []
        opened: list[int] = []
        for at, token in enumerate(tokens):
            if token.kind == "open":
                opened.append(at)
            elif token.kind == "close" and opened:
                self._ends[opened.pop()] = at + 1
            elif token.kind == "close":
                self.unpaired.append(token.line)
        self.unpaired += [tokens[at].line for at in opened]

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, at: int) -> Token:
        return self._tokens[at] if 0 <= at < len(self._tokens) else self._end

    def word(self, at: int) -> str:
        """A token's folded text; "" past the ends."""
        return self._words[at] if 0 <= at < len(self._words) else ""

    def after(self, at: int) -> int:
        """The position after a token, or after the whole group if it opens one."""
        return self._ends.get(at, at + 1)

    def find(self, at: int, *words: str) -> int:
        """The next of these words outside any brackets, or the end of the surrounding group."""
        while at < len(self) and self._words[at] not in words and self[at].kind != "close":
            at = self.after(at)
        return at
