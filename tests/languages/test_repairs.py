"""Valid code that a grammar rejects or misreads is read whole, with every call on its own line."""

import pytest
from support.memory import Project

#: Each calls `seen` once, on the line that has `seen()` and no declaration.
SOURCES = {
    "text.tsx": "function seen() {}\nlet a = <a href='?b=1&c=2'>Q&A & more &amp; {seen()} &</a>",
    "text.jsx": "function seen() {}\nlet a = <p>this && that,\n R&D {seen()}</p>",
    "in.ts": "function seen() {}\ninterface A {\n a: 1\n in_use: 2 // b\n in?: 3\n}\nseen()",
    "in.js": "function seen() {}\nlet a = 1\nin_use = seen()",
    "calls.ts": "function seen() {}\ninterface A {\n // a\n <T>(a: T): T\n <\n U>(): U\n}\nseen()",
    "types.ts": (
        "function seen() {}\nlet a: import('b').C[], d: keyof import('b').C, e: import('b').F<1>\n"
        "load<typeof import('b')>()\nsql<{\n a: 1 }>`b`\nseen()"
    ),
    "words.ts": "function seen() {}\ntype A = { abstract: 1 }\nseen()",
    "modules.js": (
        "function seen() {}\nimport defer * as a from 'a'\n"
        "export { b } from 'b' with { type: 'json' }\nseen()"
    ),
    "await.swift": "func seen() {}\nfunc f() async {\n if let a = try await g() {\n seen()\n }\n}",
    "guard.kt": "fun seen() {}\nfun f() = when (a) {\n is B if seen() -> 1\n else if c -> 2\n}",
    "entries.kt": (
        "fun seen() {}\nfun f() = when (a) {\n 1,\n 2,\n -> b\n in 3..4 -> c\n (5) -> d\n"
        " 6 -> if (e) return\n else -> seen()\n}"
    ),
    "delegate.kt": "fun seen() {}\nval a = object : B by c(1) {\n override fun d() = seen()\n}",
    "modifiers.kt": (
        "fun seen() {}\nactual class A actual constructor(public actual val b: C)\n"
        'context(d: E)\nfun f() {\n var dynamic = $$"$g"\n in1.h()\n seen()\n}\nval i: J\n by k()'
    ),
    "references.kt": (
        "fun seen() {}\nenum class A {\n B { override fun c() = seen() },\n D\n}\n"
        "val e = f(String?::plus, Pair<*, Int>::second) { annotation -> annotation }"
    ),
    "new.go": "package a\nfunc seen() {}\nvar b, c = new(1), new(chan int)\nvar d = new(seen())",
    "cfg.rs": "fn seen() {}\nfn f() {\n g((1, #[cfg(any(\n a, b))] 2, h::<-1>));\n seen();\n}",
    "defaults.py": "def seen(): ...\nlazy import a\nclass B[T = list[int], U = str]: ...\nseen()",
    "A.java": (
        "import module java.base;\nclass A { void seen() {}\n void f(Object @B ... c) {\n"
        " if (c instanceof D.E(int g)) seen();\n} }"
    ),
    "a.php": (
        "<?php function seen() {}\n"
        "class A { function __construct(public private(set) int $b) {} }\n(void) seen();"
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", SOURCES)
def test_valid_code_is_read_whole(path, newline):
    source = SOURCES[path] + "\n"
    project = Project({path: source.replace("\n", newline)})
    assert project.facts[path].problem == ""
    edges = project.graphs()[path].edges
    lines = [e.lines for e in edges if e.relation == "calls" and e.target.endswith("seen")]
    assert lines == [(source.count("\n", 0, source.rindex("seen()")) + 1,)]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.tsx", "let a = <p>Q&A<b></p;\n"),
        ("a.ts", "interface A {\n a: 1\n in_use: = ;\n}\n"),
        ("a.kt", "fun f() = when (a) {\n is B if -> \n"),
    ],
)
def test_a_real_error_is_still_reported(path, source):
    assert Project({path: source}).facts[path].status == "partial"
