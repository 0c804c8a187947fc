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
