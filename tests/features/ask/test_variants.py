"""A C function that is defined once for each configuration."""

import pytest

import graphify

FILES = {
    "slab.h": "void release(void *p);\n",
    "slab.c": '#include "slab.h"\nvoid release(void *p)\n{\n}\nstatic void trim(void) {}\n',
    "slob.c": (
        '#include "slab.h"\nvoid release(void *p) {}\nstatic void trim(void) { release(0); }\n'
    ),
    "main.c": '#include "slab.h"\nvoid run(void) { release(0); }\n',
}


def test_variants_are_one_function_and_static_namesakes_are_not(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    graph = graphify.open(tmp_path)
    answer = graph.affected("release")
    assert answer.subject.id == "slab.c::release"
    assert [(c.node.id, c.role) for c in answer.counterparts] == [("slob.c::release", "variant")]
    callers = [use.node.id for use in (*answer.dependants, *answer.dispatched)]
    assert sorted(callers) == ["main.c::run", "slob.c::trim"]
    with pytest.raises(graphify.GraphifyError, match="fits 2 nodes"):
        graph.affected("trim")
