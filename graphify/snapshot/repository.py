"""Finding a repository, and asking it about revisions, trees and settings."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graphify.model.errors import GraphifyError
from graphify.model.ids import escape_path
from graphify.snapshot.paths import escaped, native, pathspec, plain_folder, records
from graphify.snapshot.process import Git, GitMissing

if TYPE_CHECKING:
    from graphify.snapshot.libgit2 import Libgit2

#: Variables that say where one particular repository is. Git exports some of them to hooks.
_LOCATION = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)
#: `git --literal-pathspecs commit` and its like export these, which would change our own commands.
_PATHSPEC_MODES = tuple(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
_INDEX = "GIT_INDEX_FILE"

OLDEST_GIT = (2, 30)
_OLD_GIT = "graphify needs git {}.{} or later. Upgrade git.".format(*OLDEST_GIT)


def blob_id(content: bytes, object_format: str = "sha1") -> str:
    """Return the id that git would give this content."""
    digest = hashlib.new(object_format, b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def plain_environment() -> dict[str, str]:
    """Return our environment without what would point git at another repository."""
    dropped = (*_LOCATION, *_PATHSPEC_MODES, _INDEX)
    return {name: value for name, value in os.environ.items() if name not in dropped}


class Repository(NamedTuple):
    #: The work tree's top folder, or `git_dir` if there is none.
    top: Path
    #: This worktree's own git directory.
    git_dir: Path
    #: The git directory that all worktrees share.
    common_dir: Path
    #: Whether there is no work tree here.
    bare: bool
    #: The path from `top` to the folder given to `discover`: "" or "sub/folder/".
    prefix: str
    #: `sha1` or `sha256`.
    object_format: str
    env: Mapping[str, str]
    #: Set by `for_many_reads`. Without it, every read runs git.
    libgit2: Libgit2 | None = None

    def __repr__(self) -> str:
        return f"Repository({str(self.top)!r})"  # The environment may hold secrets.

    @staticmethod
    def discover(folder: str | os.PathLike[str]) -> Repository | None:
        """Return the repository that holds the folder, or None for a plain folder."""
        folder = Path(folder).resolve()
        if not folder.is_dir():
            raise GraphifyError(f"{folder} is not a folder. Check the path.")
        env = plain_environment()
        env.update(LC_ALL="C", GIT_OPTIONAL_LOCKS="0")
        found = _locate(folder, env)
        if found and found.git_dir.name != ".git" and folder.is_relative_to(found.git_dir):
            found = _tracking_repository(found.git_dir, folder) or found
        if os.environ.get("GIT_DIR"):
            found = _prefer_named(found, folder, env)
        return found and _with_index(found)

    def for_many_reads(self) -> Repository:
        """Return this repository, reading objects in this process where pygit2 can open it.

        The answers are the same. Importing pygit2 is too slow for a hook or a single query.
        """
        from graphify.snapshot.libgit2 import Libgit2

        return self._replace(libgit2=self.libgit2 or Libgit2.open(self.common_dir, self.env))

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Git:
        """Start git in the top folder without waiting for it. `env` adds to the environment."""
        return Git(args, self.top, {**self.env, **(env or {})})

    def run(self, *args: str, input: bytes = b"", check: bool = True) -> bytes:
        """Run git in the top folder and return its output. A failure raises `GitError`."""
        return self.start(*args).output(input, check)

    def text(self, *args: str, check: bool = True) -> str:
        """Like `run`, as text without the last line break."""
        return os.fsdecode(self.run(*args, check=check)).removesuffix("\n")

    def try_resolve(self, rev: str, kind: str = "commit") -> str | None:
        """Return the id of the commit, or the tree, that a revision names; None if it has none."""
        if not rev or rev.startswith(("-", "^")):
            return None
        # In `HEAD:src` and `:/message`, a suffix would be read as part of the path or message.
        if ":" in rev and not (rev := self.text("rev-parse", "-q", "--verify", rev, check=False)):
            return None
        return self.text("rev-parse", "-q", "--verify", f"{rev}^{{{kind}}}", check=False) or None

    def resolve(self, rev: str, kind: str = "commit") -> str:
        """Like `try_resolve`, but a revision that names nothing is an error."""
        if found := self.try_resolve(rev, kind):
            return found
        if rev.startswith(("HEAD", "@")) and self.head() is None:
            raise GraphifyError("This branch has no commit yet. Commit something first.")
        shallow = (self.common_dir / "shallow").exists()
        mend = "run `git fetch --unshallow` in this shallow clone" if shallow else "fetch it"
        raise GraphifyError(f"`{rev}` names no {kind} here. Check its spelling, or {mend}.")

    def head(self) -> str | None:
        """Return HEAD's commit, or None before the first one."""
        return self.try_resolve("HEAD")

    def write_tree(self) -> str:
        """Return the tree that a commit would hold now: the index without `add -N` files."""
        git = self.start("write-tree")
        tree = git.output(check=False)
        if "unmerged" in git.stderr:
            raise GraphifyError("Some files still conflict. Resolve them and `git add` them first.")
        if git.failed:
            raise git.error()
        return tree.decode().strip()

    def read_file(self, treeish: str, path: str) -> bytes | None:
        """Return a file of a tree, or None if it has none. The tree "" is the index."""
        git = self.start("cat-file", "blob", f"{treeish or ':0'}:{native(path)}")
        content = git.output(check=False)
        if git.failed and "promisor" in git.stderr:
            raise git.error()  # The file exists, but a partial clone could not fetch it.
        return None if git.failed else content

    def tree_entries(self, treeish: str, *plain: str) -> list[tuple[str, str, str]]:
        """Return (plain path, mode, id) of everything at or under some plain paths."""
        if self.libgit2 and (entries := self.libgit2.tree_entries(treeish, plain)) is not None:
            return entries
        output = self.run("ls-tree", "-r", "-z", "--full-tree", treeish, *pathspec(*plain))
        rows = (record.partition("\t") for record in records(output))
        return [(path, head[:6], head[head.rindex(" ") + 1 :]) for head, _, path in rows]

    def list_tree(self, treeish: str, folder: str = "") -> dict[str, str]:
        """Return {path from the top: blob id} for the regular files in a folder of a tree."""
        entries = self.tree_entries(treeish, plain_folder(folder).rstrip("/"))
        return {escaped(path): id for path, mode, id in entries if mode.startswith("100")}

    def blob_id(self, content: bytes) -> str:
        return blob_id(content, self.object_format)

    def file(self, path: str) -> Path:
        """Return where a path lies in the work tree."""
        return self.top / native(path)

    def git_path(self, name: str) -> Path:
        """Return where git keeps `hooks`, `info/attributes` and the like for this worktree."""
        return self.top / self.text("rev-parse", "--git-path", name)

    def get_config(self, key: str) -> str | None:
        git = self.start("config", "-z", "--get", key)
        value = git.output(check=False)
        return None if git.failed else os.fsdecode(value[:-1])

    def config_values(self, key: str) -> list[str]:
        """Return every value of a key that may be repeated, escaped as paths are."""
        values = self.run("config", "-z", "--get-all", key, check=False).split(b"\0")[:-1]
        return [*map(escape_path, values)]

    def set_config_values(self, key: str, values: Iterable[str]) -> None:
        """Give a key of this clone's own configuration these `config_values`."""
        self.unset_config(key)
        for value in values:
            self.run("config", "--local", "--add", "--", key, native(value))

    def shares_hooks(self) -> bool:
        """Whether other repositories may run these hooks: their folder was not chosen here."""
        query = ("--path", "--get", "core.hooksPath")
        path = self.text("config", *query, check=False)
        return os.path.isabs(path) and path != self.text("config", "--local", *query, check=False)

    def require_supported_git(self) -> None:
        """Raise if git is older than `OLDEST_GIT`."""
        found = re.search(r"(\d+)\.(\d+)", self.text("version"))
        if found and (int(found[1]), int(found[2])) < OLDEST_GIT:
            raise GraphifyError(_OLD_GIT)

    def set_config(self, key: str, value: str) -> None:
        """Set a key in this clone's own configuration."""
        self.run("config", "--local", "--replace-all", "--", key, value)

    def unset_config(self, key: str) -> None:
        git = self.start("config", "--local", "--unset-all", key)
        git.output(check=False)
        if git.process.returncode not in (0, 5):  # 5: it was not set.
            raise git.error()

    def ignores(self, folder: str) -> bool:
        """Whether git ignores the folder and tracks nothing in it, as with a plain folder."""
        plain = plain_folder(folder)
        if not plain or self.bare:
            return False
        # With a closing slash, the folder's own `*` rule would count as ignoring it.
        name = f"./{native(folder).strip('/')}"
        ignored = self.start("check-ignore", "-q", "--no-index", "--", name)
        tracked = self.run("ls-files", "-z", *pathspec(plain))
        ignored.output(check=False)
        return not ignored.failed and not tracked


