"""Cloning a repository, or bringing an earlier clone of it up to date."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from graphify.model.errors import GraphifyError
from graphify.snapshot.process import GitError, GitMissing
from graphify.snapshot.repository import Repository, plain_environment


def usual_folder(url: str) -> Path:
    """Return `~/.graphify/repos/<owner>/<name>`."""
    words = re.split(r"[/:\\]+", _bare(url))[-2:]
    names = [re.sub(r"[^\w.-]", "_", word.rpartition("@")[2]) for word in words]
    if not all(name.strip(".") for name in names):
        raise GraphifyError(
            f"`{url}` has no owner and name to call a folder by. Name one with --out."
        )
    return Path.home().joinpath(".graphify", "repos", *names)


def clone(url: str, folder: Path, branch: str = "") -> None:
    """Clone, unless that was done. An earlier clone is only ever fast-forwarded."""
    if url.startswith("-") or branch.startswith("-"):
        raise GraphifyError("Neither an address nor a branch starts with `-`. Check them.")
    if not (folder / ".git").exists():
        _git("clone", *(["--branch", branch] if branch else []), "--", url, str(folder))
        return
    repo = Repository.discover(folder)
    origin = repo.text("config", "remote.origin.url", check=False) if repo else ""
    if _bare(origin) != _bare(url):
        raise GraphifyError(f"{folder} is a clone of something else. Name another with --out.")
    _git("fetch", "origin", cwd=folder)
    if branch:
        _git("checkout", branch, "--", cwd=folder)
    if repo and repo.text(
        "branch", "--show-current"
    ):  # A checked-out tag cannot be fast-forwarded.
        _git("merge", "--ff-only", cwd=folder)


def _bare(url: str) -> str:
    place = os.path.realpath(url) if os.path.exists(url) else url
    return place.rstrip("/\\").removesuffix(".git").rstrip("/\\")


def _git(*args: str, cwd: Path | None = None) -> None:
    """Run git attached to the terminal, so that it can show progress and ask for a password."""
    sys.stderr.flush()
    try:
        code = subprocess.call(["git", *args], cwd=cwd, env=plain_environment(), stdout=2)
    except FileNotFoundError:
        raise GitMissing("Cannot run git. Install it, or put it on the PATH.") from None
    if code:
        raise GitError(f"git {args[0]} failed, for the reason that it gives above.")
