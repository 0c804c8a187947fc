"""Extensions that several languages share."""

import pytest
from support.memory import Project


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("area.m", "function a = area(r)\n  % A circle's.\n  a = pi * r^2;\nend\n", "MATLAB"),
        ("thesis.cls", "\\NeedsTeXFormat{LaTeX2e}\n", "TeX"),
        ("Sheet.cls", "VERSION 1.0 CLASS\nBEGIN\nEND\n", "Visual Basic"),
    ],
)
def test_another_language_is_skipped_by_name(path, text, language):
    facts = Project({path: text}).facts[path]
    assert (facts.status, facts.problem) == ("skipped", f"unsupported language: {language}")


def test_doxygen_does_not_make_a_header_objective_c():
    text = "/**\n@class Box\n@code\n@endcode\n*/\nnamespace n { class Box { void f() {} }; }\n"
    graph = Project({"box.h": text}).graphs()["box.h"]
    assert [node.id for node in graph.nodes] == ["box.h", "box.h::Box", "box.h::Box.f"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("c.h", "struct node { struct node *new; int class, template; };\nint delete(int this);"),
        ("method.h", "struct Box {\n  int size() { return 1; }\n};\n"),
        ("reference.h", "void swap(int count, const Box& other);\n"),
        ("a.c", "void f(int n) { switch (n) { case 1 ... 5: break; } goto out;\nout:\n}\n"),
        ("a.c", "#ifndef QUIET\n#define QUIET /* for Windows */\n#endif\n"),
        ("a.c", "enum {\n  LOW,\n#define LOW LOW\n  HIGH\n};\n"),
        ("a.c", "TRACE_EVENT(e, TP_PROTO(struct a *b), TP_fast_assign(x = b; y = 1;));\n"),
        ("a.cc", 'void f(long n) { printf("%" PRIu64 " of %" PRIu64, n, n); }\n'),
        ("a.cc", "void f(Options options = {}, Item* = nullptr);\n"),
        ("a.cc", "void f(Box* box, void (Box::*open)()) { (box->*open)(); }\n"),
        ("a.cc", "template class Box<int>;\nnamespace pb = ::google::protobuf;\n"),
        ("a.cc", "class A {\n  Q_OBJECT\n public slots:\n  void f() const LOCKS(mu);\n};\n"),
    ],
)
def test_real_syntax_is_read_whole(path, text):
    assert Project({path: text}).facts[path].problem == ""


def test_a_long_row_of_labels_is_read():
    labels = "".join(f"case {n}0 ... {n}9:\n" for n in range(1, 60))
    text = f"int g(void) {{}}\nint f(int n) {{ switch (n) {{\n{labels} return g(); }} }}\n"
    edges = Project({"a.c": text}).graphs()["a.c"].edges
    assert ("a.c::f", "a.c::g", "calls") in [edge[:3] for edge in edges]
