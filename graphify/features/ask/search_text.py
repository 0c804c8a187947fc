"""The answer to a question as text and as JSON, and how much of it a budget has room for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from graphify.features.ask import records
from graphify.features.ask.search import Answer, Link, Step
from graphify.features.ask.text import label, not_read, place, signature
from graphify.features.memory import marks
from graphify.model import ids
from graphify.model.graph import Edge, confidence

CHARACTERS_PER_TOKEN = 4
_LONGEST_SIGNATURE = 100


def tokens(characters: int) -> int:
    return -(-characters // CHARACTERS_PER_TOKEN)


def size(lines: Iterable[str]) -> int:
    """Count the characters that printing these lines takes."""
    return sum(len(line) + 1 for line in lines)


def within(answer: Answer, budget: int) -> Answer:
    """Drop nodes from the end until the text has at most `budget` tokens. The files always stay."""
    room = budget * CHARACTERS_PER_TOKEN
    if size(lines(answer)) <= room:
        return answer
    room -= size(lines(answer._replace(steps=[], omitted=len(answer.steps)))) + size(["", ""])
    kept = []
    for step in answer.steps:
        room -= size([_node(answer, step), *map(_edge, step.links)])
        if room < 0:
            break
        kept.append(step)
    return answer._replace(steps=kept, omitted=len(answer.steps) - len(kept))


def lines(answer: Answer) -> Iterator[str]:
    if answer.files:
        yield "Most relevant files:"
        for number, file in enumerate(answer.files, 1):
            yield f"{number}. {file.path}{marks.suffix(answer.lessons, file.path)}"
    else:
        searched = "path, name, comment or body" if answer.full_text else "path or name"
        yield f"No {searched} matches the question. Try the words that the code would use."
    if answer.files and answer.missing:
        yield f"Found nowhere: {', '.join(answer.missing)}."
    if answer.files and not answer.full_text:
        yield "Only names and paths were searched, as this graph has no sources with it."
    yield from not_read(answer.unread)
    if answer.steps:
        yield from ("", *(_node(answer, step) for step in answer.steps))
    if edges := [_edge(link) for step in answer.steps for link in step.links]:
        yield from ("", *edges)
    if answer.omitted:
        yield from ("", f"Nodes left out: {answer.omitted}. Raise --budget to see them.")


def record(answer: Answer) -> records.Record:
    shown = [*(file.path for file in answer.files), *(step.node.id for step in answer.steps)]
    return {
        "question": answer.question,
        "files": [{"path": file.path, "score": round(file.score, 3)} for file in answer.files],
        "nodes": [
            {
                **records.node(step.node),
                "end_line": step.node.end_line or None,
                "signature": signature(step.node),
                "community_name": answer.communities.get(step.node.id),
                "depth": step.depth,
                "score": round(step.score, 3),
            }
            for step in answer.steps
        ],
        "edges": [edge_record(link.path, link.edge) for s in answer.steps for link in s.links],
        "words_not_found": answer.missing,
        "nodes_left_out": answer.omitted,
        **records.not_read(answer.unread),
        "full_text": answer.full_text,
        "memory": marks.records({id: answer.lessons[id] for id in shown if id in answer.lessons}),
    }


def edge_record(path: str, edge: Edge) -> records.Record:
    return {
        "source": edge.source,
        "target": edge.target,
        "relation": edge.relation,
        "confidence": confidence(edge.score),
        "confidence_score": edge.score / 100,
        "source_file": path,
        "lines": list(edge.lines),
    }


def _node(answer: Answer, step: Step) -> str:
    node = step.node
    location = f"L{node.line}" if node.line else ""
    community = answer.communities.get(node.id, "")
    line = (
        f"NODE {label(node)} [src={ids.split_id(node.id)[0]} loc={location} community={community}]"
    )
    line += marks.suffix(answer.lessons, node.id)
    if step.depth or not node.signature:
        return line
    shown = signature(node)
    cut = "..." if len(shown) > _LONGEST_SIGNATURE else ""
    return f"{line} {shown[:_LONGEST_SIGNATURE]}{cut}"


def _edge(link: Link) -> str:
    edge = link.edge
    arrow = f"--{edge.relation} [{confidence(edge.score)}]-->"
    site = f" at={place(link.path, edge.lines[0])}" if edge.lines else ""
    return f"EDGE {label(link.source)} {arrow} {label(link.target)}{site}"
