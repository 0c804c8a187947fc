"""Real speech, through a real model."""

import shutil
import subprocess
import wave
from contextlib import closing

import pytest
from support.documents import pdf
from support.model_server import EMPTY, ModelServer, Say

from graphify.features.documents import whisper

SENTENCES = (
    "Today we look at the payment gateway.",
    "It sends the money to the bank.",
)


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    from support import whisper

    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    try:
        source = whisper.download()
    except Exception as error:
        pytest.skip(f"needs openai/whisper-tiny: {error}")
    return whisper.convert(source, tmp_path_factory.mktemp("whisper"))


def record(file, *parts):
    """Each part is a sentence, or some seconds of silence."""
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, 22050, 0, "NONE", ""))
        for part in parts:
            if isinstance(part, str):
                speak = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", part]
                sound.writeframes(subprocess.check_output(speak)[44:])
            else:
                sound.writeframes(bytes(2 * 22050 * part))


def test_a_recording_is_transcribed_once_with_times_and_the_names_of_the_code(shop, model):
    record(shop.path / "talk.wav", 3, SENTENCES[0], 65, SENTENCES[1])
    record(shop.path / "silence.wav", 1)
    shop.write({"noise.mp3": "noise", "list.mp4": "ffconcat version 1.0\nfile talk.wav\n"})
    said = shop.graphify("update", "--no-cluster", "--whisper-model", model).stdout
    assert "Extracted the text of 1 file." in said
    assert "(no speech): silence.wav" in said
    assert "(corrupt, or not what its name says): list.mp4, noise.mp3" in said
    (_, section, later) = shop.ids("talk.wav")
    assert section in ("talk.wav::0:00:02", "talk.wav::0:00:03")
    assert later[:-1] == "talk.wav::0:01:1"
    assert "the money" in shop.say("section", later)
    links = {(link["source"], link["target"]) for link in shop.graph()["links"]}
    assert (section, "shop.py::PaymentGateway") in links
    assert "No change" in shop.update("--whisper-model", "never/asked-for")


@pytest.mark.parametrize(
    ("heard", "stored"),
    [
        ("The payment gateway, twice.", "The payment gateway [PaymentGateway], twice."),
        ("Add item to an HTTP server", "Add item [add_item] to an HTTP server [HTTPServer]"),
        ("PaymentGateway can add items to a cart", "PaymentGateway can add items to a cart"),
    ],
)
def test_spoken_names_get_their_spelling(heard, stored):
    from graphify.features.documents.speech import spelt

    assert spelt(heard, ["PaymentGateway", "add_item", "HTTPServer", "Cart"]) == stored


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The names that were downloaded from a hub that has `base` alone."""
    downloads, folder = [], tmp_path / "model"

    def download_model(name, local_files_only=False):
        if not local_files_only:
            downloads.append(name)
            folder.mkdir()
            for file in whisper._NEEDED:
                (folder / file).touch()
        if name != "base" or not folder.exists():
            raise FileNotFoundError("No such model")
        return str(folder)

    monkeypatch.setattr("faster_whisper.download_model", download_model)
    return downloads


def test_only_a_model_that_was_named_is_downloaded(shop, hub):
    shop.write({"talk.mp3": "sound"})
    assert "To mend: add `--whisper-model base`, which downloads" in shop.update()
    assert hub == []
    told = []
    folder = whisper.model_folder("base", told.append)
    assert whisper.model_folder("base", told.append) == folder
    assert whisper.model_folder("", told.append) == folder
    assert hub == ["base"]
    assert [line[:11] for line in told] == ["Downloading"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("huge", "no folder and no size"), (".", "has no model.bin"), ("a/b", "Cannot download")],
)
def test_a_wrong_model_is_an_error(shop, hub, monkeypatch, name, message):
    shop.write({"talk.mp3": "sound"})
    monkeypatch.setenv("GRAPHIFY_WHISPER_MODEL", name)
    assert message in shop.update(code=1)


def test_code_text_a_pdf_an_image_and_a_recording_make_one_graph_and_are_read_once(shop, model):
    record(shop.path / "talk.wav", SENTENCES[0])
    paper = pdf(["Refunds go through PaymentGateway."])
    shop.write({"paper.pdf": paper, "notes.md": "# Notes\nOn `add_item`.", "a.png": b"\x89PNG\r\n"})
    concept = {"name": "Refund", "kind": "concept", "summary": "Money goes back.", "quote": ""}
    with closing(ModelServer()) as server:
        server.answer = lambda _: Say({**EMPTY, "concepts": [concept]})
        flags = ("--no-cluster", "--backend", "openai", "--model", "m", "--whisper-model", model)
        for _ in range(2):
            shop.graphify("extract", *flags, env=server.environment())
            assert len(server.seen) == 4
    files = {node["source_file"] for node in shop.graph()["nodes"] if node["label"] == "Refund"}
    assert files == {"talk.wav", "paper.pdf", "notes.md", "a.png"}
    assert "PaymentGateway" in shop.say("path", "paper.pdf", "PaymentGateway")
