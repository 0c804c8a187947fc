"""`label`: have a model name the communities that it has not named yet."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from graphify.features.semantic.backends import naming
from graphify.features.semantic.backends.caller import Caller
from graphify.features.semantic.backends.protocol import Cause, Failure, estimate
from graphify.features.semantic.backends.providers import Backend
from graphify.features.semantic.consent import allowed_paths
from graphify.features.semantic.model_run import Limits, Notice, Result, running
from graphify.project import clusters
from graphify.project.project import Project
from graphify.query.given_names import GivenName, assign_names
from graphify.query.network import load

if TYPE_CHECKING:
    from graphify.index import Progress

BATCH_SIZE = 25


class Labelling:
    """Creating one plans the requests; only `run` sends them."""

    def __init__(
        self,
        project: Project,
        resolution: float | None,
        batch_size: int | None,
        again: bool,
        progress: Progress | None = None,
    ) -> None:
        self._project = project
        allowed = allowed_paths(project)
        with project.reading(progress) as store:
            network = load(store)
            found = clusters.partition(project, store, network, resolution)
        self.resolution = found.resolution
        self._communities = found.communities
        known = clusters.read_names(project)
        self._given = assign_names(found, known)
        # Keep unused names: another branch or resolution may bring their communities back.
        self._absent = [given for given in known if given not in self._given.values()]
        self._lines = {
            each.id: line
            for each in found.communities
            if len(each.members) > 1
            and (again or each.id not in self._given)
            and (line := naming.describe(network, each, allowed))
        }
        ids, size = [*self._lines], batch_size or BATCH_SIZE
        self._batches = [ids[start : start + size] for start in range(0, len(ids), size)]

    def __bool__(self) -> bool:
        return bool(self._lines)

    def notice(self) -> Notice:
        tokens = {self._communities[id].name: estimate(line) for id, line in self._lines.items()}
        for batch in self._batches:
            tokens[self._communities[batch[0]].name] += naming.request(()).tokens
        return Notice(tokens, len(self._batches))

    def run(
        self,
        backend: Backend,
        limits: Limits,
        announce: Callable[[], None],
        progress: Progress | None = None,
    ) -> Result:
        with running(self._project, backend, limits, "label", announce) as run:
            batches = self._batches
            while batches:
                halves = []
                for batch, names in run.caller.each(batches, lambda b: self._ask(run.caller, b)):
                    if names is None:
                        halves += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
                    elif isinstance(names, Failure):
                        run.failed |= {self._communities[id].name: str(names) for id in batch}
                    else:
                        self._keep(names)
                        run.done += names.values()
                        left = (self._communities[id].name for id in batch if id not in names)
                        run.failed |= dict.fromkeys(left, "no name was given")
                    run.record()
                    if progress:
                        progress("ask", len(run.done) + len(run.failed), len(self._lines))
                batches = halves
        return run.result()

    def _ask(self, caller: Caller, batch: list[int]) -> dict[int, str] | None:
        """Return the names, or None if fewer must be asked for at once."""
        request = naming.request([self._lines[id] for id in batch])
        try:
            return caller.ask(request, lambda text: naming.parse(text, batch))
        except Failure as failure:
            if failure.cause is Cause.TOO_LONG and len(batch) > 1:
                return None
            raise

    def _keep(self, names: dict[int, str]) -> None:
        for id, name in names.items():
            self._given[id] = GivenName.of(self._communities[id], name)
        present = (self._given[id] for id in sorted(self._given))
        clusters.write_names(self._project, [*self._absent, *present])
