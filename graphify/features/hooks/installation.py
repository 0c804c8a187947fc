"""Setting a clone up: its hooks, the graphs that they serve, and the merge driver.

The hook files are the same everywhere. What differs between clones is in their git config, so a
hook that is committed, or shared by several repositories, acts only where it was asked to.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from graphify.features.hooks.files import END, HOOKS, REF_HOOK, START, HookFile, without_block
from graphify.model import inputs
from graphify.model.errors import GraphifyError
from graphify.project import layout
from graphify.project.folder import replace_file
from graphify.snapshot.paths import native
from graphify.snapshot.repository import Repository

ROOT_KEY = "graphify.root"
PYTHON_KEY = "graphify.python"
DRIVER_KEY = "merge.graphify.driver"
_DRIVER_NAME_KEY = "merge.graphify.name"

#: Has the hooks mend a stale HEAD. Without the option, git finds nothing to commit.
MEND_COMMAND = 'git commit --allow-empty -m "Update the graph"'


class HookStatus(NamedTuple):
    """How a clone is set up."""

    folder: Path
    #: Hook -> `installed`, `outdated`, `disabled`, `Graphify's` or `missing`.
    hooks: dict[str, str]
    #: Whether the hooks are to serve the graph that was asked about.
    registered: bool
    #: Whether merges of that graph go through the driver.
    merge_driver: bool
    #: Every graph that the hooks serve, as its folder from the top; "." is the top.
    roots: list[str]
    #: The interpreter that hooks start; "" if none is recorded.
    python: str
    #: Sentences for the user, on what was done besides or needs attention.
    notes: list[str]

    @property
    def complete(self) -> bool:
        return self.registered and self.merge_driver and set(self.hooks.values()) == {"installed"}


def install(repo: Repository, prefix: str) -> HookStatus:
    """Make the hooks and the merge driver serve the graph whose root is `prefix` from the top."""
    repo.require_supported_git()
    folder, files = hook_files(repo)
    root = _root(prefix)
    if "\n" in root:
        raise GraphifyError("hooks cannot serve a folder with a line break in its name: rename it")
    if folder.exists() and not folder.is_dir():
        raise GraphifyError(
            f"git runs no hooks, since core.hooksPath is {folder}, which is not a folder: "
            "set it for this clone with `git config core.hooksPath .git/hooks`"
        )
    for file in files:
        file.check()
    served = sorted({*roots(repo), root})
    _write_attributes(repo, served)
    notes = [remark for file in files if (remark := file.install())]
    repo.set_config(PYTHON_KEY, _interpreter())
    repo.set_config(_DRIVER_NAME_KEY, "graphify: three-way union of graph records")
    repo.set_config(DRIVER_KEY, _driver_command())
    if root not in roots(repo):
        repo.set_config_values(ROOT_KEY, served)
    if repo.shares_hooks():
        notes.append(f"other repositories share {folder}; the hooks do nothing in those")
    return _with_notes(status(repo, prefix), notes)


def uninstall(repo: Repository, prefix: str) -> HookStatus:
    """Stop serving a graph. With the clone's last one, the hooks and the driver go too."""
    folder, files = hook_files(repo)
    for file in files:
        file.check()
    served = [root for root in roots(repo) if root != _root(prefix)]
    _write_attributes(repo, served)
    notes = []
    if served:
        repo.set_config_values(ROOT_KEY, served)
        notes.append(f"the hooks stay, for the graph of {', '.join(served)}")
    else:
        for key in (ROOT_KEY, PYTHON_KEY, DRIVER_KEY, _DRIVER_NAME_KEY):
            repo.unset_config(key)
        if repo.shares_hooks():
            notes.append(f"the hooks stay in {folder} for other repositories, and do nothing here")
        else:
            for file in files:
                file.uninstall()
    return _with_notes(status(repo, prefix), notes)


