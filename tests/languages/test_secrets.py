"""What is searched and printed of files that may hold secrets."""

import pytest

from graphify.languages.shown import shown
from graphify.model import secrets

KEY = "-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----\n"
PACKAGE = """{"name": "shop", "dependencies": {"react": "^18.2.0"},
 "config": {"pin": "hunter2", "hook": "https://chat.invalid/T1/hunter2"},
 "scripts": {"a": "PAY=hunter2 node a.js && mysql -phunter2", "b": "curl -u me:hunter2 --x hunter2",
  "c": "A='hunter2 hunter2' vitest", "d": "echo \\"hunter2\\" | login"}}
"""
FILES = {
    "package.json": (PACKAGE, ["shop", '"react": "^18.2.0"', "PAY=… node a.js && mysql", "curl"]),
    "pyproject.toml": (
        "[project]\nname = 'shop'\n[project.optional-dependencies]\ndev = [\n  'pytest',\n]\n"
        '[tool.x]\npin = \'hunter2\'\nall = ["hunter2"]\nlong = """\nhunter2\n"""\n',
        ["shop", "pytest", "pin"],
    ),
    "pom.xml": (
        '<project><artifactId>shop</artifactId>\n<db.pin>hunter2</db.pin><a b="hunter2"/>'
        "<c><![CDATA[hunter2]]></c></project>",
        ["shop", "db.pin"],
    ),
    "main.tf": (
        'variable "pin" {\n  default = "hunter2"\n  a = "${var.b}-hunter2"\n'
        '  c = var.d ? "hunter2" : "hunter2"\n  e = <<EOT\nhunter2\nEOT\n}\n',
        ['variable "pin"', "var.d"],
    ),
    ".envrc": ("export PAY=hunter2\n", ["PAY"]),
    ".netrc": ("machine a login b password hunter2\n", []),
    "tools/.deployrc": ("pin: hunter2\n", []),
    "gcp/service-account.json": ('{"x": "hunter2"}', []),
    "deploy": (KEY, []),
    "keys.py": (f'KEY = """{KEY}"""\ndef sign(): pass\n', ["def sign"]),
    "compose.yaml": ("image: redis\nDB_PASSWORD: hunter2\n", ["redis"]),
}


@pytest.mark.parametrize("path", FILES)
def test_only_what_is_harmless_is_shown(path):
    text, kept = FILES[path]
    found = shown(path, text)
    assert "hunter" not in found
    assert [each for each in kept if each in found] == kept
    assert found.count("\n") == text.count("\n")


def test_source_code_about_secrets_is_shown_whole():
    text = "def check(password):\n    token = issue(password)\n"
    assert shown("auth/secrets.py", text) == text


@pytest.mark.parametrize(
    "source",
    [
        'SECRET_KEY = os.environ.get("SECRET_KEY") or "hunter2"',
        'def connect(host="db", password: str = "hunter2"): ...',
        "const options = { apiKey: 'hunter2', 'token': debug ? 'hunter2' : `hunter2` }",
        'PASSWORD = (\n    "hunter2"\n    "hunter2"\n)',
        'secret = """\nhunter2\n"""',
        'const apiToken string = "hunter2"',
        'if password == "hunter2": os.getenv("DB_PASSWORD", "hunter2")',
        'URL = "postgres://me:hunter2@db/shop"',
        'pay("live_hunter2Xk39dL0qPz81")',
    ],
)
def test_secret_strings_in_source_are_masked(source):
    found = secrets.without_secret_strings(f'{source}\nname = "kept"')
    assert "hunter" not in found
    assert found.split("\n")[source.count("\n") + 1 :] == ['name = "kept"']


def test_source_that_only_handles_secrets_can_still_be_edited():
    source = """
        token = request.headers["Authorization"]  # It isn't checked yet.
        password = Field(_("Password"), form.get("password"))
        send({"token": token, "user": user})
        rows.sort(key=lambda row: row.name + "suffix")
        author = "Someone"
        owner_id = Field(foreign_key="user.id", ondelete="CASCADE")
        Order.belongsTo(User, { foreignKey: "userId" })
    """
    assert secrets.without_secret_strings(source) == source


def test_search_finds_no_untracked_secret(repo):
    repo.commit({"app.py": "def main(): pass\n"})
    repo.write({path: text for path, (text, _) in FILES.items()})
    assert '"path"' in repo.graphify("query", "redis", "--json").stdout
    assert '"path"' not in repo.graphify("query", "hunter2", "--json", check=False).stdout
