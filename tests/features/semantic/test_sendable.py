"""What a model is shown, and what never."""

import pytest

from graphify.features.semantic import readings
from graphify.features.semantic.sendable import without_code
from graphify.project.project import Project


def pending(repo, **options):
    with Project.at(repo.path) as project:
        return readings.pending(project, **options)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", "keep\n```py\nCODE\n```\nkeep"),
        ("markdown", "keep\n\n    CODE\n\nkeep"),
        ("markdown", "- keep\n  > ~~~\n  > CODE\n  > ~~~\n\nkeep"),
        ("markdown", "keep\n\n<details>\n```\nCODE\n```\n</details>\n\nkeep"),
        ("markdown", "keep `<script>` keep\n\n<pre>\nCODE\n</pre>"),
        ("markdown", "```mermaid\nkeep\n```\nkeep\n````\n```\nCODE\n```\n````"),
        ("rst", "keep::\n\n    CODE\n\n    CODE\n\nkeep"),
        ("rst", ".. note::\n\n   keep\n\n   .. code-block:: c\n\n      CODE\n\n   keep"),
        ("rst", "keep\n\n>>> CODE\nCODE\n\nkeep"),
        ("text", "keep::\n\n    CODE\n\nkeep"),
        ("html", "<p onclick='CODE'>keep<!-- CODE -->\n<script>\nCODE</script><code>keep</code>"),
        ("html", "<style>CODE</style>keep\n<pre><code>{{ CODE }}</code></pre>\nkeep"),
        ("", "keep\n```\nCODE\n```\n    keep"),
    ],
)
def test_blocks_of_code_are_blanked(markup, text):
    shown = without_code(text, markup)
    assert ("CODE" in shown, shown.count("keep")) == (False, 2)
    assert shown.count("\n") == text.count("\n")


def test_only_documents_without_secrets_are_pending(repo):
    repo.commit(
        {
            ".graphifyrc": "language.py=markdown\nlanguage.pem=markdown\n",
            "a.py": "def a(): ...\n",
            "key.pem": "text\n",
            "package.json": "{}\n",
            "requirements.txt": "flask\n",
            "empty.md": "```\ncode\n```\n",
            "page.html": "<p>Hello, {{ user.name }}</p>\n",
            "loop.html": "<% for (x of y) { %><p>Hello</p><% } %>\n",
            "mail.txt": "{% if user %}Hello{% endif %}\n",
            "guide.md": "# Guide\n",
            "twin.md": "# Guide\n",
            "leak.md": f"Use ghp_{'a1' * 18} to log in.\n",
            "secrets/notes.md": "# Notes\n",
        }
    )
    found = pending(repo)
    assert [(source.path, source.text) for source in found.sources] == [("guide.md", "# Guide\n")]
    assert sorted(found.withheld) == ["leak.md", "secrets/notes.md"]


def test_a_source_is_pending_until_read_and_again_when_changed(repo):
    repo.commit({"guide.md": "# Guide\n"})
    with Project.at(repo.path) as project:
        reply = {"concepts": [{"name": "Guide"}, {}]}
        accepted = readings.accept(project, pending(repo).sources[0], [reply])
    assert accepted == (1, 0, 0, {"malformed": 1})
    assert pending(repo) == ([], {}, 1)
    assert len(pending(repo, deep=True).sources) == len(pending(repo, again=True).sources) == 1
    repo.write({"guide.md": "# Other\n"})
    assert len(pending(repo).sources) == 1
