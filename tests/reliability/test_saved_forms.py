"""Files as editors and shells really save them give the graph of the clean files."""

import codecs

import pytest
from support.annotated import annotated
from support.memory import Project
from support.repo import Repo
from support.sample import FILES, caller, written

FORMS = {
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16 from PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line break": lambda text: text.removesuffix("\n").encode(),
}
PROJECT = FILES | {
    ".graphifyrc": "# Réglages\nexclude=généré/\nlanguage.inc=php\n",
    ".graphifyignore": "# Données\nbrouillé.py\n",
    "généré/out.py": caller("generated"),
    "brouillé.py": caller("draft"),
    "shop/café.py": caller("café"),
    "page.inc": "<?php\nfunction résumé() {}\nrésumé();\n",
}


def built(folder, files):
    project = Repo(folder)
    project.write(files)
    project.graphify("update", "--no-cluster")
    return written(folder)


@pytest.mark.parametrize("form", FORMS)
def test_a_project_with_its_settings(tmp_path, form):
    clean = built(tmp_path / "clean", PROJECT)
    assert "café()".encode() in clean["graph.json"]
    assert b"generated" not in clean["graph.json"] and b"draft" not in clean["graph.json"]
    saved = {path: FORMS[form](text) for path, text in PROJECT.items()}
    assert built(tmp_path / "saved", saved) == clean


def test_every_language_and_manifest():
    def edges(files):
        return {path: graph.edges for path, graph in Project(files).graphs().items()}

    differing = []
    for fixture, name, files in annotated():
        clean = edges(files)
        for form in ("BOM", "UTF-16 from PowerShell"):
            if edges({path: FORMS[form](text) for path, text in files.items()}) != clean:
                differing.append((fixture, name, form))
    assert differing == []


def test_comments_and_trailing_commas_in_tsconfig(tmp_path):
    relaxed = """// Shared
    {"compilerOptions": { /* "strict": true, */ "baseUrl": ".", // from here
        "paths": {"@/*": ["lib/*",],},},}"""
    clean = built(tmp_path / "clean", FILES)
    assert b'"web/lib/money.ts::format"' in clean["shards/web/page.ts.json"]
    assert built(tmp_path / "saved", FILES | {"web/tsconfig.json": relaxed}) == clean
