"""Names from a clone stay text in every kind of output."""

import csv
import io
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support.sample import caller

#: A formula, markup, a link, the ends of strings and of a code span, and a terminal's escape.
NAME = "=1+1 <blink onclick=x> [a](javascript:x) '\"}) DETACH DELETE n ` | \\ \x1b]0;x\x07"
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it allows no such file name")


def markup_in(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *map(str, attributes)])
    parser.feed(html)
    return [item for item in found if item == "blink" or re.match(r"\('href', 'javascript", item)]


def test_in_pages_documents_databases_tables_and_the_terminal(shop):
    heading = "# \\</script>\\<blink>\\[b](javascript:x) &#27;\n\n`Cart.checkout`\n"
    shop.commit({f"{NAME}/{NAME}.py": caller("odd"), f"{NAME}/a.md": heading})
    commands = [["update"], ["tree"], ["history"], ["affected", "tax"], ["explain", "odd"]]
    commands += [["query", "odd"], ["diff", "HEAD~", "HEAD"], ["log", "odd"], ["god-nodes"]]
    formats = ("graphml", "svg", "wiki", "obsidian", "neo4j", "callflow-html")
    printed = "".join(
        shop.graphify(*c).stdout for c in [*commands, *(["export", f] for f in formats)]
    )
    assert "<blink" in printed
    assert not re.search("[\x1b\x07]", printed)

    def files(pattern):
        found = [file.read_text("utf-8") for file in (shop.path / "graphify-out").rglob(pattern)]
        assert found
        return found

    comment = shop.graphify("diff", "HEAD~", "HEAD", "--format", "markdown").stdout
    markdown = MarkdownIt("commonmark").enable("table")
    markdown.validateLink = lambda _: True
    for page in [*files("*.html"), *map(markdown.render, [comment, *files("*.md")])]:
        assert markup_in(page) == []
    (picture,) = re.findall("```mermaid\n(.*?)```", comment, re.DOTALL)
    assert not re.search(r"<blink|javascript:|[`|\\]", picture)
    for text in (*files("*.svg"), *files("*.graphml")):
        assert not [each for each in ElementTree.fromstring(text).iter() if "blink" in each.tag]
    (script,) = files("cypher*")
    assert "DELETE" in script
    assert "DELETE" not in re.sub(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"|`[^`]*`", "", script)
    (table,) = files("*.csv")
    cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
    assert [cell for cell in cells if "1+1" in cell]
    assert not [cell for cell in cells if cell.startswith("=")]
