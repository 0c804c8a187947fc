"""What an update parses and links, and that the result is a cold build's."""

import pytest
from index import jobs
from index.harness import Tree, assert_equals_cold, dump, targets

import graphify.link
from graphify.index import Index, extraction, linking, parsing, update
from graphify.languages.registry import LANGUAGES
from graphify.model.errors import GraphifyError
from graphify.model.graph import FileGraph, Node
from graphify.model.snapshot import MAX_FILE_BYTES

PROJECT = {
    "lib.py": "def one():\n    pass\n\ndef two():\n    pass\n",
    "uses_one.py": "from lib import one\n\none()\n",
    "uses_two.py": "from lib import two\n\ntwo()\n",
    "hopeful.py": "from lib import three\nfrom later import four\n\nthree()\nfour()\n",
    "notes.unknown": "text",
}
SOURCES = ["hopeful.py", "lib.py", "uses_one.py", "uses_two.py"]


def change(index, edits, base=PROJECT):
    """Build `base`, apply edits (None deletes), and return that second update."""
    index.update(Tree(base))
    tree = Tree({path: text for path, text in {**base, **edits}.items() if text is not None})
    result = index.update(tree)
    assert_equals_cold(index, tree)
    return result


def test_a_cold_build_reports_what_it_did_and_left_out(index):
    texts = {**PROJECT, "LICENSE": "", "big.py": "#" * (MAX_FILE_BYTES + 1)}
    result = index.update(Tree(texts, {"link.py": "symlink"}))
    assert result.parsed == result.relinked == ["big.py", *SOURCES]
    assert result.unsupported == {"": 1, ".unknown": 1}
    assert result.problems == {
        "big.py": ("skipped", "too large: over 2 MiB"),
        "link.py": ("skipped", "symlink"),
    }
    assert index.store.node("big.py").kind == "file"
    assert targets(index, "uses_one.py") == ["lib.py::one"]


def test_no_change_is_no_work(index):
    assert change(index, {})[:4] == ([], 4, [], [])


def test_a_new_body_or_position_relinks_nobody_else(index):
    result = change(index, {"lib.py": "\n\ndef two():\n    print()\n\ndef one():\n    two()\n"})
    assert (result.parsed, result.reused, result.relinked) == (["lib.py"], 3, ["lib.py"])


def test_a_lost_declaration_relinks_its_readers_alone(index):
    result = change(index, {"lib.py": "def one():\n    pass\n"})
    assert result.relinked == ["lib.py", "uses_two.py"]


def test_a_new_declaration_relinks_those_who_missed_it(index):
    result = change(index, {"lib.py": PROJECT["lib.py"] + "\ndef three():\n    pass\n"})
    assert result.relinked == ["hopeful.py", "lib.py"]
    assert targets(index, "hopeful.py") == ["lib.py::three"]


def test_a_new_file_relinks_those_who_missed_it(index):
    result = change(index, {"later.py": "def four():\n    pass\n"})
    assert result.relinked == ["hopeful.py", "later.py"]


def test_a_renamed_file_is_not_parsed(index):
    result = change(index, {"uses_one.py": None, "moved.py": PROJECT["uses_one.py"]})
    assert (result.parsed, result.relinked, result.removed) == ([], ["moved.py"], ["uses_one.py"])


def test_a_file_can_become_a_symlink_and_return(index):
    index.update(Tree(PROJECT))
    before = dump(index.store)
    rest = {path: text for path, text in PROJECT.items() if path != "lib.py"}
    for reason in ("symlink", "submodule"):
        tree = Tree(rest, {"lib.py": reason})
        assert index.update(tree).problems == {"lib.py": ("skipped", reason)}
        assert_equals_cold(index, tree)
    assert index.update(Tree(PROJECT)).problems == {}
    assert dump(index.store) == before


def test_options_change_the_files_that_they_concern(index, monkeypatch):
    prose = LANGUAGES["python"]._replace(name="prose", file_type="document")
    monkeypatch.setitem(LANGUAGES, "prose", prose)
    tree, languages = Tree(PROJECT), {".unknown": "prose"}
    index.update(tree)
    for options, linked in [
        ({"languages": {".unknown": "python"}}, ["notes.unknown"]),
        ({"languages": languages, "code_only": True}, []),
    ]:
        assert index.update(tree, **options).relinked == linked
        assert_equals_cold(index, tree, **options)
    assert index.store.file("notes.unknown").status == "unsupported"


