"""The semantic pass with a backend: pending sources, cut into requests, read and stored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from graphify.features.semantic import prompt, readings, schema
from graphify.features.semantic.backends import chunks
from graphify.features.semantic.backends.caller import Caller
from graphify.features.semantic.backends.chunks import Span
from graphify.features.semantic.backends.drafts import Drafts
from graphify.features.semantic.backends.protocol import Cause, Failure, Image, Request, estimate
from graphify.features.semantic.backends.providers import Backend
from graphify.features.semantic.consent import allowed_paths
from graphify.features.semantic.model_run import Limits, Notice, Result, running
from graphify.model.settings import Settings
from graphify.project.project import Project

if TYPE_CHECKING:
    from graphify.index import Progress

#: A reply holds a few dozen concepts at most, so longer parts are read less closely.
TOKEN_BUDGET = 6000
#: A text of this many tokens or fewer is not split further.
_SHORTEST = 200


class Part(NamedTuple):
    source: readings.Source
    drafts: Drafts
    span: Span
    number: int
    of: int


class ModelPass:
    """Creating one plans the requests; only `run` sends them."""

    def __init__(
        self, project: Project, settings: Settings, deep: bool, token_budget: int | None
    ) -> None:
        self._project, self._deep = project, deep
        staged = None
        if settings.track and project.repo:
            # Readings are committed, so nothing that git does not hold may be read.
            staged = project.with_inputs(project.tree(project.repo.write_tree(), settings))
        found = readings.pending(project, deep=deep, settings=settings, whole=staged)
        allowed = allowed_paths(project)
        #: Path -> why it is not sent.
        self.withheld = dict(found.withheld)
        #: Reason -> how many items of the replies were left out.
        self.dropped: Counter[str] = Counter()
        self.stored = self.concepts = 0
        self._sources: list[tuple[readings.Source, Drafts]] = []
        self._parts: list[Part] = []
        for source in found.sources:
            if allowed(source.path):
                drafts = Drafts(project.state_file("drafts"), source.blob, source.text, deep)
                self._sources.append((source, drafts))
                self._parts += _parts(source, drafts, token_budget or TOKEN_BUDGET)
            else:
                self.withheld[source.path] = "its folder's settings forbid models"
        # Failures in a row end a run, so what failed before goes last, and images after texts.
        self._parts.sort(key=lambda part: (part.drafts.last_failure, bool(part.source.image)))
        self.files = len(self._sources)

    def __bool__(self) -> bool:
        return bool(self._sources)

    def notice(self) -> Notice:
        tokens: Counter[str] = Counter()
        for part in self._parts:
            tokens[part.source.path] += self._request(part).tokens
        return Notice(tokens, len(self._parts))

    def run(
        self,
        backend: Backend,
        limits: Limits,
        announce: Callable[[], None],
        progress: Progress | None = None,
    ) -> Result:
        """Store each source as soon as its last part is read."""
        left = Counter(part.source.blob for part in self._parts)
        with running(self._project, backend, limits, "extract", announce) as run:
            for source, drafts in self._sources:
                if not left[source.blob]:
                    run.done.append(self._store(source, drafts, backend))
            results = run.caller.each(self._parts, lambda part: self._read(run.caller, part))
            for number, (part, failure) in enumerate(results, 1):
                if failure:
                    part.drafts.note_failure()
                    run.failed.setdefault(part.source.path, str(failure))
                else:
                    left[part.source.blob] -= 1
                    if not left[part.source.blob]:
                        run.done.append(self._store(part.source, part.drafts, backend))
                run.record()
                if progress:
                    progress("ask", number, len(self._parts))
        return run.result()

    def _read(self, caller: Caller, part: Part) -> None:
        text = part.source.text
        try:
            part.drafts.save(part.span, caller.ask(self._request(part), schema.parse))
        except Failure as failure:
            if failure.cause is not Cause.TOO_LONG or estimate(part.span.of(text)) <= _SHORTEST:
                raise
            for half in chunks.halves(text, part.span):
                self._read(caller, part._replace(span=half, of=max(part.of, 2)))

    def _request(self, part: Part) -> Request:
        source = part.source
        text = prompt.request(source.path, part.span.of(source.text), part.number, part.of)
        image = Image(source.media_type, source.image) if source.image else None
        return Request(prompt.instructions(self._deep), text, schema.SCHEMA, image)

    def _store(self, source: readings.Source, drafts: Drafts, backend: Backend) -> str:
        replies = [drafts.replies[span] for span in sorted(drafts.replies)]
        kept = readings.accept(self._project, source, replies, model=backend.model, deep=self._deep)
        drafts.discard()
        self.stored += 1
        self.concepts += kept.concepts
        self.dropped.update(kept.dropped)
        return source.path


def _parts(source: readings.Source, drafts: Drafts, budget: int) -> Iterator[Part]:
    """Yield the parts that no earlier run has finished."""
    done, text = [*drafts.replies], source.text
    if source.image:
        spans = [] if done else [Span(0, 0)]
    else:
        spans = [span for gap in chunks.gaps(text, done) for span in chunks.cut(text, gap, budget)]
    for number, span in enumerate(sorted(done + spans), 1):
        if span not in done:
            yield Part(source, drafts, span, number, len(done) + len(spans))
