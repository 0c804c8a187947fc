import os

import pytest
from support.sample import FILES


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


@pytest.fixture
def at_start(tmp_path_factory):
    """Turn Python code into the variables that make every interpreter run it first."""

    def variables(code):
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text(code)
        paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
        return {"PYTHONPATH": os.pathsep.join(paths)}

    return variables
