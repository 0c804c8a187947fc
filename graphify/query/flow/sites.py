"""The references of a stored tree, by the name that they use."""

from __future__ import annotations

from collections import defaultdict

from graphify.languages.checks import Site
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.query.program import StoredProgram

#: Methods that put their last argument into a collection, in any of the languages.
ADDING = frozenset({"append", "add", "push", "unshift", "insert", "appendleft", "set", "prepend"})


class FileSites:
    def __init__(self, program: StoredProgram, path: str) -> None:
        #: A callee's last name -> its calls.
        self.calls: dict[str, list[Site]] = defaultdict(list)
        #: A line -> the calls on it.
        self.on_line: dict[int, list[Site]] = defaultdict(list)
        #: A receiver -> the nodes that use members of it -> those members.
        self.members: dict[Expr, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for site in program.sites(path):
            named = site.named
            if site.is_call:
                self.calls[ex.last_name(named)].append(site)
                for line in site.lines:
                    self.on_line[line].append(site)
            if named and named[0] == ex.MEMBER and named[1] and site.context != "write":
                self.members[named[1]][site.source].add(named[2])
