"""Addresses of source lines on the remote's forge, which is never contacted."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import quote

from graphify.model.ids import unescape_path
from graphify.snapshot.refs import remotes
from graphify.snapshot.repository import Repository

#: A URL, or ssh's short form. The user and the password are matched only to be left out.
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://|(?![\w+]+://))(?:[^/]*@)?"
    r"(?P<host>[\w.-]+)(?(scheme)(?P<port>:\d+)?/|:/?)(?P<project>[\w.~/-]+?)(?:\.git)?/?"
)
#: A label of a host's name -> what precedes a commit in a file's address, and what a line.
_FORGES = {
    "github": ("blob", "#L"),
    "gitlab": ("-/blob", "#L"),
    "bitbucket": ("src", "#lines-"),
    **dict.fromkeys(("codeberg", "gitea", "forgejo"), ("src/commit", "#L")),
}


class Links(NamedTuple):
    #: What precedes a path of the graph, and what precedes a line's number.
    base: str
    anchor: str
    commit: str

    def to(self, path: str, line: int = 0) -> str:
        return self.base + quote(unescape_path(path)) + (f"{self.anchor}{line}" if line else "")


def forge(repo: Repository, prefix: str, revision: str = "HEAD") -> Links | None:
    """Link to a revision or, if that is not pushed yet, to its newest ancestor that is.

    Return None unless the revision is a commit and a remote, `origin` first, is on a known forge.
    """
    for name, address in sorted(remotes(repo), key=lambda remote: remote[0] != "origin"):
        if (site := _site(address)) and (commit := repo.try_resolve(revision)):
            commit = _last_pushed(repo, name, commit)
            return Links(f"{site[0]}/{commit}/{quote(unescape_path(prefix))}", site[1], commit)
    return None


def _site(address: str) -> tuple[str, str] | None:
    if not (found := _REMOTE.fullmatch(address)):
        return None
    # `github.com-work` is the usual name of a second ssh key's entry.
    host = re.sub(r"^(?:alt)?ssh\.|(?<=\.com|\.org)-[\w-]+$", "", found["host"].lower())
    is_web = found["scheme"] in ("http", "https")
    home = f"{found['scheme']}://{host}{found['port'] or ''}" if is_web else f"https://{host}"
    known = [_FORGES[label] for label in host.split(".")[:-1] if label in _FORGES]
    return (f"{home}/{found['project']}/{known[0][0]}", known[0][1]) if known else None


def _last_pushed(repo: Repository, remote: str, commit: str) -> str:
    """A clone that knows none of the remote's branches, as in CI, is taken to be pushed."""
    unpushed = repo.text("rev-list", "--boundary", commit, "--not", f"--remotes={remote}")
    return next((line[1:] for line in unpushed.split() if line.startswith("-")), commit)
