"""`graphify add` and `graphify clone`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from graphify.cli import summary, terminal
from graphify.cli.arguments import Argument, Option


def add_command(
    url: Annotated[str, Argument("URL", "An http or https address.")],
    author: Annotated[str | None, Option("--author", "Who wrote the page.", "NAME")] = None,
    contributor: Annotated[str | None, Option("--contributor", "Who added it.", "NAME")] = None,
    folder: Annotated[
        str | None, Option("--dir", "Save it here. By default, raw/ at the graph's root.", "FOLDER")
    ] = None,
) -> None:
    """Save a web page as Markdown, or a PDF or other document as it is, into the project."""
    from graphify.features.documents.add import add
    from graphify.project.project import Project

    credits = {k: v for k, v in (("author", author), ("contributor", contributor)) if v}
    with Project.find() as project:
        added = add(project, url, Path(folder) if folder else None, credits)
    verb = "Saved" if added.is_new else "Already saved as"
    terminal.say("\n".join([f"{verb} {summary.shown(added.file)}", *added.notes]))


def clone_command(
    url: Annotated[str, Argument("URL", "Any repository that git can clone.")],
    branch: Annotated[
        str | None, Option("--branch", "Check out this branch or tag.", "NAME")
    ] = None,
    out: Annotated[
        str | None,
        Option(
            "--out", "Clone into this folder. By default, ~/.graphify/repos/OWNER/NAME.", "FOLDER"
        ),
    ] = None,
) -> None:
    """Clone a repository, or fast-forward an earlier clone, and print its folder."""
    from graphify.snapshot.cloning import clone, usual_folder

    folder = Path(out).resolve() if out else usual_folder(url)
    clone(url, folder, branch or "")
    terminal.say(str(folder))