def _locate(folder: Path, env: Mapping[str, str]) -> Repository | None:
    questions = ("--show-object-format", "--absolute-git-dir", "--git-common-dir", "--show-prefix")
    try:
        git = Git(("rev-parse", *questions, "--show-toplevel"), folder, env)
    except GitMissing:
        if any((above / ".git").exists() for above in (folder, *folder.parents)):
            raise
        return None
    # Without a work tree, git answers every question but the last and then fails.
    lines = os.fsdecode(git.output(check=False)).split("\n")[:-1]
    if not lines and "not a git repository (or any" in git.stderr:
        return None
    if len(lines) < len(questions):
        raise git.error()
    if len(lines) > len(questions) + 1:
        raise GraphifyError(f"The path {str(folder)!r} holds a line break. Rename the folder.")
    object_format, git_dir, common_dir, prefix, *top = lines
    if object_format == questions[0]:  # git echoes an option that it does not know.
        raise GraphifyError(_OLD_GIT)
    return Repository(
        top=Path(top[0] if top else git_dir),
        git_dir=Path(git_dir),
        common_dir=(folder / common_dir).resolve(),
        bare=not top,
        prefix=escape_path(os.fsencode(prefix)),
        object_format=object_format,
        env=env,
    )


def _tracking_repository(git_dir: Path, folder: Path) -> Repository | None:
    """Return the outer repository, if the git directory is only a set of files that it tracks.

    Git obeys the configuration of any folder that looks like a repository, and configuration can
    name programs to run. A clone can hold such a folder, so it must not count as a repository.
    """
    outer = Repository.discover(git_dir.parent) if git_dir != git_dir.parent else None
    if outer is None or outer.bare or not git_dir.is_relative_to(outer.top):
        return None
    inside = git_dir.relative_to(outer.top).as_posix()
    if not outer.run("ls-files", "-z", "--", f":(literal){inside}"):
        return None
    return outer._replace(prefix=_prefix(folder, outer.top))


