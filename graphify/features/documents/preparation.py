"""What `extract` and `update` do for documents and recordings before they build."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from graphify.languages.registry import language_of
from graphify.model import inputs
from graphify.model.media import is_media
from graphify.model.settings import Settings
from graphify.model.snapshot import Snapshot
from graphify.project.project import Effort, Project

if TYPE_CHECKING:
    from graphify.store import GraphStore

#: Whisper's prompt has room for about this many names.
_HUBS = 30
_FILTERED = (
    "a git filter may encrypt it, so its text is not committed: list it in .graphifyignore, or "
    "read it in a graph of your own with --out"
)


class Converting(NamedTuple):
    """Options for extracting texts. Hooks and queries extract none."""

    #: A size, a Hugging Face repository or a folder; "" for one that is on this machine.
    whisper_model: str = ""
    #: Says at once what the user should not have to wait for.
    tell: Callable[[str], None] = lambda _: None


class Converted(NamedTuple):
    """What became of the stored inputs."""

    #: How many texts were extracted.
    extracted: int = 0
    #: Path -> why it has no text: a short cause, then ": " and the mend.
    failures: Mapping[str, str] = {}
    #: How many inputs were brought back, and how many set aside.
    restored: int = 0
    set_aside: int = 0


def prepared(
    project: Project,
    take: Callable[[], Snapshot],
    settings: Settings,
    effort: Effort,
    converting: Converting | None,
) -> tuple[Snapshot, Converted]:
    """Take a snapshot, give it the stored inputs that it lacks, and if so take it again."""
    snapshot = take()
    if converting is None or settings.code_only:
        return snapshot, Converted()
    from graphify.project.orphans import tidy

    # In an unpacked archive of a tracked graph, ids may not be those that git gave.
    is_copy = settings.track and project.repo is None
    restored, set_aside = (0, 0) if is_copy else tidy(project, snapshot, settings)
    if restored or set_aside:
        snapshot = take()
    done = Converted(restored=restored, set_aside=set_aside)
    sources = dict(_pending(snapshot, settings))
    private = _private(project, sources) if sources and settings.track else {}
    done = done._replace(failures=private)
    if not (sources := {path: each for path, each in sources.items() if path not in private}):
        return snapshot, done
    from graphify.features.documents.conversion import Converter

    def names() -> list[str]:
        how = effort._replace(force=False)
        return project.build(take(), settings, lambda store, _: _hub_names(store), how)

    converter = Converter(project, sources, effort.force, effort.progress)
    converter.documents(effort.workers)
    converter.recordings(converting.whisper_model, names, converting.tell)
    failures = {**private, **converter.failures()}
    done = done._replace(extracted=len(converter.stored), failures=failures)
    return take() if converter.stored else snapshot, done


def _pending(snapshot: Snapshot, settings: Settings) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield the path, blob id and language of each source that lacks its text."""
    files = snapshot.files
    for path in sorted(files if settings.languages else filter(is_media, files)):
        language, blob = language_of(path, settings.languages), files[path]
        if language and language.has_stored_text and inputs.text_path(blob) not in files:
            yield path, (blob, language.name)


def _private(project: Project, sources: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """Return path -> why, for the staged sources whose text no commit may hold."""
    from graphify.project.stored_inputs import committable

    texts = {path: inputs.text_path(blob) for path, (blob, _) in sources.items()}
    allowed = committable(project, texts.values()) if project.repo else {*texts.values()}
    return {path: _FILTERED for path, text in texts.items() if text not in allowed}


def _hub_names(store: GraphStore) -> list[str]:
    from graphify.query import hubs, network

    names = dict.fromkeys(hub.node.name for hub in hubs.god_nodes(network.load(store), 4 * _HUBS))
    return [name for name in names if name.isidentifier() and name[0] != "_"][:_HUBS]
