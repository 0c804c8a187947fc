"""Following files and symbols from one revision to another, across moves and renames.

A pair is made only where the evidence singles it out on both sides. A doubtful one stays a removal
and an addition, which is never wrong.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from graphify.model import ids, kinds
from graphify.model.graph import Node

#: Two files or two classes are one if they share this much of what they hold.
_LIKENESS = 0.5
#: A member that more owners than this share, such as `__init__`, is no evidence of a pair.
_COMMON = 20
#: A shorter body may well be written twice by chance.
_TELLING_LINES = 3

_Key = Callable[[Node], Hashable]


def match(
    before: Iterable[Node], after: Iterable[Node], same_files: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Return old id -> new id, sorted, for the files and symbols that moved or were renamed.

    Pass all nodes of the files that differ. `same_files` maps old paths to new ones where the
    caller knows better, as `same_content` does.
    """
    matcher = _Matcher({node.id: node for node in before}, {node.id: node for node in after})
    for old, new in (same_files or {}).items():
        matcher.pair(old, new)
    matcher.run()
    return dict(sorted(matcher.moves.items()))


def same_content(gone: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """Pair removed files with added ones, each given as path -> blob id, by equal content."""
    pairs: dict[str, str] = {}
    # Of equal files, such as empty ones, the end of the path tells which is which.
    for parts in (3, 2, 1, 0):
        taken = set(pairs.values())
        old_keys, new_keys = (
            [(p, (blob, *p.split("/")[::-1][:parts])) for p, blob in side.items() if p not in done]
            for side, done in ((gone, pairs), (new, taken))
        )
        pairs.update(_unique_pairs(old_keys, new_keys))
    return pairs


def owner_id(node: Node) -> str:
    """Return the id of the symbol or the file that holds a node; "" for a file."""
    path, qualified = ids.split_id(node.id)
    if not qualified:
        return ""
    end = qualified.rfind(f".{node.name}")
    return ids.node_id(path, qualified[: max(end, 0)])


def edit(old: Node, new: Node) -> str:
    """Return `signature`, `body` or "": what differs in a symbol, apart from its name and place."""
    if old.digest == new.digest:
        return ""
    headers = ("".join(n.signature.replace(n.name, "", 1).split()) for n in (old, new))
    return "body" if len(set(headers)) == 1 else "signature"


class _Matcher:
    def __init__(self, before: dict[str, Node], after: dict[str, Node]) -> None:
        self.moves: dict[str, str] = {}
        self._gone = {id: node for id, node in before.items() if id not in after}
        self._new = {id: node for id, node in after.items() if id not in before}
        self._held_before, self._held_after = _held(before), _held(after)

    def run(self) -> None:
        """Try the evidence from the strongest to the weakest."""
        if not self._gone or not self._new:
            return
        self._by_likeness({"file"})
        self._by(lambda n: _is_symbol(n) and (_qualified(n), n.kind, n.digest))
        self._by_likeness(kinds.CONTAINERS)
        self._by(lambda n: _has_distinct_body(n) and (n.name, n.digest))
        self._by(lambda n: n.signature and (_qualified(n), n.kind, n.signature))
        self._with_siblings()
        self._by(self._place_and_text)
        self._by(lambda n: _has_distinct_body(n) and (n.kind, n.digest))
        self._by(lambda n: n.kind == "file" and not self._holds(n) and n.name)

    def pair(self, old: str, new: str) -> None:
        """Pair two nodes, and then their members of equal name."""
        if old not in self._gone or new not in self._new:
            return
        del self._gone[old], self._new[new]
        self.moves[old] = new
        inside = {n.id.removeprefix(new): n.id for n in self._held_after.get(new, ())}
        for node in self._held_before.get(old, ()):
            self.pair(node.id, inside.get(node.id.removeprefix(old), ""))

    def _with_siblings(self) -> None:
        """Pair an edited member by name, within the class that its siblings moved to."""
        homes = {new.id: owner for owner, held in self._held_after.items() for new in held}
        for owner, held in sorted(self._held_before.items()):
            went = {homes[self.moves[node.id]] for node in held if node.id in self.moves}
            if len(went) == 1 and ids.split_id(owner)[1]:
                there = {node.name: node.id for node in self._held_after[went.pop()]}
                for node in held:
                    self.pair(node.id, there.get(node.name, ""))

    def _holds(self, node: Node) -> bool:
        return node.id in self._held_before or node.id in self._held_after

    def _place_and_text(self, node: Node) -> Hashable:
        if not _is_symbol(node) or node.kind in kinds.CONTAINERS:
            return None
        owner = owner_id(node)
        # `A = None` and `B = None` are one only if they stand in one place.
        line = node.line if node.line == node.end_line else 0
        return self.moves.get(owner, owner), node.kind, node.digest, line

    def _by(self, key: _Key) -> None:
        """Pair nodes whose key is unique on both sides. A falsy key leaves a node out."""
        old, new = (
            [(id, found) for id, node in side.items() if (found := key(node))]
            for side in (self._gone, self._new)
        )
        for pair in sorted(_unique_pairs(old, new).items()):
            self.pair(*pair)

    def _by_likeness(self, among: Iterable[str]) -> None:
        wanted = set(among)
        old, new = (
            {id: _member_keys(id, held) for id, node in side.items() if node.kind in wanted}
            for side, held in ((self._gone, self._held_before), (self._new, self._held_after))
        )
        holders = defaultdict(list)
        for id, traits in new.items():
            for trait in traits:
                holders[trait].append(id)
        scored = []
        for id, traits in old.items():
            rare = (holders[trait] for trait in traits if len(holders[trait]) <= _COMMON)
            for other in {other for group in rare for other in group}:
                shared = traits & new[other]
                likeness = len(shared) / max(len(traits), len(new[other]))
                same_name = self._gone[id].name == self._new[other].name
                # Equal member names are weak evidence: both may implement one interface.
                if likeness >= _LIKENESS and (same_name or any(text for _, text in shared)):
                    scored.append((likeness + same_name, id, other))
        for score in sorted({score for score, _, _ in scored}, reverse=True):
            tied = [
                (a, b) for s, a, b in scored if s == score and a in self._gone and b in self._new
            ]
            olds, news = Counter(a for a, _ in tied), Counter(b for _, b in tied)
            for a, b in sorted(tied):
                if olds[a] == news[b] == 1:
                    self.pair(a, b)


def _held(nodes: Mapping[str, Node]) -> dict[str, list[Node]]:
    held = defaultdict(list)
    for node in nodes.values():
        owner = owner_id(node)
        held[owner if owner in nodes else ids.split_id(node.id)[0] if owner else ""].append(node)
    return dict(held)


def _member_keys(id: str, held: Mapping[str, list[Node]]) -> set[tuple[str, int]]:
    """Return the names of all that a node holds, once alone and once with their text."""
    traits, waiting = set(), [id]
    while waiting:
        for node in held.get(waiting.pop(), ()):
            traits |= {(node.name, 0), (node.name, node.digest)}
            waiting.append(node.id)
    return traits


def _unique_pairs(
    old: Iterable[tuple[str, Hashable]], new: Iterable[tuple[str, Hashable]]
) -> dict[str, str]:
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for id, key in items:
            groups[key][side].append(id)
    return {a[0]: b[0] for a, b in groups.values() if len(a) == len(b) == 1}


def _qualified(node: Node) -> str:
    return ids.split_id(node.id)[1]


def _is_symbol(node: Node) -> bool:
    return node.kind != "file"


def _has_distinct_body(node: Node) -> bool:
    """A class's digest leaves out its members, and so says little."""
    long = node.end_line - node.line + 1 >= _TELLING_LINES
    return long and _is_symbol(node) and node.kind not in kinds.CONTAINERS
