"""How code in other languages finds the methods of a service."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Rules, noted
from graphify.model import ids
from graphify.model.facts import Interface, Key

#: A method's folded name -> (its service's name, its id, its URL). Any method also gives "" a row.
RPCS = ":protobuf:rpc"


def folded(name: str) -> str:
    """`GetUser` is `getUser` in Java, and `get_user` in Rust."""
    return name.replace("_", "").lower()


class Protobuf(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for service, name, url in noted(interface, "rpc"):
            yield (RPCS, folded(name)), (service, ids.node_id(path, f"{service}.{name}"), url)
            yield (RPCS, ""), ("", "", "")


RULES = Protobuf()
