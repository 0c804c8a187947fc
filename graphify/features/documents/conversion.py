"""Gives the documents and recordings of a snapshot their stored texts."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from graphify.features.documents import job
from graphify.index import Progress, pool
from graphify.model import inputs
from graphify.model.version import VERSION
from graphify.project.project import Project
from graphify.project.stored_inputs import keep
from graphify.snapshot.originals import Original, original

_NO_MODEL = (
    "needs a speech model: add `--whisper-model base`, which downloads 145 MB from Hugging Face "
    "once, or name a folder that holds one"
)
_POINTER = "a Git LFS pointer: run `git lfs pull`"
_MOVED = "changed while it was read: run this again"


class Converter:
    """One run. `sources` gives each path its blob id and its language."""

    def __init__(
        self,
        project: Project,
        sources: Mapping[str, tuple[str, str]],
        retry: bool,
        progress: Progress | None,
    ) -> None:
        self._project, self._sources, self._progress = project, sources, progress
        #: The blobs whose text was stored.
        self.stored: set[str] = set()
        # What is wrong with a file's content is remembered, and what with this machine is not.
        self._file = project.cache_file("unconverted.json")
        self._hopeless = {} if retry else self._remembered()
        self._failed = {
            blob: missing
            for blob, language in sources.values()
            if (missing := job.missing_extra(language))
        }

    def documents(self, workers: int | None) -> None:
        if paths := self._waiting(recordings=False):
            self._run("Extracting text", paths, workers or pool.cores(), "", ())

    def recordings(
        self, model: str, names: Callable[[], Sequence[str]], tell: Callable[[str], None]
    ) -> None:
        from graphify.features.documents.whisper import model_folder

        if not (paths := self._waiting(recordings=True)):
            return
        try:
            folder = model_folder(model, tell)
        except ImportError as error:
            self._give_up(paths, f"faster-whisper does not load: {error}")
            return
        if folder:
            self._run("Transcribing", paths, 1, folder, names())  # The model has threads.
        else:
            self._give_up(paths, _NO_MODEL)

    def failures(self) -> dict[str, str]:
        """Return path -> why it still has no text: a short cause, then ": " and the mend."""
        reasons = self._failed | self._hopeless
        return {path: reasons[blob] for path, (blob, _) in self._sources.items() if blob in reasons}

    def _waiting(self, recordings: bool) -> list[str]:
        """One path for each content that is still to be tried."""
        paths = {
            blob: path
            for path, (blob, language) in self._sources.items()
            if (language == job.RECORDING) == recordings
            and not (blob in self._failed or blob in self._hopeless or blob in self.stored)
        }
        return sorted(paths.values())

    def _run(
        self, stage: str, paths: list[str], workers: int, model: str, names: Sequence[str]
    ) -> None:
        """Store each text as it arrives, so that an interruption loses none."""
        common, size = (job.TIMEOUT, model, tuple(names)), min(workers, len(paths))
        self._show(stage, 0, len(paths))
        with (
            tempfile.TemporaryDirectory(prefix="graphify-") as scratch,
            pool.Pool(job.conversion, common, size) as running,
        ):
            # The pool hands back results only when it has nothing more to queue, or enough.
            for start in range(0, len(paths), size):
                batches = self._batches(paths[start : start + size], Path(scratch))
                for (blob, source), result in running.map(batches):
                    self._take(blob, source, result)
                self._show(stage, min(start + size, len(paths)), len(paths))

    def _batches(
        self, paths: list[str], scratch: Path
    ) -> Iterator[list[tuple[tuple[str, Original], tuple[str, str]]]]:
        repo, prefix = self._project.repo, self._project.prefix
        top = repo.top if repo else self._project.root
        for path in paths:
            blob, language = self._sources[path]
            source = original(repo, top, prefix + path, blob, scratch)
            if source is None or source.is_pointer():
                self._failed[blob] = _POINTER if source else _MOVED
            else:
                yield [((blob, source), (language, source.file))]

    def _take(self, blob: str, source: Original, result: bytes | str | pool.Death) -> None:
        if isinstance(result, pool.Death):
            result = job.TOO_SLOW if result.timed_out else job.CRASHED
        if not source.is_unchanged():
            self._failed[blob] = _MOVED
        elif isinstance(result, bytes):
            keep(self._project, {inputs.text_path(blob): result})
            self.stored.add(blob)
        elif result.startswith(job.NOT_THE_FILE):
            self._failed[blob] = result.removeprefix(job.NOT_THE_FILE)
        else:
            self._hopeless[blob] = result
            if self._file:
                with suppress(OSError):
                    self._file.write_bytes(orjson.dumps({VERSION: self._hopeless}))

    def _give_up(self, paths: list[str], reason: str) -> None:
        self._failed.update((self._sources[path][0], reason) for path in paths)

    def _show(self, stage: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(stage, done, total)

    def _remembered(self) -> dict[str, str]:
        """Another release may do better, so it tries again."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            if self._file:
                known = orjson.loads(self._file.read_bytes())[VERSION]
                return {blob: str(reason) for blob, reason in known.items()}
        return {}
