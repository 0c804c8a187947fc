"""Keeping the hooks running beside hook managers, which replace or delete them without a word.

lefthook overwrites the hooks that it has commands for, simple-git-hooks also deletes all others,
and husky points git at another folder. Each does so again whenever the project is set up.
"""

from __future__ import annotations

from pathlib import Path

from graphify.features.hooks.files import REF_HOOK, HookFile
from graphify.features.hooks.installation import hook_files, roots
from graphify.model.errors import GraphifyError
from graphify.project.folder import read_file
from graphify.snapshot.repository import Repository

#: Manager -> a word near the top of every script that it writes.
_SIGNATURES = {"lefthook": b"LEFTHOOK", "simple-git-hooks": b"SKIP_SIMPLE_GIT_HOOKS"}
_STOPPED = (
    "git no longer runs graphify's hooks, so commits do not update the graph's files. "
    "Run `graphify hook install`, or `graphify hook uninstall` if that is what you want."
)


def restore_hooks(repo: Repository, *, quiet: bool = False) -> str:
    """Put back the blocks that a manager has removed from a clone that was set up.

    Return what to tell the user: "" if the hooks are in order, or if `quiet` and nothing was done.
    """
    if repo.bare or not roots(repo):
        return ""
    folder, files = hook_files(repo)
    lost = [file for file in files if file.state() == "missing"]
    if all(file.name == REF_HOOK for file in lost):  # Earlier releases did not install that one.
        return ""
    # A folder elsewhere may be committed or shared, so only `hook install` writes there.
    manager = _manager_of(folder) if folder.is_relative_to(repo.common_dir) else ""
    if manager and _reinstall(lost):
        return f"{manager} had replaced graphify's hooks; both run now"
    return "" if quiet else _STOPPED


def _manager_of(folder: Path) -> str:
    heads = [read_file(folder, path.name, 1024) or b"" for path in folder.glob("*")]
    found = (name for name, word in _SIGNATURES.items() if any(word in head for head in heads))
    return next(found, "")


def _reinstall(files: list[HookFile]) -> bool:
    try:
        for file in files:
            file.install()
    except (GraphifyError, OSError):  # As in a sandbox that keeps .git read-only.
        return False
    return True
