"""Reading a file after its last version must give what reading it alone does."""

import random
from textwrap import indent

import pytest

from graphify.extract import extract
from graphify.extract.reuse import Earlier
from graphify.languages.registry import LANGUAGES

PYTHON = LANGUAGES["python"]
F = "def f(a):\n    return a.go(g())\n"
METHOD = "    def m(self, a=limit):\n        x: Inner = a\n        return x.go(T)\n"


def comparable(facts):
    return facts._replace(references=sorted(facts.references, key=repr))


def read_in_turn(*versions):
    """Return how many functions were reused."""
    earlier = Earlier()
    for version in versions:
        source = version.encode()
        found = extract(PYTHON, source, None, earlier)
        assert comparable(found) == comparable(extract(PYTHON, source)), version
    return earlier.reused


def test_unchanged_functions_are_reused_wherever_they_move():
    before = f"{F}class A:\n    @cached\n{METHOD}    def n(self):\n        self.x = B()\n"
    after = "import g\n\n" + before.replace("class A:\n", "class A(Base):\n    x = C()\n")
    assert read_in_turn(before, after, before) == 4


CHANGES = {
    "its body goes on": (F, F + "    h()\n"),
    "it goes on after a comment": (F, F + "# Remark\n    h()\n"),
    "it gains a last comment": (F, F + "    # Remark\n"),
    "it gains a decorator": (F, "@route\n" + F),
    "it is now in a string": (F, f"'''\n{F}'''\n"),
    "it gains a namesake": (F, F + F.replace("go", "run")),
    "a test outside narrows it": (F, "assert isinstance(g, A)\n" + F),
    "it is followed by a half-indented line": (F, F + "  # Remark\n"),
    "it is in another class": (
        f"class A:\n  class B:\n{METHOD}  class C: ...\n",
        f"class A:\n  class B: ...\n  class C:\n{METHOD}",
    ),
    "its class gains a type": (f"class A:\n{METHOD}", f"class A:\n    class Inner: ...\n{METHOD}"),
    "its class gains a parameter": (f"class A:\n{METHOD}", f"class A[T]:\n{METHOD}"),
    "its default is now a member": (f"class A:\n{METHOD}", f"class A:\n    limit = 1\n{METHOD}"),
    "it assigns a global": ("x = A()\ndef f():\n    global x\n    x = B()\n",) * 2,
    "it imports everything": ("def f():\n    from m import *\n",) * 2,
    "its class reads a variable": tuple(
        f"{start}x = A()\ndef f():\n    class C:\n        y = x.go()\n" for start in ("", "x = 1\n")
    ),
    "a convention starts to apply": tuple(
        f"{start}def f():\n    return env('KEY')\n" for start in ("", "import environ\n")
    ),
    "its class gains a query": tuple(
        f"class A:\n    q = {text}\n    def m(self):\n        run(self.q)\n"
        for text in ("1", "'SELECT a FROM t'")
    ),
    "the file breaks": (F, "x = (\n" + F),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_function_is_read_again_if(change):
    before, after = CHANGES[change]
    assert read_in_turn(before, after) == read_in_turn(after, before) == 0


BODIES = [
    "return a.go(limit)",
    "self.x = B()\nself.y: 'Inner' = a",
    "self.x = a\nreturn self.x.run()",
    "def inner(b):\n    return b.go(a)\nreturn inner(lambda c: c.d)",
    "if isinstance(self.x, Inner):\n    self.x.go()\n# Remark",
    "yield [each.name for each in a]",
    "text = '''\ndef f(a):\n    é\n'''",
    "global limit\nlimit = C()",
]
HEADS = ["def {}(self, a):", "async def {}(self, a: 'Inner' = limit) -> T:", "def {}(\n  a,\n):"]
DECORATORS = ["", "", "", "@property\n", "@f.setter\n", "@fixture(name='g')\n", "@limit(1)\n"]
STATEMENTS = ["limit = A()", "x: T", "class Inner: ...", "# Remark", "", "import g", "(", "\tpass"]


def statement(rng):
    if rng.random() < 0.25:
        return rng.choices(STATEMENTS, [8] * 6 + [1, 1])[0] + "\n"
    head = rng.choice(HEADS).format(rng.choice(["f", "g", "h", "k", "x", "test_a", "__init__"]))
    return f"{rng.choice(DECORATORS)}{head}\n{indent(rng.choice(BODIES), '    ')}\n"


def versions(seed):
    rng = random.Random(seed)
    openers = ["class A:", "class B[T](A):", "if isinstance(limit, A):", "class E(Enum):", ""]
    blocks = [[opener, *(statement(rng) for _ in range(3))] for opener in rng.sample(openers, 4)]
    for _ in range(12):
        yield "".join(
            f"{opener}\n{indent(''.join(body), '    ' if opener else '')}"
            for opener, *body in blocks
        )
        block = rng.choice(blocks)
        at = rng.randrange(1, len(block))
        moved = block.pop(at) if len(block) > 2 and rng.random() < 0.6 else statement(rng)
        block = rng.choice(blocks)
        block.insert(rng.randint(1, len(block)), rng.choice([moved, statement(rng)]))


def test_random_histories():
    assert sum(read_in_turn(*versions(seed)) for seed in range(20)) > 120
