"""The work of reading a file grows with its length, and no faster."""

import sys

import pytest
from support.memory import Project

HEAD = "class A:\n    def m(self): return A()\n"


def steps(files):
    """Count the lines of Python that run."""
    total = 0

    def trace(*_):
        nonlocal total
        total += 1
        return trace

    Project(files).graphs()  # Loads the language.
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        Project(files).graphs()
    finally:
        sys.settrace(before)
    return total


@pytest.mark.parametrize(
    "files",
    [
        lambda n: {"a.py": f"{HEAD}def run():\n    x = A()\n" + "    x = x.m()\n" * 6 * n},
        lambda n: {"a.py": f"{HEAD}x = A()\n" + "x = A()\nx.m()\n" * n},
        lambda n: (
            {f"p{i}/A.java": "class A { void m() {} }" for i in range(n // 2)}
            | {f"p{i}/B.java": "class B { void m(A a) { a.m(); } }" for i in range(n // 2)}
        ),
        lambda n: (
            {f"p{i}/A.cs": "class A { }\nclass B : A { }" for i in range(n // 2)}
            | {f"p{i}/C.cs": "class C : B { }" for i in range(n // 2)}
            | {f"p{i}/P.csproj": "<Project></Project>" for i in range(n // 2)}
        ),
    ],
    ids=["reassigned local", "reassigned global", "Java namesakes", "C# namesakes"],
)
def test_three_times_the_code_takes_about_three_times_the_steps(files):
    assert steps(files(150)) < 3.6 * steps(files(50))


def test_a_header_of_definitions_is_not_searched_again_for_each():
    def header(count):
        lines = (f"#define FLAG_{n} {n} /* {'what it means ' * 9}*/\n" for n in range(count))
        return {"a.h": "".join(lines)}

    assert steps(header(200)) < 2.2 * steps(header(100))


def test_a_long_row_of_reserved_macros_is_read():
    source = "__HAS_FEATURE(name, NAME)\n" * 60 + "int last(void) { return 0; }\n"
    assert "last" in repr(Project({"a.c": source}).graphs())
