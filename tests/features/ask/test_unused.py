"""What is listed as unused, and each reason for which something is not."""

import json

import pytest

from graphify.features.ask import unused
from graphify.project.reader import read_graph

USER = {"app.py": "from lib import live, Box\nlive()\nBox().open()\n"}
LIVE = "def live(): ...\nclass Box:\n    def open(self): ...\n"
DEAD = LIVE + "def old_thing(): return old_thing()\n"
METHOD = LIVE + "    def old_thing(self): ...\n"
SCRIPT = "export function live() {}\nexport function oldThing() {}\n"
IMPORTER = {"app.js": "import { live } from './lib.js';\nlive();\n"}

LISTED = {
    "recursive function": {"lib.py": DEAD},
    "method": {"lib.py": METHOD},
    "class, without its members": {"lib.py": LIVE + "class OldThing:\n    def rust(self): ...\n"},
    "private in a library": {"lib.py": LIVE + "def _old_thing(): ...\n", "setup.py": "setup()\n"},
    "export of an application": {"lib.js": SCRIPT, **IMPORTER, "package.json": "{}"},
    "private, under an outside base": {
        "A.php": "<?php class A extends \\X\\B { private function oldThing() {} }"
    },
}
KEPT = {
    "in a template": {"lib.py": METHOD, "a.html": "{{ box.old_thing }}"},
    "in another case": {"lib.py": DEAD, "a.yml": "run: old-thing"},
    "put together": {"lib.py": DEAD, "b.py": "def __f(x, k): return x[f'old_{k}']\n"},
    "reflection": {"lib.py": METHOD + "    def __call__(self, k): getattr(self, k)()\n"},
    "decorated": {"lib.py": LIVE + "import x\n@x.task\ndef old_thing(): ...\n"},
    "outside base": {"lib.py": "import x\n" + METHOD.replace("Box:", "Box(x.View):")},
    "outside base of an heir": {"lib.py": METHOD + "import x\nclass B(Box, x.View): ...\n"},
    "class for others to call": {
        "lib.py": LIVE + "class Hook:\n    def old_thing(self): ...\n",
        "settings.py": "HOOKS = ['lib.Hook']\n",
    },
    "file that nothing imports": {"lib.py": LIVE, "server.conf.py": "def post_fork(): ...\n"},
    "entry point": {"lib.py": LIVE + "def lambda_handler(): ...\n"},
    "library": {"lib.py": DEAD, "pyproject.toml": "[build-system]\n"},
    "npm library": {"lib.js": SCRIPT, **IMPORTER, "package.json": '{"main": "lib.js"}'},
    "module taken whole": {
        "lib.js": SCRIPT,
        **IMPORTER,
        "all.js": "import * as all from './lib.js';\nregister(all);\n",
    },
}


def listed(folder, files):
    for name, text in {**USER, **files}.items():
        (folder / name).write_text(text)
    with read_graph(folder) as reader:
        return [node.name.replace("_", "").lower() for node in unused.find(reader).nodes]


@pytest.mark.parametrize("case", LISTED)
def test_listed(tmp_path, case):
    assert listed(tmp_path, LISTED[case]) == ["oldthing"]


@pytest.mark.parametrize("case", KEPT)
def test_kept(tmp_path, case):
    assert listed(tmp_path, KEPT[case]) == []


def test_a_diff_names_only_what_the_change_left_unused(repo):
    repo.commit({**USER, "lib.py": DEAD})
    repo.write({"app.py": "from lib import Box\nBox().open()\n"})
    assert json.loads(repo.graphify("diff", "--json").stdout)["left_unused"] == ["lib.py::live"]
    assert "- lib.py: live() L1, old_thing() L4" in repo.graphify("unused").stdout


def test_routes_templates_and_settings_are_listed_apart(repo):
    app = (
        "import os\nfrom flask import Flask, render_template\napp = Flask(os.environ['NAME'])\n"
        "@app.get('/home')\ndef a(): return render_template('start.html')\n"
        "@app.get('/legacy')\ndef b(): ...\n"
    )
    templates = {f"templates/{name}.html": "{{ x }}" for name in ("start", "stale", "404")}
    repo.commit(
        {"app.py": app, "web.js": "fetch('/home')", ".env.example": "NAME=\nOLD=\n", **templates}
    )
    found = json.loads(repo.graphify("unused", "--json").stdout)["endpoints"]
    assert [each["label"] for each in found] == ["OLD", "GET /legacy", "stale.html"]
