"""`prs`: the open pull requests or the local branches, each compared with its base."""

from __future__ import annotations

from collections.abc import Sequence

from graphify.features.diff.prs import github
from graphify.features.diff.prs.triage import Entry, Proposal, Queue, ranked
from graphify.features.diff.revisions import diff
from graphify.model.errors import GraphifyError, UsageError
from graphify.project.project import Project
from graphify.snapshot.refs import default_branch, subject, unmerged_branches
from graphify.snapshot.repository import Repository

LIMIT = 30


def queue(
    project: Project,
    base: str = "",
    slug: str = "",
    *,
    local: bool = False,
    analyse: bool = True,
    limit: int = LIMIT,
) -> Queue:
    """Return the newest proposals, ranked if they are analysed. `slug` is OWNER/REPO."""
    repo, notes = project.repository(), []
    if local and slug:
        raise UsageError("--local asks nothing of GitHub. Leave out --repo or --local.")
    if not local and not github.installed():
        local = True
        notes.append("GitHub's `gh` is not installed, so local branches stand for pull requests.")
    found = _branches(repo, base) if local else github.open_requests(repo, base, slug, limit + 1)
    if len(found) > limit:
        notes.append(f"Only the newest {limit} are shown. `graphify prs --limit N` shows more.")
    found = found[:limit]
    if not analyse:
        return Queue([*map(Entry, found)], local, False, notes)
    if local:
        entries = [_compared(project, each, each.base_id) for each in found]
    else:
        entries = _requests(project, found, slug)
    return Queue(ranked(entries), local, True, notes)


def only_overlapping(queue: Queue) -> Queue:
    """Keep the proposals that overlap another, or that could not be compared."""
    kept = [entry for entry in queue.entries if entry.overlaps or not entry.diff]
    note = f"Left out, as they overlap no other: {len(queue.entries) - len(kept)}."
    return queue._replace(entries=kept, notes=[*queue.notes, note])


def pull_request(project: Project, number: int, slug: str = "") -> Entry:
    return _requests(project, [github.request(project.repository(), number, slug)], slug)[0]


def branch(project: Project, name: str, base: str = "") -> Entry:
    repo = project.repository()
    base, head = base or _trunk(repo), repo.resolve(name)
    title = subject(repo, head)
    proposal = Proposal(0, title, name, base, head, repo.resolve(base))
    return _compared(project, proposal, proposal.base_id)


def _requests(project: Project, proposals: Sequence[Proposal], slug: str) -> list[Entry]:
    if not proposals:
        return []
    repo = project.repository()
    # Only a remote that the clone has already is ever contacted, whatever `slug` names.
    remote = github.remote_of(repo, proposals[0].url) or ("" if slug else "origin")
    refs = {f"refs/pull/{p.number}/head" for p in proposals if not repo.try_resolve(p.head_id)}
    refs |= {f"refs/heads/{p.base}" for p in proposals if not _base_of(repo, remote, p, exact=True)}
    complaint = "" if remote else f"No remote is {slug}; add one with `git remote add`."
    if refs and remote:
        # Apart, since the base of a closed request may be gone, and that would fail the rest.
        for kind in ("refs/pull/", "refs/heads/"):
            if some := sorted(ref for ref in refs if ref.startswith(kind)):
                complaint = github.fetch(repo, remote, some) or complaint
    entries = []
    for proposal in proposals:
        if repo.try_resolve(proposal.head_id) and (base := _base_of(repo, remote, proposal)):
            entries.append(_compared(project, proposal, base))
        else:
            problem = f"its commits are not in this clone. {complaint or 'Run `git fetch`.'}"
            entries.append(Entry(proposal, problem=problem))
    return entries


def _base_of(repo: Repository, remote: str, proposal: Proposal, exact: bool = False) -> str | None:
    """Return the commit that GitHub compares with; failing that, this clone's idea of it."""
    names = [proposal.base_id]
    if not (exact and proposal.base_id):
        names += [f"refs/remotes/{remote}/{proposal.base}", f"refs/heads/{proposal.base}"]
    return next(filter(None, map(repo.try_resolve, names)), None)


def _compared(project: Project, proposal: Proposal, base: str) -> Entry:
    # GitHub's paths start at the top of the repository, and the graph's at its root.
    inside = (path for path in proposal.files if path.startswith(project.prefix))
    proposal = proposal._replace(files=tuple(path[len(project.prefix) :] for path in inside))
    try:
        return Entry(proposal, diff(project, f"{base}...{proposal.head_id}").diff)
    except GraphifyError as error:  # One without a common ancestor must not hide the others.
        return Entry(proposal, problem=str(error))


def _branches(repo: Repository, base: str) -> list[Proposal]:
    """Return the local branches that the base does not hold, the newest first."""
    base = base or _trunk(repo)
    base_id = repo.resolve(base)
    return [
        Proposal(0, title, name, base, id, base_id, author)
        for name, id, author, title in unmerged_branches(repo, base_id)
    ]


def _trunk(repo: Repository) -> str:
    default = default_branch(repo)
    names = default.removeprefix("origin/"), default, "main", "master", "trunk", "develop"
    if found := next(filter(repo.try_resolve, names), None):
        return found
    raise GraphifyError("There is no `main` or `master` to compare with. Name the base branch.")
