"""Pull requests from GitHub's own program, `gh`, and their commits from the clone's remote."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import orjson

from graphify.features.diff.prs.triage import Proposal
from graphify.model.errors import GraphifyError
from graphify.snapshot.repository import Repository

_FIELDS = (
    "number,title,url,author,isDraft,headRefName,headRefOid,baseRefName,"
    "reviewDecision,statusCheckRollup,files"
)
#: Older releases of gh refuse this field.
_BASE_ID = "baseRefOid"
_SECONDS = 120
_PASSED = {"SUCCESS", "NEUTRAL", "SKIPPED"}
_WAITING = {"", "PENDING", "EXPECTED"}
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
    for line in repo.text("config", "--get-regexp", r"^remote\..*\.url$", check=False).split("\n"):
        key, _, address = line.partition(" ")
        if slug and re.search(rf"[:/]{re.escape(slug)}(\.git)?/?$", address.lower()):
            return key.removeprefix("remote.").removesuffix(".url")
    return ""


def fetch(repo: Repository, remote: str, refs: Sequence[str]) -> str:
    """Bring the commits of these refs, and change no ref here. Return git's complaint, if any."""
    quiet = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
    command = ["git", "fetch", *quiet, "--no-auto-gc", "--no-prune", "--refmap=", "--", remote]
    try:
        done = _run(repo, [*command, *refs], {"GIT_TERMINAL_PROMPT": "0"})
    except GraphifyError as error:
        return str(error)
    return _complaint(done) if done.returncode else ""


def _ask(repo: Repository, slug: str, *words: str) -> list[Proposal]:
    if (program := shutil.which("gh")) is None:
        raise GraphifyError(
            "GitHub's `gh` is not installed. Get it from https://cli.github.com, "
            "or compare a local branch with `graphify diff BASE...BRANCH`."
        )
    command = [program, "pr", *words, *(("--repo", slug) if slug else ()), "--json"]
    plain = {"GH_PROMPT_DISABLED": "1", "NO_COLOR": "1", "CLICOLOR_FORCE": "0", "GH_FORCE_TTY": ""}
    done = _run(repo, [*command, f"{_FIELDS},{_BASE_ID}"], plain)
    if done.returncode and _BASE_ID.encode() in done.stderr:
        done = _run(repo, [*command, _FIELDS], plain)
    if done.returncode:
        raise GraphifyError(f"gh failed: {_complaint(done)}\n{_INSTEAD}")
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        value = orjson.loads(done.stdout)
        return [*map(_proposal, value)] if words[0] == "list" else [_proposal(value)]
    raise GraphifyError(f"gh printed something other than pull requests. Upgrade it.\n{_INSTEAD}")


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


def _proposal(fields: dict[str, Any]) -> Proposal:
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
        checks=_checks(fields.get("statusCheckRollup") or []),
        review=(fields.get("reviewDecision") or "").lower().replace("_", " "),
        files=tuple(file["path"] for file in fields.get("files") or ()),
    )


def _checks(rollup: list[dict[str, Any]]) -> str:
    """A check run has a `conclusion` once it has ended, and a commit status has a `state`."""
    # A check that was run again is listed again, and only its last run counts.
    latest = {
        (check.get("workflowName"), check.get("name") or check.get("context") or place): check
        for place, check in enumerate(sorted(rollup, key=lambda c: c.get("startedAt") or ""))
    }
    results = {check.get("conclusion") or check.get("state") or "" for check in latest.values()}
    if results - _PASSED - _WAITING:
        return "failing"
    return "pending" if results & _WAITING else "passing" if results else ""