def status(repo: Repository, prefix: str) -> HookStatus:
    """Report on the clone, and on the graph whose root is `prefix`. Changes nothing."""
    folder, files = hook_files(repo)
    served = roots(repo)
    python = repo.get_config(PYTHON_KEY) or ""
    notes = []
    if python and not os.path.exists(python):
        notes.append(f"{python} is gone, so hooks look on PATH: run `graphify hook install`")
    driver = "merge-driver" in (repo.get_config(DRIVER_KEY) or "")
    return HookStatus(
        folder=folder,
        hooks={file.name: file.state() for file in files},
        registered=_root(prefix) in served,
        merge_driver=driver and _attribute_lines(_root(prefix)) in _attributes(repo)[1],
        roots=served,
        python=python,
        notes=notes,
    )


def serves(repo: Repository, prefix: str) -> bool:
    """Whether our hooks, or Graphify's, are set up for this graph."""
    found = status(repo, prefix)
    return found.registered or (not prefix and "Graphify's" in found.hooks.values())


def roots(repo: Repository) -> list[str]:
    """Return the folders whose graphs the hooks serve; "." is the top."""
    return [*dict.fromkeys(repo.config_values(ROOT_KEY))]


def _root(prefix: str) -> str:
    return prefix.strip("/") or "."


def _with_notes(found: HookStatus, notes: list[str]) -> HookStatus:
    return found._replace(notes=[*notes, *found.notes])


def hook_files(repo: Repository) -> tuple[Path, list[HookFile]]:
    """Return the folder that holds our hooks, and their files."""
    folder = Path(os.path.normpath(repo.git_path("hooks")))
    husky = folder.name == "_" and (folder.parent.name == ".husky" or (folder / "h").is_file())
    if not husky:
        return folder, [HookFile(folder, name) for name in HOOKS]
    # husky regenerates the scripts in `.husky/_`, which run those of the same name in `.husky/`.
    # It has none for `REF_HOOK`, and leaves ours in place.
    files = [HookFile(folder.parent, name, sourced=True) for name in HOOKS if name != REF_HOOK]
    return folder.parent, [*files, HookFile(folder, REF_HOOK)]


def _interpreter() -> str:
    # Links are not resolved: that would lead out of a virtual environment.
    return Path(sys.executable).as_posix()


def _driver_command() -> str:
    python = shlex.quote(_interpreter()).replace("%", "%%")
    # Without the fallback on a union, a missing tool would turn every merge into a conflict.
    return (
        f"{python} -P -m graphify merge-driver %O %A %B"
        " || graphify merge-driver %O %A %B || git merge-file --union %A %O %B"
    )


def _attribute_lines(root: str) -> bytes:
    folder = "" if root == "." else "/" + re.sub(r"[*?\[\\]", r"\\\g<0>", native(root))
    lines = []
    for name in (layout.GRAPH, f"{layout.SHARDS}/**", f"{inputs.NAME}/concepts/*"):
        pattern = f"{folder}/{layout.FOLDER}/{name}"
        if re.search(r'[\s"]', pattern):
            pattern = '"' + re.sub(r'["\\]', r"\\\g<0>", pattern) + '"'
        lines.append(f"{pattern} merge=graphify\n")
    return os.fsencode("".join(lines))


def _attributes(repo: Repository) -> tuple[Path, bytes]:
    path = Path(os.path.realpath(repo.git_path("info/attributes")))
    return path, path.read_bytes() if path.is_file() else b""


def _write_attributes(repo: Repository, served: list[str]) -> None:
    """Override, in this clone alone, the `merge=union` that the tracked attributes ask for."""
    path, before = _attributes(repo)
    text = without_block(before, path)
    if served:
        text += b"\n" if text and not text.endswith(b"\n") else b""
        text += START + b"".join(map(_attribute_lines, served)) + END
    if text == before:
        return
    if text:
        path.parent.mkdir(exist_ok=True)
        replace_file(path, text)
    else:
        path.unlink()
