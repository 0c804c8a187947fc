"""The services of a `.proto` file, and their methods."""

from __future__ import annotations

import re

from graphify.languages.shared.outline import Outline
from graphify.model.facts import Facts

_NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")
_SERVICE = re.compile(r"\bservice\s+(\w+)\s*\{")
_RPC = re.compile(r"\brpc\s+(\w+)\s*\([^()]*\)\s*returns\s*\([^()]*\)")
_BRACE = re.compile("[{}]")


def read(text: str) -> Facts:
    outline = Outline(text)
    code = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n") or " ", text)
    package = "".join(f"{name}." for name in _PACKAGE.findall(code)[:1])

    def line(offset: int) -> int:
        return code.count("\n", 0, offset) + 1

    for service in _SERVICE.finditer(code):
        end = _end_of_block(code, service.end())
        place = (line(service.start()), line(end))
        owner = outline.define(service[1], "interface", *place, text=service[0])
        for rpc in _RPC.finditer(code, service.end(), end):
            place, signature = (line(rpc.start()), line(rpc.end())), " ".join(rpc[0].split())
            outline.define(rpc[1], "method", *place, owner=owner, signature=signature, text=rpc[0])
            outline.note("rpc", (owner, rpc[1], f"/{package}{owner}/{rpc[1]}"))
    return outline.facts()


def _end_of_block(code: str, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(code.rstrip())
