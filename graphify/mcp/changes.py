"""The tools about changes: a diff, and pull requests."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from graphify.features.diff.prs import listing, views
from graphify.features.diff.revisions import diff
from graphify.features.diff.views import text
from graphify.mcp.parameters import BUDGET, Budget, Depth
from graphify.mcp.replies import reply
from graphify.project.project import Project


def _slug(repo: str) -> str:
    """Accept only OWNER/REPO: gh also takes a host, and may send it the user's token."""
    if repo and not re.fullmatch(r"[\w-]+/[\w.-]+", repo):
        raise ValueError("give OWNER/REPO, without a host")
    return repo


Base = Annotated[str, Field(description="Only those into this branch.")]
Repo = Annotated[
    str, AfterValidator(_slug), Field(description="OWNER/REPO, if not this clone's own.")
]


def graph_diff(
    project: Project,
    base: Annotated[str, Field(description="A revision, or BASE...HEAD. Default: HEAD.")] = "",
    head: Annotated[str, Field(description="A revision. Default: the work tree.")] = "",
    staged: Annotated[bool, Field(description="Compare the staged tree with base.")] = False,
    merge: Annotated[bool, Field(description="Judge the merge of head into base.")] = False,
    depth: Depth = 2,
    token_budget: Budget = BUDGET,
) -> str:
    """Show what a change breaks, what depends on it and which tests reach it.

    Without arguments, the change is whatever is not committed yet.
    """
    found = diff(project, base or None, head or None, staged=staged, merge=merge, depth=depth)
    return reply(_single(text.lines(found.diff)), token_budget)


def list_prs(project: Project, base: Base = "", repo: Repo = "") -> str:
    """List the open pull requests with their checks and reviews; without gh, local branches."""
    return reply(views.lines(listing.queue(project, base, repo, analyse=False)))


def triage_prs(project: Project, base: Base = "", repo: Repo = "") -> str:
    """Rank the open pull requests by risk and by overlap; without gh, local branches."""
    return reply(views.lines(listing.queue(project, base, repo)))


def get_pr_impact(
    project: Project,
    pr_number: Annotated[int, Field(ge=1, description="The pull request's number.")],
    repo: Repo = "",
) -> str:
    """Show what a pull request breaks, what depends on it and which tests reach it."""
    return reply(_single(views.impact(listing.pull_request(project, pr_number, repo))))


def _single(lines: Iterable[str]) -> list[str]:
    """A diff has made its names safe already, and wraps its long lines."""
    return "\n".join(lines).split("\n")
