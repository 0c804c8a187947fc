import pytest

from graphify.__main__ import main


@pytest.fixture
def run(repo, monkeypatch, capsys):
    """Run a command line in the repository, in this process, and return all that it printed."""
    monkeypatch.chdir(repo.path)

    def run(*arguments, code=0):
        assert main(arguments) == code
        return "".join(capsys.readouterr())

    return run


@pytest.fixture
def files(repo, home):
    """Return every file of the project, and of the home folder under `~/`, with its bytes."""

    def files():
        return {
            prefix + path.relative_to(base).as_posix(): path.read_bytes()
            for prefix, base in (("", repo.path), ("~/", home))
            for path in base.rglob("*")
            if path.is_file() and not {".git", ".gitconfig"} & {*path.parts}
        }

    return files
