"""Putting one of our texts into an instruction file, a skill or a plugin, and taking it out."""

from __future__ import annotations

import posixpath
from collections.abc import Collection
from importlib.resources import files

from graphify.features.agents import blocks, predecessor
from graphify.features.agents.plan import File, LeftAlone, Plan
from graphify.features.agents.platforms import Text

#: Stands for our block while Graphify's lines are sought. No file that we edit holds a NUL.
_PLACE = "\0"


def add(plan: Plan, text: Text, platform: str) -> None:
    file = plan.open(text.path)
    newline = blocks.newline_of(file.text or "")
    body = (files(__package__) / "texts" / text.source).read_text("ascii")
    content, old, platforms = _without_block(file)
    if text.hides and _must_import(plan, text, content, old):
        body += f"\n@{text.hides}\n"
    block = blocks.marked(body, {platform, *platforms}, _is_script(text), newline)

    if content is not None:
        content = _without_predecessor(plan, text, file, content, installing=True)
    if content is not None and _PLACE in content:
        head = "" if blocks.split_front_matter(content)[0] else _head(text, newline)
        file.text = (head + newline if head and not old else "") + content.replace(_PLACE, block)
    elif content and _is_whole(text):
        raise LeftAlone("because it is not ours, nor Graphify's as installed. Move it away.")
    else:
        file.text = blocks.append(content or _head(text, newline) or content, block, newline)


def remove(plan: Plan, text: Text, leaving: Collection[str]) -> None:
    if not plan.mentions_graphify(text.path):
        return
    file = plan.open(text.path)
    content, old, platforms = _without_block(file)
    if content is not None:
        content = _without_predecessor(plan, text, file, content, installing=False)
    if content is None or not old:
        file.text = content
        return
    newline = blocks.newline_of(content)
    if staying := platforms.difference(leaving):
        body = "\n".join(old.splitlines()[1:-1])
        file.text = content.replace(_PLACE, blocks.marked(body, staying, _is_script(text), newline))
        plan.notes.append(f"{text.path} keeps its block, for {', '.join(sorted(staying))}.")
        return
    place = content.index(_PLACE)
    file.text = blocks.remove(content, blocks.Block(place, place + 1, platforms))
    head, rest = blocks.split_front_matter(file.text or "")
    if text.front_matter and not rest.strip():
        file.needs_backup |= head != _head(text, newline)
        file.text = None


def _without_block(file: File) -> tuple[str | None, str, frozenset[str]]:
    """Return the text with `_PLACE` for our block, that block, and whom it serves."""
    if not file.text or not (found := blocks.find(file.text)):
        return file.text, "", frozenset()
    text = file.text
    rest = text[: found.start] + _PLACE + text[found.end :]
    return rest, text[found.start : found.end], found.platforms


def _without_predecessor(
    plan: Plan, text: Text, file: File, content: str, installing: bool
) -> str | None:
    """Remove what is Graphify's. When installing, our block takes its place if it has none."""
    if _is_whole(text):
        if _PLACE in content or not content:
            return content
        if not (predecessor.wrote_skill if _is_skill(text) else predecessor.wrote_all)(content):
            return content
        if _is_skill(text):
            _remove_skill_files(plan, posixpath.dirname(text.path))
        file.needs_backup = True
        return None

    own_file = posixpath.basename(text.path).startswith("graphify.")
    head, body = blocks.split_front_matter(content)
    if (cut := predecessor.cut(body, own_file)) is None:
        return content
    file.needs_backup = True
    before = cut.before.lstrip() if predecessor.wrote_all(head) and head else head + cut.before
    if cut.heading:
        plan.notes.append(f"{text.path}: kept the lines under Graphify's heading that are unknown.")
    if installing and _PLACE not in content:
        return before + _PLACE + blocks.newline_of(content) + cut.after
    rest = before + cut.heading + cut.after
    return rest if rest.strip() else None


def _remove_skill_files(plan: Plan, folder: str) -> None:
    for name in (predecessor.VERSION_FILE, *predecessor.REFERENCES):
        with plan.guarding(f"{folder}/{name}"):
            file = plan.open(f"{folder}/{name}")
            file.text, file.needs_backup = None, name != predecessor.VERSION_FILE


def _must_import(plan: Plan, text: Text, content: str | None, old: str) -> bool:
    if content is not None:
        return f"@{text.hides}" in old
    return plan.locate(text.hides).is_file()


def _head(text: Text, newline: str) -> str:
    return f"---\n{text.front_matter}\n---\n".replace("\n", newline) if text.front_matter else ""


def _is_script(text: Text) -> bool:
    return text.path.endswith(".js")


def _is_skill(text: Text) -> bool:
    return text.path.endswith("/SKILL.md")


def _is_whole(text: Text) -> bool:
    """Whether the file is one work, to which another cannot just be added."""
    return _is_script(text) or _is_skill(text)
