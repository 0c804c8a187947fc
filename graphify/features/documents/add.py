"""`add`: save a page or a document from the web among the project's files."""

from __future__ import annotations

import json
import mimetypes
import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from graphify.features.documents.web import Download, download
from graphify.model.errors import GraphifyError
from graphify.model.extras import install_command
from graphify.model.media import is_media
from graphify.model.text import decode
from graphify.project.folder import replace_file
from graphify.project.project import Project
from graphify.snapshot.paths import escaped

#: Under the graph's root.
FOLDER = "raw"

_OFFICE = "application/vnd.openxmlformats-officedocument"
#: Those that `mimetypes` lacks, or knows on some machines only.
_EXTENSIONS = {
    f"{_OFFICE}.wordprocessingml.document": ".docx",
    f"{_OFFICE}.spreadsheetml.sheet": ".xlsx",
    "text/markdown": ".md",
    "image/webp": ".webp",
}
_PAGES = ("text/html", "application/xhtml+xml")
_TEXTS = (".md", ".markdown", ".rst", ".txt")
_MAX_PAGE_BYTES = 10_000_000
_LONGEST_NAME = 100
_FRONT_MATTER = re.compile(rb"\A---\nsource_url: .*?\n---\n", re.S)


class Added(NamedTuple):
    file: Path
    #: False if it was there already.
    is_new: bool
    #: Sentences for the user.
    notes: list[str]


def add(project: Project, url: str, folder: Path | None, credits: Mapping[str, str]) -> Added:
    """Save a download, never over another file. `credits` go into a page's front matter."""
    if folder is None:
        folder = project.root / FOLDER
        if folder.is_symlink():
            raise GraphifyError(f"{folder} is a symbolic link. Name a folder with --dir.")
    found, notes = download(url), []
    if found.media_type in _PAGES and not found.content.startswith(b"%PDF-"):
        extension, content = ".md", _page(found, url, credits)
    else:
        extension, content = _extension(found), found.content
        if credits:
            notes.append("Only a web page has a place for its author and contributor.")
    folder.mkdir(parents=True, exist_ok=True)
    file, is_new = _save(folder, _stem(url, extension), extension, content)
    return Added(file, is_new, [*notes, _next_step(project, file)])


def _page(found: Download, url: str, credits: Mapping[str, str]) -> bytes:
    try:
        from graphify.features.documents.page import as_markdown
    except ImportError:
        raise GraphifyError(
            f"Saving a web page needs an extra: {install_command('documents')}"
        ) from None
    as_pdf = "Print it to a PDF with a browser, and put that into the project."
    if len(found.content) > _MAX_PAGE_BYTES:
        raise GraphifyError(f"{url} is a page of over {_MAX_PAGE_BYTES // 10**6} MB. {as_pdf}")
    try:
        title, text = as_markdown(found.content, found.charset, found.url)
    except RecursionError:
        raise GraphifyError(f"{url} is nested too deeply. {as_pdf}") from None
    if not text:
        raise GraphifyError(f"{url} has no text, or none without JavaScript. {as_pdf}")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    fields = {"source_url": url, "title": title, **credits, "captured_at": now}
    head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items() if v)
    return f"---\n{head}---\n\n{text}\n".encode(errors="replace")


def _extension(found: Download) -> str:
    """Go by the content, then the server's word, then the address. None of them makes it code."""
    if found.content.startswith(b"%PDF-"):
        return ".pdf"
    stated = _EXTENSIONS.get(found.media_type) or mimetypes.guess_extension(found.media_type) or ""
    named = os.path.splitext(urlsplit(found.url).path)[1].lower()
    for extension in (named, stated) if stated == ".txt" else (stated, named):
        if found.content and (is_media(extension) or extension in _TEXTS):
            if extension in _TEXTS and "\0" in decode(found.content[:8000]):
                continue
            return extension
    what = found.media_type if found.content else "nothing"
    raise GraphifyError(
        f"{found.url} gave {what or 'a file of an unknown kind'}. "
        "Give the address of a page, a text, a document, an image or a recording."
    )


def _stem(url: str, extension: str) -> str:
    """It starts with the host, so that no address can make a file that some tool obeys."""
    parts = urlsplit(url)
    path = re.sub(rf"(?i)(\.html?|{re.escape(extension)})$", "", unquote(parts.path))
    words = re.findall(r"[^\W_]+", f"{parts.hostname} {path}".lower())
    return "-".join(words).encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip("-")


def _save(folder: Path, stem: str, extension: str, content: bytes) -> tuple[Path, bool]:
    numbers, file = count(2), folder / f"{stem}{extension}"
    while os.path.lexists(file):
        if file.is_file() and _body(file.read_bytes()) == _body(content):
            return file, False
        file = folder / f"{stem}-{next(numbers)}{extension}"
    replace_file(file, content)
    return file, True


def _body(content: bytes) -> bytes:
    return _FRONT_MATTER.sub(b"", content)


def _next_step(project: Project, file: Path) -> str:
    settings, place = project.settings, file.resolve()
    inside = place.is_relative_to(project.root)
    path = escaped(place.relative_to(project.root).as_posix()) if inside else ""
    if path not in project.work_tree(settings).files:
        return "It is ignored or outside the project, so the graph will not have it. Use --dir."
    if settings.code_only:
        return "This graph is built with --code-only, so it will not have it."
    return (
        "Run `git add` on it, then `graphify update`."
        if settings.track
        else "Run `graphify update`."
    )