def test_a_global_row_changes_only_with_its_distinct_values(index, monkeypatch):
    class Linker:
        def __init__(self, view):
            self.view = view

        def link(self, path, facts):
            reads = {(":all", "names")} if path == "reader.py" else set()
            seen = " ".join(name for key in reads for name in self.view.get(key))
            return FileGraph(path, [Node(path, path, "file", 1, 1, seen)], [], [], 0), reads

        def release(self):
            pass

    def publish(path, language, interface):
        return [((":all", "names"), name) for name in "xy" if name in interface]

    monkeypatch.setattr(graphify.link, "Linker", Linker)
    monkeypatch.setattr(graphify.link, "publish", publish)
    base = {"reader.py": "", "a.py": "y = 1", "b.py": ""}
    assert change(index, {"b.py": "y = 2"}, base).relinked == ["b.py"]
    assert change(index, {"a.py": None, "b.py": "y = 2"}, base).relinked == ["b.py"]
    assert change(index, {"b.py": "x = 1"}, base).relinked == ["b.py", "reader.py"]
    assert index.store.node("reader.py").signature == "x y"


def test_force_and_a_new_extractor_start_afresh(index, monkeypatch):
    index.update(Tree(PROJECT))
    assert index.update(Tree(PROJECT), force=True).parsed == SOURCES
    state = index.store.state
    for module in (parsing, update):
        monkeypatch.setattr(module, "fingerprint", lambda: "newer")
    assert index.update(Tree(PROJECT)).parsed == SOURCES
    assert index.store.state != state


def test_worktrees_share_facts(index, tmp_path):
    index.update(Tree(PROJECT))
    with Index(tmp_path / "facts.db", tmp_path / "other.db") as other:
        assert other.update(Tree(PROJECT))[:3] == ([], 4, SOURCES)


def test_an_update_notices_another_writers_work(index, tmp_path):
    index.update(Tree(PROJECT))
    with Index(tmp_path / "facts.db", tmp_path / "graph.db") as other:
        other.update(Tree({}))
    assert index.update(Tree(PROJECT)).relinked == SOURCES


def test_an_overlay_leaves_the_store_alone(index):
    index.update(Tree(PROJECT))
    before = dump(index.store)
    tree = Tree({**PROJECT, "uses_one.py": "pass"})
    overlay = index.overlay()
    assert overlay.update(tree).relinked == ["uses_one.py"]
    assert_equals_cold(overlay, tree)
    assert dump(index.store) == before
    assert index.update(tree).parsed == []


def test_preloading_parses_each_blob_once(index):
    assert index.preload(Tree({**PROJECT, "copy/lib.py": PROJECT["lib.py"]})) == 4
    assert index.preload(Tree(PROJECT)) == 0
    assert index.store.files() == []
    assert index.update(Tree(PROJECT)).parsed == []


def test_progress_counts_each_stage(index):
    calls = []
    index.update(Tree(PROJECT), progress=lambda *call: calls.append(call))
    assert calls == [(stage, done, 4) for stage in ("parse", "link") for done in range(5)]


def test_workers_give_the_same_graph(index, monkeypatch, start_method):
    with Index(None, None) as alone:
        alone.update(Tree(PROJECT), workers=1)
        monkeypatch.setattr(linking, "FILES_PER_WORKER", 1)
        monkeypatch.setattr(linking, "_BATCH_BYTES", 1)
        index.update(Tree(PROJECT), workers=3)
        assert dump(index.store) == dump(alone.store)


class TestBadFiles:
    @pytest.fixture(autouse=True)
    def fragile(self, monkeypatch):
        monkeypatch.setattr(extraction, "extraction", jobs.fragile_extraction)

    def test_they_are_skipped_and_the_rest_is_built(self, index):
        result = index.update(Tree({**PROJECT, "crash.py": "CRASH", "hang.py": "HANG"}))
        assert result.problems == {
            "crash.py": ("skipped", "crashed the parser"),
            "hang.py": ("skipped", "timed out"),
        }
        assert index.store.node("crash.py") and index.store.node("hang.py")
        assert targets(index, "uses_one.py") == ["lib.py::one"]

    def test_no_earlier_version_stands_in_for_them(self, index):
        slow = Tree({**PROJECT, "lib.py": "# HANG"})
        index.update(Tree(PROJECT))
        assert index.update(slow).problems == {"lib.py": ("skipped", "timed out")}
        assert targets(index, "uses_one.py") == []
        assert_equals_cold(index, slow)


@pytest.mark.parametrize("killed", [False, True])
def test_a_lack_of_memory_is_not_remembered(index, monkeypatch, killed):
    tree = Tree({**PROJECT, "lib.py": PROJECT["lib.py"] + "\n# KILLED"})
    with monkeypatch.context() as short:
        job = jobs.fragile_extraction if killed else jobs.greedy_extraction
        short.setattr(extraction, "extraction", job)
        with pytest.raises(GraphifyError, match=r"parsing .+ lack of memory"):
            index.update(tree)
    assert index.update(tree).problems == {}
    assert targets(index, "uses_one.py") == ["lib.py::one"]


def test_a_linker_that_starts_afresh_gives_the_same_graph(index, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(linking, "BYTES_PER_LINKER", 0)
        index.update(Tree(PROJECT))
    assert_equals_cold(index, Tree(PROJECT))
