import pytest

from graphify.model.errors import GraphifyError
from graphify.model.settings import Settings, parse_settings, set_keys


def test_an_empty_file_gives_the_defaults():
    assert parse_settings(b"") == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_key(encoding):
    text = """\
        # The team's graph
        track = shards  # too large for one file
        code_only=yes
        gitignore=False
        exclude=vendor/
        exclude="docs/C# notes/"
        exclude='issue #1/'  # quoted
        language.INC=PHP
        language..tpl=php
        query_budget=100
        query_budget=300
        query_depth=6
        viz_node_limit=0
        later=a=b
    """
    settings = parse_settings(text.replace("\n", "\r\n").encode(encoding))
    assert settings._replace(values={}) == Settings(
        track="shards",
        code_only=True,
        gitignore=False,
        exclude=("vendor/", "docs/C# notes/", "issue #1/"),
        languages={".inc": "php", ".tpl": "php"},
        query_budget=300,
        query_depth=6,
        viz_node_limit=0,
    )
    assert settings.values["later"] == ("a=b",)
    assert settings.values["query_budget"] == ("100", "300")


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("track graph", "key=value"),
        ("=graph", "key=value"),
        ("track=all", "track=graph or track=shards"),
        ("code_only=maybe", "code_only=true or code_only=false"),
        ("query_depth=7", "from 1 to 6"),
        ("query_budget=-1", "1 or more"),
        ("language.inc=", "language.inc=php"),
        ("<<<<<<< HEAD", "merge conflict"),
    ],
)
def test_an_error_names_the_line_and_the_mend(line, mend):
    with pytest.raises(GraphifyError, match=f"line 2: .*{line}.*{mend}"):
        parse_settings(f"# fine\n{line}\n".encode())


def test_setting_keys_keeps_the_rest():
    text = "# track=no\nexclude=a\nTrack = graph\n\nother=1\nexclude=b\ncode_only=true"
    changes = {"track": "shards", "exclude": ["c", "d"], "code_only": None, "gitignore": "false"}
    assert set_keys(text, changes) == (
        "# track=no\nexclude=c\nexclude=d\ntrack=shards\n\nother=1\ngitignore=false\n"
    )
    assert set_keys("", {"track": "graph"}) == "track=graph\n"


@pytest.mark.parametrize("value", ["issue #1/", " padded ", '"quoted"', "it's #1", "a=b", "#x"])
def test_a_value_that_is_set_reads_back(value):
    assert parse_settings(set_keys("", {"exclude": [value]}).encode()).exclude == (value,)
