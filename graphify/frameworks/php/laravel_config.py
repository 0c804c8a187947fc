"""The keys of Laravel's `config/*.php`, and the code that reads each. No value is kept."""

from __future__ import annotations

import re

from graphify.frameworks.file import File
from graphify.frameworks.links import look_up
from graphify.frameworks.uses import Use
from graphify.languages.php.tags import RETURNED_KEYS
from graphify.model.graph import STRONG
from graphify.model.urls import HOLE

#: A key -> its node. A key whose entries are all known is also in `_COMPLETE`.
_KEYS, _COMPLETE = "laravel config", "laravel config arrays"
_CONFIG_FILE = re.compile(r"(?:.*/)?[cC]onfig/([\w/-]+)\.php")
#: Laravel has defaults for these, which a project's files only override.
_DEFAULTS = re.compile(
    r"(auth|broadcasting|cache|cors|database|filesystems|hashing|logging|mail|queue|session|view)\."
    r"|app\.(name|env|debug|\w*url|timezone|\w*locale|cipher|\w*keys?|maintenance|providers|aliases)"
)
_GETTERS = "{get,has,string,integer,float,boolean,array,collection}"


def link(file: File) -> None:
    if found := _CONFIG_FILE.fullmatch(file.path):
        _define(file, found[1].replace("/", "."))
    for use in file.calls("^config", f"^Config.{_GETTERS}", f"^config().{_GETTERS}"):
        if key := use.text("0 | key"):
            _read(file, use, key)


def _define(file: File, stem: str) -> None:
    for entries in file.linker.notes(file.path, RETURNED_KEYS):
        for inner, line, end_line, digest, is_complete in entries:
            key, id = f"{stem}.{inner}".rstrip("."), file.path
            if inner:
                id = file.define("setting", key, key, line, end_line, digest)
            file.publish(_KEYS, key, id)
            if is_complete:
                file.publish(_COMPLETE, key, id)


def _read(file: File, use: Use, key: str) -> None:
    """A key that is computed, or that lies in a computed value, leads to the nearest one above."""
    words, source = key.split("."), file.source(use)
    for size in range(len(words), 0, -1):
        known = ".".join(words[:size])
        if not (targets := look_up(file.linker, file.path, _KEYS, known)):
            continue
        is_absent = known != key and HOLE not in words[size] and file.rows(_COMPLETE, known)
        if not is_absent:
            for target in targets:
                file.link(source, "references", target, use.line, "setting", STRONG)
        elif len(use.positional) < 2 and use.name != "has" and not _DEFAULTS.match(key):
            file.miss(source, "references", key, use.line)
        return
