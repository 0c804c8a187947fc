"""Other files see a file's interface alone, so it must not change with what they cannot see."""

from support.memory import Project


def facts(text):
    return Project({"a.py": text}).facts["a.py"]


def digests(text):
    return {d.qualified: d.digest for d in facts(text).definitions[1:]}


def test_moving_code_and_editing_a_body_keep_the_interface():
    before = "class A:\n    def f(self, x: int) -> str:\n        one()\n"
    after = "# A comment.\n\nclass A:\n\n    def f(self, x: int) -> str:\n        two()\n"
    assert facts(before).interface == facts(after).interface


def test_a_digest_follows_a_definitions_own_code():
    before = digests("class A:\n    def f(self):\n        return 1\n    def g(self): ...\n")
    after = digests("class A:\n  def f(self):\n    return 2\n\n  def h(self): ...\n")
    assert after["A"] == before["A"]
    assert after["A.f"] != before["A.f"]
    assert after["A.h"] == before["A.g"]


def test_a_signature_is_one_line_without_decorators():
    text = "@cache\ndef f(\n    a: int,\n    # why\n    b=2,\n) -> str:\n    pass\n"
    assert facts(text).definitions[1][4:7] == (2, 7, "def f(a: int, b=2) -> str")
