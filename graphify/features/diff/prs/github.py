"""Pull requests from GitHub's own program, `gh`, and their commits from the clone's remote."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import orjson

from graphify.features.diff.prs.triage import Proposal
from graphify.model.errors import GraphifyError
from graphify.snapshot.refs import fetch_commits, remotes
from graphify.snapshot.repository import Repository

_FIELDS = (
    "number,title,url,author,isDraft,headRefName,headRefOid,baseRefName,"
    "reviewDecision,statusCheckRollup,files"
)
#: Older releases of gh refuse this field.
_BASE_ID = "baseRefOid"
_SECONDS = 120
_PASSED = {"SUCCESS", "NEUTRAL", "SKIPPED"}
_WAITING = {"", "PENDING", "EXPECTED", "REQUESTED", "WAITING", "QUEUED", "IN_PROGRESS"}
#: `gh pr list` gives no more checks than this, and does not say so.
_LISTED_CHECKS = 100
_PLAIN = {"GH_PROMPT_DISABLED": "1", "NO_COLOR": "1", "CLICOLOR_FORCE": "0", "GH_FORCE_TTY": ""}
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError)
_INSTEAD = "`graphify prs --local` compares local branches instead."


def installed() -> bool:
    return shutil.which("gh") is not None


def open_requests(repo: Repository, base: str, slug: str, limit: int) -> list[Proposal]:
    into = ("--base", base) if base else ()
    return _ask(repo, slug, "list", "--state", "open", "--limit", str(limit), *into)


def request(repo: Repository, number: int, slug: str) -> Proposal:
    return _ask(repo, slug, "view", str(number))[0]


def remote_of(repo: Repository, url: str) -> str:
    """Return the remote that holds the pull request at this address; "" if none is known to."""
    slug = "/".join(url.lower().split("/")[3:5])
    for name, address in remotes(repo):
        if slug and re.search(rf"[:/]{re.escape(slug)}(\.git)?/?$", address.lower()):
            return name
    return ""


def fetch(repo: Repository, remote: str, refs: Sequence[str]) -> str:
    """Bring the commits of these refs, and change no ref here. Return git's complaint, if any."""
    try:
        return " ".join(fetch_commits(repo, remote, refs, _SECONDS).split())
    except (GraphifyError, ValueError) as error:  # The second is for a zero byte in a name.
        return str(error)


def _ask(repo: Repository, slug: str, *words: str) -> list[Proposal]:
    done = _gh(repo, slug, *words, "--json", f"{_FIELDS},{_BASE_ID}")
    if done.returncode and _BASE_ID.encode() in done.stderr:
        done = _gh(repo, slug, *words, "--json", _FIELDS)
    if done.returncode:
        raise GraphifyError(f"gh failed: {_complaint(done)}\n{_INSTEAD}")
    with suppress(*_MALFORMED):
        value = orjson.loads(done.stdout)
        found = value if words[0] == "list" else [value]
        return [_proposal(fields, _checks(repo, slug, fields)) for fields in found]
    raise GraphifyError(f"gh printed something other than pull requests. Upgrade it.\n{_INSTEAD}")


def _gh(repo: Repository, slug: str, *words: str) -> subprocess.CompletedProcess[bytes]:
    if (program := shutil.which("gh")) is None:
        raise GraphifyError(
            "GitHub's `gh` is not installed. Get it from https://cli.github.com, "
            "or compare a local branch with `graphify diff BASE...BRANCH`."
        )
    return _run(repo, [program, "pr", *words, *(("--repo", slug) if slug else ())], _PLAIN)


def _run(
    repo: Repository, command: list[str], env: Mapping[str, str]
) -> subprocess.CompletedProcess[bytes]:
    name = os.path.basename(command[0])
    try:
        return subprocess.run(
            command,
            cwd=repo.top,
            env={**repo.env, **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GraphifyError(f"{name} gave no answer in {_SECONDS} s. Check the network.") from None
    except ValueError:
        raise GraphifyError(f"An argument for {name} holds a zero byte. Leave it out.") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(done.stderr.decode(errors="replace").split()) or f"exit code {done.returncode}"


def _proposal(fields: dict[str, Any], checks: str) -> Proposal:
    return Proposal(
        number=int(fields["number"]),
        title=fields["title"],
        branch=fields["headRefName"],
        base=fields["baseRefName"],
        head_id=fields.get("headRefOid") or "",
        base_id=fields.get(_BASE_ID) or "",
        author=(fields.get("author") or {}).get("login") or "",
        url=fields.get("url") or "",
        draft=bool(fields.get("isDraft")),
        checks=checks,
        review=(fields.get("reviewDecision") or "").lower().replace("_", " "),
        files=tuple(file["path"] for file in fields.get("files") or ()),
    )


def _checks(repo: Repository, slug: str, fields: dict[str, Any]) -> str:
    """Sum up a pull request's checks, and ask for them again if their list leaves a doubt.

    Two runs of one name may be a rerun, of which the last counts, or runs for two events, which
    both count. Only `gh pr checks` knows the events.
    """
    listed = fields.get("statusCheckRollup") or []
    by_name = defaultdict(set)
    for check in listed:
        name = check.get("workflowName"), check.get("name") or check.get("context")
        # A check run has a `conclusion` once it has ended, and a commit status has a `state`.
        by_name[name].add(check.get("conclusion") or check.get("state") or "")
    if len(listed) < _LISTED_CHECKS and all(map(_agree, by_name.values())):
        return _outcome(set().union(*by_name.values())) if listed else ""
    # Its exit code also tells of the checks, and older releases have no --json.
    with suppress(GraphifyError, *_MALFORMED):
        done = _gh(repo, slug, "checks", str(int(fields["number"])), "--json", "state")
        if states := {check["state"] for check in orjson.loads(done.stdout)}:
            return _outcome(states)
    return "unknown"


def _agree(states: set[str]) -> bool:
    return len(states) == 1 or states <= _PASSED


def _outcome(states: set[str]) -> str:
    if states - _PASSED - _WAITING:
        return "failing"
    return "pending" if states & _WAITING else "passing"
