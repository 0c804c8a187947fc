"""The wheel, built as pip builds it from the source archive, works away from the checkout."""

import subprocess
import sys
import tarfile
import zipfile
from configparser import ConfigParser
from pathlib import Path

import pytest

from graphify.index.fingerprint import computed_hashes, recorded_hashes

CHECKOUT = Path(__file__).parents[1]


def build(kind, source, folder):
    command = [sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", folder]
    subprocess.run(command, cwd=source, check=True)
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the wheel's files."""
    folder = tmp_path_factory.mktemp("packaging")
    with tarfile.open(build("sdist", CHECKOUT, folder / "sdist")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4.
        archive.extractall(folder / "source")
    (source,) = (folder / "source").iterdir()
    with zipfile.ZipFile(build("wheel", source, folder / "wheel")) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts and not file.name.startswith(".")
    }


def test_the_wheel_holds_every_source_and_data_file(installed):
    expected = contents(CHECKOUT / "graphify")
    expected |= {f"shipped/hooks/{name}": raw for name, raw in contents(CHECKOUT / "hooks").items()}
    expected["shipped/gitattributes.template"] = (CHECKOUT / "gitattributes.template").read_bytes()
    assert contents(installed / "graphify") == expected
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == [
        "graphify"
    ]


def test_the_wheel_has_the_checkouts_fingerprint_without_reading_its_files(installed):
    assert sorted(recorded_hashes(str(installed))) == sorted(computed_hashes(str(CHECKOUT)))
    assert recorded_hashes(str(CHECKOUT)) == []


def test_the_installed_program_keeps_a_tracked_graph(installed, repo, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed))
    found = repo.run(sys.executable, "-c", "import graphify; print(graphify.__file__)").stdout
    assert Path(found.strip()).is_relative_to(installed)

    entry_points = ConfigParser()
    entry_points.read(installed.glob("*.dist-info/entry_points.txt"))
    module, function = entry_points["console_scripts"]["graphify"].split(":")
    program = (sys.executable, "-c", f"import sys, {module}; sys.exit({module}.{function}())")

    repo.commit({"lib.py": "def work(): ...\n"})
    repo.run(*program, "init")
    repo.commit({"app.py": "from lib import work\n\nwork()\n"})

    assert "lib.py::work" in repo.git("show", "HEAD:graphify-out/shards/app.py.json")
    assert repo.git("status", "--porcelain") == ""
    assert "L3 [calls]: work()" in repo.run(*program, "affected", "work").stdout
