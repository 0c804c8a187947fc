"""Which code is a test, and when a function is said to be reached by none."""

import pytest

from graphify.features.diff.revisions import diff
from graphify.model.roles import is_test
from graphify.project.project import Project

TEST = {"tests/test_other.py": "def test_other(): assert True\n"}
WORK = "def work(): return 41\n"
METHOD = "    def work(self): return 41\n"
ROUTE = "from flask import Flask\napp = Flask(__name__)\n@app.get('/orders')\n" + WORK


def impact(repo, files):
    repo.commit(files)
    repo.write({path: text.replace("41", "42") for path, text in files.items()})
    with Project.find(repo.path) as project:
        return diff(project).diff.impact


OUT_OF_REACH = {
    "unused": {"a.py": WORK},
    "its caller is unused": {"a.py": WORK, "b.py": "from a import work\ndef run(): work()\n"},
    "only documented": {"a.py": WORK, "README.md": "Call `work`.\n"},
    "plain class": {"a.py": f"class A:\n{METHOD}def make(): return A()\n"},
    "route that no test asks for": {"a.py": ROUTE},
}
NOT_KNOWN = {
    "script": {"a.py": WORK + "if __name__ == '__main__':\n    work()\n"},
    "registered": {"a.py": "import click\n@click.command()\n" + WORK},
    "outside base": {"a.py": f"import x\nclass B(x.Command): ...\nclass A(B):\n{METHOD}A()\n"},
    "class passed on": {"a.py": f"import x\nclass A:\n{METHOD}def run(): x.use(A)\n"},
    "entry point": {"a.py": WORK, "pyproject.toml": "[project.scripts]\na = 'a:work'\n"},
    "reflection": {"a.py": WORK, "b.py": "import a\ndef run(name): getattr(a, name)()\n"},
    "computed URL": {"a.py": ROUTE, "test_a.py": "def test(c, v): c.open(v + 'orders')\n"},
    "getter": {
        "A.java": "class A { int getSize() { return 41; } }\n",
        "B.java": "class B { @Get A find() { return new A(); } }\n",
    },
    "member of an argument": {
        "a.js": "use(function () { return { failed() { return 41; } }; });\n",
        "b.js": "import './a.js';\n",
    },
    "computed name": {
        "a.php": "<?php class A { function by($k) { $m = 'by' . $k; $this->$m(); }\n"
        "private function byAge() { return 41; } }\n"
    },
    "page": {"pages/index.js": "export default function Home() { return 41; }\n"},
}


@pytest.mark.parametrize("case", [*OUT_OF_REACH, *NOT_KNOWN])
def test_untested_is_said_only_where_no_test_could_reach(repo, case):
    found = impact(repo, TEST | (OUT_OF_REACH | NOT_KNOWN)[case])
    expected = (1, 0) if case in OUT_OF_REACH else (0, 1)
    assert (len(found.untested), len(found.possibly_tested)) == expected


def test_tests_are_known_by_what_they_declare(repo):
    call = "void run() { Dose.of(); } }\n"
    rust = (
        "pub fn one() -> u8 { 41 }\npub fn two() -> u8 { one() }\n"
        "#[cfg(test)]\nmod tests {\n    #[test]\n    fn inline() { super::one(); }\n}\n"
    )
    files = {
        "Dose.java": "class Dose { static int of() { return 41; } }\n",
        "UrineTest.java": "class UrineTest { " + call,
        "DoseShould.java": "import org.junit.Test;\nclass DoseShould { @Test " + call,
        "src/lib.rs": rust,
        "a.js": "export function a() { return 41; }\n",
        "a.cy.js": "import { a } from './a.js';\nit('works', () => a());\n",
        "words.cy.js": "import { a } from './a.js';\nexport const un = a();\n",
    }
    assert {each.node.id for each in impact(repo, files).tests} == {
        "DoseShould.java::DoseShould.run",
        "src/lib.rs::inline",
        "a.cy.js",
    }


def test_a_build_tools_production_folder_holds_no_tests():
    assert not is_test("lab/src/main/java/lab/test/UrineTest.java")
    assert is_test("e2e/src/main/java/Login.java")
    assert is_test("src/main/window.test.ts")
