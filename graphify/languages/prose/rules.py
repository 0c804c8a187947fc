"""Where the links of a document lead."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from posixpath import basename, commonpath, splitext
from typing import Any
from urllib.parse import unquote

from graphify.languages.prose import concepts, page
from graphify.languages.prose.symbols import unique_symbol
from graphify.languages.rules import Linker, Rules, folder_of, folders_above, join, noted, within
from graphify.languages.values import AS_TYPE, Values, capped
from graphify.model import ids
from graphify.model.facts import Interface, Key
from graphify.model.graph import GUESS

_PAGES, _FOLDERS, _LABELS = ":prose:page", ":prose:folder", ":prose:label"
_SUFFIXES = (".md", ".mdx", ".qmd", ".rst")
#: What a site makes of an address that is no file.
_ENDINGS = (*_SUFFIXES, "/README.md", "/README.rst", *(f"/index{suffix}" for suffix in _SUFFIXES))


class ProseRules(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield (_PAGES, _page_name(basename(path))), path
        yield (_FOLDERS, folder_of(path)), path
        for name, section in noted(interface, page.LABEL):
            yield (_LABELS, name.casefold()), (path, section)
        yield from concepts.published(path, interface)

    def foreign(self, linker: Linker, path: str, name: str, detail: Any) -> Values:
        how, module = detail
        if how in concepts.TARGETS:
            return concepts.TARGETS[how](linker, path, name, detail[1])
        if how in _LINKS:
            return _LINKS[how](linker, path, name)
        return linker.memo((_PAGES, name, detail), unique_symbol, linker, name, how, module)


def _url(linker: Linker, path: str, url: str) -> Values:
    address, _, anchor = url.partition("#")
    address = unquote(address.partition("?")[0], errors="replace")
    if not address:
        return _section(linker, path, unquote(anchor))
    # A site's root may be any folder above the page.
    folders = reversed([*folders_above(path)]) if address[0] == "/" else [folder_of(path)]
    places = [*_below(folders, address)]
    pages = (f"{p.removesuffix('.html')}{end}".lstrip("/") for p in places for end in _ENDINGS)
    target = _first(linker, places) or _first(linker, pages)
    return _section(linker, target, unquote(anchor)) or linker.file(target)


def _wiki(linker: Linker, path: str, link: str) -> Values:
    name, _, anchor = link.partition("#")
    if not name:
        return _section(linker, path, anchor)
    wanted = _page_name(name.strip("/ "))
    pages = linker.rows(_PAGES, basename(wanted))
    target = _nearest(path, [p for p in pages if f"/{_page_name(p)}".endswith(f"/{wanted}")])
    return _section(linker, target, anchor) or linker.file(target)


def _doc(linker: Linker, path: str, name: str) -> Values:
    folders = _source_folders(linker, path) if name.startswith("/") else [folder_of(path)]
    places = [*_below(folders, name)]
    if "*" not in name:
        spellings = (
            place + suffix for place in places for suffix in (".rst", *_SUFFIXES, ".txt", "")
        )
        return linker.file(_first(linker, spellings))
    return tuple(
        value
        for place in places[:1]
        for other in linker.rows(_FOLDERS, folder_of(place))
        if fnmatchcase(splitext(other)[0], place)
        for value in linker.file(other)
    )


def _label(linker: Linker, path: str, name: str) -> Values:
    places = dict(linker.rows(_LABELS, name.casefold()))
    target = _nearest(path, [*places])
    return linker.declared(target, places[target], AS_TYPE) or linker.file(target) if target else ()


def _module(linker: Linker, path: str, name: str) -> Values:
    roots = [within(folder, sub) for folder in folders_above(path) for sub in ("", "src")]
    places = _below(roots, name.replace(".", "/"))
    spellings = (place + end for place in places for end in (".py", "/__init__.py"))
    return capped(linker.file(_first(linker, spellings)), GUESS)


def _path(linker: Linker, path: str, text: str) -> Values:
    return capped(linker.file(_first(linker, _below((folder_of(path), ""), text))), GUESS)


_LINKS = {
    page.URL: _url,
    page.WIKI: _wiki,
    page.DOC: _doc,
    page.LABEL: _label,
    page.MODULE: _module,
    page.PATH: _path,
}


def _section(linker: Linker, path: str, anchor: str) -> Values:
    sections = linker.notes(path, page.anchor_note(anchor)) if path and anchor else ()
    return linker.declared(path, sections[0], AS_TYPE) if sections else ()


def _below(folders: Iterable[str], relative: str) -> Iterator[str]:
    """The paths that stay within the tree."""
    relative = ids.escape_path(relative.lstrip("/").encode(errors="replace"))
    return (place for folder in folders if (place := join(folder, relative)) is not None)


def _first(linker: Linker, paths: Iterable[str]) -> str:
    return next((path for path in paths if linker.language(path) is not None), "")


def _source_folders(linker: Linker, path: str) -> list[str]:
    """Sphinx's root is the folder with its configuration, unless a command line says otherwise."""
    folders = [*folders_above(path)]
    return [f for f in folders if linker.language(within(f, "conf.py")) is not None][:1] or folders


def _nearest(path: str, others: list[str]) -> str:
    """The one that shares the most folders with a path; "" if there is a tie."""
    shared = {other: len(commonpath([path, other])) for other in others}
    most = max(shared.values(), default=0)
    best = [other for other in others if shared[other] == most]
    return best[0] if len(best) == 1 else ""


def _page_name(name: str) -> str:
    stem, suffix = splitext(name.casefold())
    return (stem if suffix in _SUFFIXES else stem + suffix).replace(" ", "-")


RULES = ProseRules()
