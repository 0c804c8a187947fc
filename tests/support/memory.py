"""Extracts and links a few files in this process, with no git and no store."""

from collections import defaultdict

from graphify.extract import extract
from graphify.index.scripts import implied_name, may_be_script
from graphify.languages.registry import language_of
from graphify.link import Linker, publish
from graphify.model.facts import FILES, SYMBOLS, named
from graphify.model.graph import INTERNAL_ERROR


def _language(path, content):
    source = content.encode() if isinstance(content, str) else content
    return language_of(implied_name(path, source) if may_be_script(path) else path)


def _strings_first(value):
    return isinstance(value, tuple), value


class Project:
    """A `View` of {path: text or bytes}."""

    def __init__(self, files):
        self.languages = {path: _language(path, content) for path, content in files.items()}
        self.facts = {}
        self.rows = defaultdict(set)
        self.derived = {}
        for path, content in files.items():
            if language := self.languages[path]:
                source = content.encode() if isinstance(content, str) else content
                self.facts[path] = facts = extract(language, source)
                for key, value in publish(path, language, facts.interface):
                    self.rows[key].add(value)
                for name, row in () if language.is_prose else named(path, facts.interface):
                    self.rows[SYMBOLS, name].add(row)

    def get(self, key):
        space, name = key
        if space == FILES:
            if name not in self.languages:
                return None
            return self.languages[name].name if self.languages[name] else ""
        if space.startswith(":"):
            return tuple(
                sorted(self.rows.get(key) or self.derived.get(key, ()), key=_strings_first)
            )
        return self.facts[space].interface.get(name) if space in self.facts else None

    def graphs(self, reverse=False):
        paths = sorted((p for p in self.facts if self.languages[p].file_type), reverse=reverse)
        derived = None
        while derived != self.derived:
            derived, linker = self.derived, Linker(self)
            # The store gives the linker a file's interface through the view alone.
            linked = {p: linker.link(p, self.facts[p]._replace(interface={})) for p in paths}
            self.derived = defaultdict(set)
            for key, value in (row for each in linked.values() for row in each.rows):
                self.derived[key].add(value)
        graphs = {path: each.graph for path, each in linked.items()}
        assert not [u for g in graphs.values() for u in g.unresolved if u.reason == INTERNAL_ERROR]
        return graphs
