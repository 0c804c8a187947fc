"""What calls and decorators record of their arguments, and what imports of their use."""

import pytest
from support.memory import Project

from graphify.model import expressions as ex


def facts(path, text):
    return Project({path: text}).facts[path]


def plain(value):
    if value[0] == ex.LITERAL:
        return [*map(plain, value[1])] if isinstance(value[1], tuple) else value[1]
    if value[0] == ex.JOINED:
        return tuple(map(plain, value[1]))
    return {value[1]: plain(value[2])} if value[0] == ex.KEYWORD else value[0]


@pytest.mark.parametrize(
    ("path", "call"),
    [
        ("a.ts", 'get("/a", 3, true, `/b/${x}`, "/c/" + x, { to: ["d"] }, ...x)'),
        ("a.php", "<?php get('/a', 3, true, \"/b/$x\", '/c/' . $x, ['to' => ['d']], ...$x);"),
    ],
)
def test_a_call_keeps_its_literals(path, call):
    (target,) = (r.target for r in facts(path, call).references if r.relation == "calls")
    joined = [("/b/", ex.NAME), ("/c/", ex.NAME)]
    assert [*map(plain, target[2])] == ["/a", 3, True, *joined, [{"to": ["d"]}], ex.SPREAD]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", '@Route("/a") export class A { @Route("/b") private b() {} @Route("/c") c = 1 }'),
        ("a.js", '@Route("/a") class A { @Route("/b") b() {} @Route("/c") c = 1 }'),
        (
            "a.php",
            "<?php #[Route('/a')] class A {"
            "#[Route('/b')] function b() {} #[Route('/c')] const c = 1; }",
        ),
    ],
)
def test_decorators_keep_their_arguments(path, text):
    rows = facts(path, text).interface
    found = [plain(d[2][0]) for key in ("A", "A.b", "A.c") for d in rows[key][0].decorators]
    assert found == ["/a", "/b", "/c"]


@pytest.mark.parametrize(
    ("use", "context"),
    [
        ("let a: Shop; // Shop", "type_import"),
        ("let a: Shop.Kind, b: typeof Shop;", "type_import"),
        ("class A { constructor(shop: Shop) {} }", "type_import"),
        ("let a: Shop = new Shop();", "import"),
        ("let a: Shop; export default { Shop };", "import"),
        ("@Service()\nclass A { constructor(shop: Shop) {} }", "import"),
    ],
)
def test_an_import_that_is_used_as_a_type_alone_is_erased(use, context):
    references = facts("a.ts", f'import {{ Shop }} from "./shop";\n{use}').references
    assert {r.context for r in references if r.relation.startswith("import")} == {context}
