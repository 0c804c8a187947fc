"""When texts are extracted, kept and set aside."""

import os
import shutil

import pytest
from support.documents import pdf, xlsx

from graphify.features.documents import conversion, job
from graphify.model import inputs
from graphify.model.extras import install_command

BODY = "Refunds are settled overnight by PaymentGateway, see shop.py."
PAPER = pdf([("Settlement", 18), BODY])
OTHER = pdf(["Another paper, on add_item."])
SECTION = "paper.pdf::Settlement"


@pytest.fixture
def no_converter(monkeypatch):
    """Call it, and from then on any conversion fails the test."""
    return lambda: monkeypatch.setattr(conversion.Converter, "_run", None)


def test_a_question_crosses_from_a_pdf_to_the_code(shop, no_converter):
    shop.write({"paper.pdf": PAPER, "copy.pdf": PAPER, "rates.xlsx": xlsx(Fees=[["add_item"]])})
    assert "Extracted the text of 2 files." in shop.update()
    links = {(link["source"], link["target"]) for link in shop.graph()["links"]}
    assert {(SECTION, "shop.py::PaymentGateway"), (SECTION, "shop.py")} <= links
    assert ("rates.xlsx::Fees", "shop.py::add_item") in links
    no_converter()
    answer = shop.say("query", "when are refunds settled")
    assert "page 1" in answer
    assert "Settlement --references [INFERRED]--> PaymentGateway" in answer
    assert BODY in shop.say("section", SECTION)
    assert "No change" in shop.update()


def test_only_update_converts_and_a_changed_source_is_pending(shop):
    shop.commit({"paper.pdf": PAPER})
    shop.update("--code-only")
    assert not shop.texts()
    shop.update("--no-code-only")
    shop.say("hook", "install")
    shop.commit({"paper.pdf": OTHER})
    assert shop.ids("paper.pdf") == []
    assert "Skipped (text pending): paper.pdf" in shop.say("status")
    shop.update()
    assert shop.ids("paper.pdf") == ["paper.pdf", "paper.pdf::Page 1"]
    assert BODY in shop.say("section", SECTION, "--at", "HEAD~")


def test_a_tracked_graph_has_the_staged_text_and_a_teammate_needs_no_converter(
    shop, tmp_path, no_converter, monkeypatch
):
    shop.say("init")
    shop.commit({"paper.pdf": PAPER})
    shop.write({"paper.pdf": OTHER, "private.pdf": OTHER})
    assert "Extracted and staged the text of 1 file." in shop.update()
    shop.git("commit", "-qm", "Store the text")
    assert shop.git("status", "--porcelain") == " M paper.pdf\n?? private.pdf"
    shop.git("clone", "-q", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    no_converter()
    shop.say("check")
    assert "No change" in shop.update()
    assert BODY in shop.say("section", SECTION)


@pytest.mark.parametrize("kind", ["local", "tracked", "folder"])
def test_inputs_leave_with_their_source_and_return_with_it(shop, no_converter, kind):
    if kind == "tracked":
        shop.say("init")
    blob = shop.git("hash-object", "--stdin", input="# Notes\n")
    if kind == "folder":
        shutil.rmtree(shop.path / ".git")

    def change(files):
        shop.write(files)
        if kind == "tracked":
            shop.git("add", "-A")
        return shop.update()

    shop.update()
    reading = {inputs.concepts_path(blob): "{}"}
    change({"paper.pdf": PAPER, "notes.md": "# Notes\n", **reading})
    no_converter()
    assert "Set aside 2 stored inputs" in change({"paper.pdf": None, "notes.md": None})
    assert not (shop.path / inputs.FOLDER).exists()
    assert "Took up 2 stored inputs" in change({"moved.pdf": PAPER, "notes.md": "# Notes\n"})
    assert "moved.pdf::Settlement" in shop.ids("moved.pdf")


def test_what_was_set_aside_long_ago_is_deleted(shop):
    for content in (PAPER, None):
        shop.write({"paper.pdf": content})
        shop.update()
    (aside,) = shop.path.glob(".git/graphify-saved/*/set-aside/text/*")
    os.utime(aside, (0, 0))
    shop.update()
    assert not aside.exists()


def test_a_local_graph_keeps_the_text_of_another_branch_at_hand(shop):
    shop.git("switch", "-qc", "papers")
    shop.commit({"paper.pdf": PAPER})
    shop.update()
    shop.git("switch", "-q", "main")
    shop.update()
    shop.git("switch", "-q", "papers")
    assert BODY in shop.say("section", SECTION)


def test_init_stages_what_a_local_graph_has_of_tracked_sources_alone(shop, no_converter):
    shop.commit({"paper.pdf": PAPER})
    shop.write({"private.pdf": OTHER})
    shop.update()
    no_converter()
    shop.say("init")
    assert SECTION in shop.ids("paper.pdf")
    wanted = inputs.text_path(shop.git("rev-parse", "HEAD:paper.pdf"))
    assert shop.git("ls-files", inputs.FOLDER) == wanted


def test_a_failure_is_repeated_without_another_try_until_forced(shop, monkeypatch):
    shop.write({"paper.pdf": PAPER, "b.pdf": b"%PDF-"})
    with monkeypatch.context() as patch:
        patch.setattr(job, "TIMEOUT", 0.001)
        assert "Text pending (takes too long): b.pdf, paper.pdf" in shop.update()
    assert "takes too long" in shop.update()
    said = shop.update("--force")
    assert "Text pending (corrupt, or not what its name says): b.pdf\n    To mend: check" in said
    assert SECTION in shop.ids("paper.pdf")


def test_a_missing_extra_or_lfs_object_is_named_and_not_held_against_the_file(shop, monkeypatch):
    shop.write({"paper.pdf": PAPER, "large.pdf": "version https://git-lfs.github.com/spec/v1\n"})
    with monkeypatch.context() as patch:
        patch.setattr(job, "find_spec", lambda _: None)
        said = shop.update()
        assert f"To mend: {install_command('documents')}" in said
        assert "reused 0, skipped 2" in said
    assert shop.ids("shop.py")
    assert "(a Git LFS pointer): large.pdf\n    To mend: run `git lfs pull`" in shop.update()
    assert SECTION in shop.ids("paper.pdf")


def test_a_large_filtered_source_keeps_its_text_when_it_is_committed(shop, no_converter):
    shop.git("config", "filter.pointer.clean", "git hash-object --stdin")
    large = PAPER + b"\n" * (3 << 20)
    shop.write({".gitattributes": "*.pdf filter=pointer\n", "paper.pdf": large})
    assert "Extracted" in shop.update()
    no_converter()
    shop.commit()
    shop.update()
    assert SECTION in shop.ids("paper.pdf")


def test_a_commit_that_moves_a_source_keeps_its_nodes(shop, no_converter):
    shop.commit({"paper.pdf": PAPER})
    shop.update()
    shop.say("init")
    shop.git("commit", "-qm", "Track the graph")
    no_converter()
    shop.commit({"paper.pdf": None, "docs/paper.pdf": PAPER})
    assert f"docs/{SECTION}" in shop.ids("docs/paper.pdf")
    shop.say("check")
