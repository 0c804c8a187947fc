from itertools import product
from typing import Annotated

from graphify.cli import app
from graphify.cli.arguments import Argument, Option, parameters, parse
from graphify.cli.options import Json

WORDS = ("x", "-", "--n", "--n=3", "0", "2", "--tag", "--tag=a=b", "--json", "--json=1", "--help")


def command(
    name: Annotated[str, Argument("NAME", "")],
    number: Annotated[int, Option("--n", "", least=1)] = 2,
    tags: Annotated[list[str] | None, Option("--tag", "")] = None,
    as_json: Json = False,
):
    return name, number, tags, as_json


def test_whatever_is_read_without_typer_is_read_as_typer_reads_it(monkeypatch):
    monkeypatch.setattr(app, "load", lambda target: command)
    slow = app.application({"": {"try": ""}}, "try").commands["try"]
    declared = parameters(command)
    lines = [words for length in range(5) for words in product(WORDS, repeat=length)]
    read = {words: values for words in lines if (values := parse(declared, words)) is not None}
    assert command(**read["--tag=a=b", "x", "--tag", "0"]) == ("x", 2, ["a=b", "0"], False)
    for words, values in read.items():
        # A command's result is its exit code, which typer returns.
        assert command(**values) == slow.main([*words], standalone_mode=False), words
