"""What a test replaces by name: `patch("shop.mail.send")` and `patch.object(Cart, "total")`."""

from __future__ import annotations

from graphify.frameworks.arguments import node_of
from graphify.frameworks.file import File
from graphify.frameworks.python.paths import link_path
from graphify.languages.python.names import BUILTINS
from graphify.model import expressions as ex
from graphify.model.graph import STRONG
from graphify.model.urls import HOLE

_PACKAGES = ("python/unittest", "pypi/mock", "pypi/pytest", "pypi/pytest_mock")
_PATCHERS = ("patch", "patch.object", "$monkeypatch.setattr", "MonkeyPatch().setattr")
_FIXTURES = (".$mocker.", ".$monkeypatch.")


def link(file: File) -> None:
    if not file.hints_at("mock"):
        return
    for use in file.calls(*_PATCHERS):
        given = use.positional
        is_patcher = use.origin.package in _PACKAGES or use.origin.path().startswith(_FIXTURES)
        if not given or not is_patcher:
            continue
        source, path = file.source(use), given[0].text()
        if HOLE not in path:
            may_be_new = use.keyword("create") or use.keyword("raising")
            must_exist = not may_be_new and path.rpartition(".")[2] not in BUILTINS
            link_path(file, source, path, use.line, must_exist=must_exist)
        elif (name := use.text("1")) and use.name != "patch":
            for symbol in given[0].inner(ex.member(given[0].expression, name)).symbols():
                file.link(source, "references", node_of(symbol), use.line, "dotted path", STRONG)
