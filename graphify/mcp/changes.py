"""The tools about changes: a diff, and pull requests."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator

from graphify.features.ask.budget import BUDGET
from graphify.features.diff.prs import listing, views
from graphify.features.diff.revisions import diff
from graphify.features.diff.views import text
from graphify.mcp.parameters import Positive
from graphify.mcp.replies import reply
from graphify.project.project import Project


def _slug(repo: str) -> str:
    """Accept only OWNER/REPO: gh also takes a host, and may send it the user's token."""
    if repo and not re.fullmatch(r"[\w-]+/[\w.-]+", repo):
        raise ValueError("give OWNER/REPO, without a host")
    return repo


Repo = Annotated[str, AfterValidator(_slug)]


def graph_diff(
    project: Project,
    base: str = "",
    head: str = "",
    staged: bool = False,
    merge: bool = False,
    depth: Positive = 2,
    token_budget: Positive = BUDGET,
) -> str:
    """Show what a change breaks; by default, uncommitted edits."""
    found = diff(project, base or None, head or None, staged=staged, merge=merge, depth=depth)
    return reply(_single(text.lines(found.diff)), token_budget)


def list_prs(project: Project, base: str = "", repo: Repo = "") -> str:
    """List open PRs."""
    return reply(views.lines(listing.queue(project, base, repo, analyse=False)))


def triage_prs(project: Project, base: str = "", repo: Repo = "") -> str:
    """Rank open PRs by risk."""
    return reply(views.lines(listing.queue(project, base, repo)))


def get_pr_impact(
    project: Project,
    pr_number: Positive,
    repo: Repo = "",
) -> str:
    """Show what a PR breaks."""
    return reply(_single(views.impact(listing.pull_request(project, pr_number, repo))))


def _single(lines: Iterable[str]) -> list[str]:
    """A diff has made its names safe already, and wraps its long lines."""
    return "\n".join(lines).split("\n")