def _prefix(folder: Path, top: Path) -> str:
    return escape_path(os.fsencode("".join(f"{part}/" for part in folder.relative_to(top).parts)))


def _prefer_named(found: Repository | None, folder: Path, env: dict[str, str]) -> Repository | None:
    """Choose between the repository around the folder and the one that GIT_DIR names.

    Passing GIT_DIR on blindly would make git take any subfolder for the top of the work tree.
    """
    given = {name: os.environ[name] for name in _LOCATION if os.environ.get(name)}
    for name in given.keys() & _LOCATION[:-1]:
        given[name] = os.path.abspath(given[name])
    if found and found.git_dir == Path(given["GIT_DIR"]).resolve():
        return found._replace(env={**env, **given, "GIT_WORK_TREE": str(found.top)})
    named = _locate(Path.cwd(), {**env, **given})
    if not named or not folder.is_relative_to(named.top):
        return found
    if found and found.top != named.top and found.top.is_relative_to(named.top):
        return found
    if not named.bare:
        given["GIT_WORK_TREE"] = str(named.top)
    return named._replace(prefix=_prefix(folder, named.top), env={**env, **given})


def _with_index(repo: Repository) -> Repository:
    """Honour GIT_INDEX_FILE, unless it comes from the hook of another repository."""
    if not (name := os.environ.get(_INDEX)):
        return repo
    index = (repo.top / name).resolve()
    foreign = index.parent != repo.git_dir and (index.parent / "HEAD").exists()
    if foreign or not index.parent.is_dir():
        return repo
    return repo._replace(env={**repo.env, _INDEX: str(index)})
