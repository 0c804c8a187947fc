"""Putting one of our texts into an instruction file, a skill or a plugin, and taking it out."""

from __future__ import annotations

import posixpath
from collections.abc import Collection
from importlib.resources import files

from graphify.features.agents import blocks, predecessor
from graphify.features.agents.plan import File, LeftAlone, Plan
from graphify.features.agents.platforms import Text

#: A placeholder for our block while the rest is edited. No file that we edit holds a NUL.
_PLACE = "\0"


def add(plan: Plan, text: Text, platform: str) -> None:
    file = plan.open(text.path)
    newline = blocks.newline_of(file.text or "")
    body = (files(__package__) / "texts" / text.source).read_text("utf-8")
    content, old, platforms = _without_block(file)
    if text.hides and _must_import(plan, text, content, old):
        body += f"\n@{text.hides}\n"
    block = blocks.marked(body, {platform, *platforms}, _is_script(text), newline)

    content = _without_old_skill(plan, text, file, content)
    if content and old:
        file.text = content.replace(_PLACE, block)
    elif content and _is_whole(text):
        raise LeftAlone("because it is not ours. Move it away, and run this again.")
    else:
        file.text = blocks.append(content or _head(text, newline) or content, block, newline)
    _note_other_instructions(plan, text, content)


def remove(plan: Plan, text: Text, leaving: Collection[str]) -> None:
    if not plan.mentions_graphify(text.path):
        return
    file = plan.open(text.path)
    content, old, platforms = _without_block(file)
    content = _without_old_skill(plan, text, file, content)
    _note_other_instructions(plan, text, content)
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
    """Return the text with `_PLACE` for our block, that block, and the platforms that use it."""
    if not file.text or not (found := blocks.find(file.text)):
        return file.text, "", frozenset()
    text = file.text
    rest = text[: found.start] + _PLACE + text[found.end :]
    return rest, text[found.start : found.end], found.platforms


def _without_old_skill(plan: Plan, text: Text, file: File, content: str | None) -> str | None:
    """Return None for Graphify's skill, whose other files then go too."""
    if not (content and _is_skill(text)) or _PLACE in content:
        return content
    if not predecessor.wrote_skill(content):
        return content
    file.needs_backup = True
    for name in (predecessor.VERSION_FILE, *predecessor.REFERENCES):
        with plan.guarding(path := posixpath.join(posixpath.dirname(text.path), name)):
            other = plan.open(path)
            other.text, other.needs_backup = None, name != predecessor.VERSION_FILE
    return None


def _note_other_instructions(plan: Plan, text: Text, content: str | None) -> None:
    body = blocks.split_front_matter(content or "")[1]
    named_after_us = "/graphify" in text.path
    if predecessor.has_heading(body) or (named_after_us and "graphify" in body.lower()):
        plan.notes.append(
            f"{text.path} has instructions about graphify that we did not write, so they stay. "
            "Delete them if Graphify's installer wrote them."
        )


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
    """Whether the file is a script or a skill, to which our block cannot be appended."""
    return _is_script(text) or _is_skill(text)
