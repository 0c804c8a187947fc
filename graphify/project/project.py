"""One graph: where its root, settings, output and store are, and how the store is kept current."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from graphify.model.errors import GraphifyError, UsageError
from graphify.model.settings import MAX_SETTINGS_BYTES, SETTINGS_FILE, Settings, parse_settings
from graphify.model.snapshot import Snapshot
from graphify.project import layout
from graphify.project.backup import Backup
from graphify.project.caches import Caches, stand_ins
from graphify.project.choices import Choices
from graphify.project.folder import Folder
from graphify.project.locating import is_root, locate, output_folder
from graphify.snapshot.inputs import inputs_token, with_inputs
from graphify.snapshot.paths import escaped
from graphify.snapshot.repository import Repository, blob_id
from graphify.snapshot.scope import IgnoreFiles, Scope

if TYPE_CHECKING:
    from graphify.index import Index, Linked, Progress, Update
    from graphify.store import GraphStore
    from graphify.store.follower import Follower

_Cache = TypeVar("_Cache", bound="Follower")
_Result = TypeVar("_Result")

#: The store's note of the work tree that it holds, and of the state that this gave.
_WORK_TREE = "work tree"


class Effort(NamedTuple):
    """How an update is carried out. None of this changes its result."""

    force: bool = False
    workers: int | None = None
    progress: Progress | None = None
    #: The address of a Dask cluster to parse on.
    scheduler: str | None = None


class Project:
    """A graph's root, in a repository or not. Settings are read anew on each use."""

    def __init__(self, root: Path, repo: Repository | None, prefix: str, out: Path) -> None:
        self.root = root
        self.repo = repo
        #: The escaped way from the repository's top to the root: "" or "sub/folder/".
        self.prefix = prefix
        #: Where a local graph is written. A tracked one is always in `root / graphify-out`.
        self.out = out
        self.backup = Backup(repo, out)
        self._started: tuple[Settings, Callable[[], str]] | None = None

    @staticmethod
    def at(folder: Folder, out: Folder | None = None) -> Project:
        """Return the project whose root is this folder. `out` is the folder to hold its output."""
        root, repo = locate(folder)
        if repo and repo.bare:
            root = repo.top
        elif repo and repo.ignores(repo.prefix):
            repo = None
        return Project(root, repo, repo.prefix if repo else "", output_folder(root, out))

    @staticmethod
    def find(folder: Folder = ".", out: Folder | None = None) -> Project:
        """Return the nearest graph around a folder; else the repository's top; else the folder."""
        start, repo = locate(folder)
        if repo is None:
            # Settings in the home folder must not make one project of all that lies below it.
            home = Path(os.path.expanduser("~"))
            above = (path for path in start.parents if path != home)
            root = next(filter(is_root, (start, *above)), start)
            return Project(root, None, "", output_folder(root, out))
        root, prefix = start, repo.prefix
        while prefix and not is_root(root):
            root, prefix = root.parent, prefix[: prefix.rfind("/", 0, -1) + 1]
        if not prefix:
            return Project(repo.top, repo, "", output_folder(repo.top, out))
        return Project.at(root, out)

    @staticmethod
    def within(repo: Repository, prefix: str) -> Project:
        """Return the project at a known place in a repository, without running git."""
        root = repo.file(prefix)
        return Project(root, repo, prefix, output_folder(root, None))

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        self.backup.sync()
        self.close()

    def close(self) -> None:
        if "index" in vars(self):
            self.index.close()

    def repository(self, *, work_tree: bool = False) -> Repository:
        """Return the repository, for a job that cannot do without one."""
        if self.repo is None:
            raise GraphifyError(
                f"{self.root} is in no git repository, or is ignored by it, and this needs one. "
                "Run `git init` first."
            )
        if work_tree and self.repo.bare:
            raise GraphifyError(f"{self.repo.top} has no work tree. Run this in a checkout.")
        return self.repo

    # Settings

    @property
    def settings(self) -> Settings:
        """Today's settings: the work tree's file and, for a local graph, the remembered flags."""
        settings = parse_settings(self.settings_text())
        return settings if settings.track else self.choices.apply(settings)

    @property
    def choices(self) -> Choices:
        """The scope flags that a local graph was last built with."""
        self.backup.recover()
        return Choices.remembered(self.out)

    def settings_text(self) -> bytes:
        if (text := settings_on_disk(self.root)) is not None:
            return text
        repo = self.repo
        if repo and (repo.bare or (repo.git_dir / "info" / "sparse-checkout").exists()):
            return repo.read_file("HEAD" if repo.bare else "", self.prefix + SETTINGS_FILE) or b""
        return b""

    def settings_in(self, tree: str) -> Settings:
        """Return the settings that a tree holds. The tree "" is the index."""
        return parse_settings(self.repository().read_file(tree, self.prefix + SETTINGS_FILE) or b"")

    def scope(self, settings: Settings) -> Scope:
        # Where one person sends their output must not change a graph that others build too.
        inside = not settings.track and self.out.is_relative_to(self.root)
        outputs = (escaped(self.out.relative_to(self.root).as_posix()),) if inside else ()
        return Scope(settings.exclude, settings.gitignore, outputs)

    # Snapshots

    def work_tree(self, settings: Settings) -> Snapshot:
        scope, cache = self.scope(settings), self.caches.file(self.state_name("times"))
        if self.repo is None:
            from graphify.snapshot.folder import folder_snapshot

            return self.with_inputs(folder_snapshot(self.root, scope, cache))
        from graphify.snapshot.worktree import work_tree_snapshot

        return self.with_inputs(work_tree_snapshot(self.repo, self.prefix, scope, cache))

    def tree(self, id: str, settings: Settings, ignore_files: IgnoreFiles = ()) -> Snapshot:
        """List a commit or a tree, given by its object id. `ignore_files` outrank its own."""
        from graphify.snapshot.trees import tree_snapshot

        repo, cache = self.repository(), self.caches.file(self.state_name("tree"))
        scope = self.scope(settings)._replace(ignore_files=ignore_files)
        snapshot = tree_snapshot(repo, id, self.prefix, scope, cache)
        return snapshot if settings.track else self.with_inputs(snapshot)

    def with_inputs(self, snapshot: Snapshot) -> Snapshot:
        """Give a snapshot the stored inputs that are on disk. A tracked tree has its own."""
        self.backup.recover()
        return with_inputs(snapshot, self.out, self.repo.object_format if self.repo else "sha1")

    def blob_id(self, content: bytes) -> str:
        return self.repo.blob_id(content) if self.repo else blob_id(content)

    # The store

    def state_file(self, name: str, *, shared: bool = False) -> Path:
        """Return where to keep something disposable, for this worktree or for all of them."""
        return self._state_folder(shared) / self.state_name(name)

    def state_name(self, name: str) -> str:
        """Tell this graph's file from those of the repository's other graphs."""
        if not self.prefix:
            return name
        return f"{hashlib.sha256(self.prefix.encode()).hexdigest()[:16]}-{name}"

    def cache_file(self, name: str) -> Path | None:
        """Return this worktree's `state_file`, or None where nothing can be written."""
        return self.state_file(name) if self._can_store else None

    @property
    def facts_file(self) -> Path | None:
        """The fact cache that all worktrees share, or None where nothing can be written."""
        return self.caches.facts

    @cached_property
    def caches(self) -> Caches:
        """Where the live index is."""
        return next(self.places())

    def places(self) -> Iterator[Caches]:
        """Yield the places for caches, the best first. The last is memory."""
        folder = self._state_folder()
        if self._can_store:
            yield Caches(folder, self._state_folder(shared=True) / "facts.db")
        yield from stand_ins(folder, trusted=not self._has_links())

    def wherever_possible(self, job: Callable[[], _Result]) -> _Result:
        """Do a job that only asks, moving the live index on for as long as it cannot be written."""
        from graphify.store import StoreUnwritable

        while True:
            try:
                return job()
            except StoreUnwritable:
                if self.caches.folder is None:
                    raise
                self.close()
                vars(self).pop("index", None)
                places = [*self.places()]
                self.caches = places[places.index(self.caches) + 1 if self.caches in places else -1]

    def with_cache(
        self, name: str, kind: type[_Cache], job: Callable[[_Cache], _Result]
    ) -> _Result:
        """Do a job with a cache beside the store, in the first of `places` that can be written."""
        from graphify.store import StoreDamaged, StoreUnwritable

        def kept_in(caches: Caches) -> _Result:
            file = self.state_name(name)
            with closing(kind(caches.file(file), caches.seed(file))) as cache:
                try:
                    return job(cache)
                except StoreDamaged:
                    return job(cache)  # It is empty now.

        places = self.places()
        while (caches := next(places)).folder:
            with suppress(StoreUnwritable):
                return kept_in(caches)
        return kept_in(caches)

    @cached_property
    def index(self) -> Index:
        """The live index. It is in memory where nothing can be written."""
        from graphify.index import Index

        caches, name = self.caches, self.state_name("graph.db")
        return Index(caches.facts, caches.file(name), caches.seed(name))

    def overlay(self, *, rendered: bool = True) -> Index:
        """Return an index on a throwaway copy of the live one."""
        return self.wherever_possible(lambda: self.index.overlay(rendered=rendered))

    def build(
        self,
        snapshot: Snapshot,
        settings: Settings,
        use: Callable[[GraphStore, Update], _Result],
        effort: Effort | None = None,
        index: Index | None = None,
        linked: Linked | None = None,
    ) -> _Result:
        """Bring the live index, or another, to a snapshot; then call `use` before it can move."""
        from graphify.store import StoreDamaged

        target, how = index or self.index, effort or Effort()

        def attempt() -> _Result:
            update = target.update(
                snapshot,
                languages=settings.languages,
                code_only=settings.code_only,
                force=how.force,
                workers=how.workers or workers_from_environment(),
                progress=how.progress,
                linked=linked,
                scheduler=how.scheduler,
            )
            return use(target.store, update)

        with target.lock():
            try:
                return attempt()
            except StoreDamaged:
                return attempt()  # It is empty now.

    def look_ahead(self) -> None:
        """Have git start on the work tree, which the next `current` would otherwise wait for."""
        self._started = self._start_token()

    def current(self, progress: Progress | None = None) -> GraphStore:
        """Return the graph of the work tree, built if need be. No output file is written.

        A hook may move the store to another tree at any time: `reading` rules that out.
        """
        return self.wherever_possible(lambda: self._current(progress))

    def _current(self, progress: Progress | None) -> GraphStore:
        (settings, finish_token), self._started = self._started or self._start_token(), None
        from graphify.store import StoreDamaged

        store, token = self.index.store, finish_token()
        with suppress(StoreDamaged), store.reading():
            if token and store.meta(_WORK_TREE) == f"{token} {store.state}":
                return store

        def note(store: GraphStore, _: Update) -> GraphStore:
            store.set_meta(_WORK_TREE, f"{token} {store.state}")
            return store

        return self.build(self.work_tree(settings), settings, note, Effort(progress=progress))

    @contextmanager
    def reading(self, progress: Progress | None = None) -> Iterator[GraphStore]:
        """Yield `current`, which stays as it is meanwhile, and keeps no writer waiting."""
        while True:
            store = self.current(progress)
            with store.reading():
                if (store.meta(_WORK_TREE) or "").endswith(f" {store.state}"):
                    yield store
                    return

    def at_revision(self, rev: str, progress: Progress | None = None) -> GraphStore:
        """Return a throwaway graph of any revision, by today's settings."""
        settings = self.settings
        snapshot = self.tree(self.repository().resolve(rev, "tree"), settings)
        effort = Effort(progress=progress)
        return self.build(snapshot, settings, lambda store, _: store, effort, self.overlay())

    def _start_token(self) -> tuple[Settings, Callable[[], str]]:
        """Return today's settings, and a function that waits for the work tree's token.

        The token stays equal for as long as the graph by those settings does. "" is unknown.
        """
        self.backup.sync()
        settings = self.settings
        if self.repo is None:
            return settings, lambda: ""
        from graphify.snapshot.worktree import start_work_tree_token

        files = start_work_tree_token(self.repo, self.prefix, self.scope(settings))

        def token() -> str:
            from graphify.index.fingerprint import fingerprint

            options = (fingerprint(), settings.code_only, sorted(settings.languages.items()))
            stored = self.blob_id(os.fsencode(inputs_token(self.out)))
            return f"{files()} {stored} {options!a}"

        return settings, token

    def _state_folder(self, shared: bool = False) -> Path:
        if self.repo is None:
            return self.out / layout.PLAIN_STORE
        return (self.repo.common_dir if shared else self.repo.git_dir) / "graphify"

    def _has_links(self) -> bool:
        """Outside git, the store may have come in an archive, with links planted in it."""
        folder = self._state_folder()
        return not self.repo and any(map(os.path.islink, (self.out, folder, *folder.glob("*"))))

    @cached_property
    def _can_store(self) -> bool:
        """Make the folders for the store, and return whether they can be written."""
        folders = {self._state_folder(), self._state_folder(shared=True)}
        if self._has_links():
            return False
        try:
            for folder in folders:
                folder.mkdir(parents=True, exist_ok=True)
                if self.repo is None and not os.path.lexists(folder / ".gitignore"):
                    (folder / ".gitignore").write_bytes(b"*\n")
        except OSError:
            return False
        return all(os.access(folder, os.W_OK) for folder in folders)


def settings_on_disk(folder: Path) -> bytes | None:
    """Return a folder's settings file, or None if it has none. A link could lead anywhere."""
    file = folder / SETTINGS_FILE
    if file.is_symlink():
        raise GraphifyError(f"{file} is a symbolic link. Replace it with a regular file.")
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        return stream.read(MAX_SETTINGS_BYTES + 1)


def workers_from_environment() -> int | None:
    text = os.environ.get("GRAPHIFY_MAX_WORKERS", "").strip()
    if text and not (text.isdecimal() and int(text)):
        raise UsageError(f"GRAPHIFY_MAX_WORKERS is `{text}`. Give it a whole number of 1 or more.")
    return int(text) if text else None
