"""Writing into graphify-out/: by rename, only what changed, and never through a link.

A repository can hold a symbolic link under any name, so a clone's links are never followed.
"""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator, Mapping

from graphify.model.errors import GraphifyError
from graphify.model.files import replace
from graphify.project import layout

Folder = str | os.PathLike[str]

BACKUP = "graph.backup.json"
_BUFFER = 64 * 1024


def write_files(out_dir: Folder, files: Mapping[str, bytes | None]) -> list[str]:
    """Give each path under `out_dir` its content, or remove it for None. Return those changed.

    Folders left empty are removed. Another tool's graph.json is first copied to `BACKUP`.
    """
    root = checked(out_dir)
    changed = []
    real_folders: set[str] = set()
    # Removals go first: where case is ignored, `A.py.json` and `a.py.json` are one file.
    for name, content in sorted(files.items(), key=lambda item: item[1] is not None):
        if any(part in ("", ".", "..") for part in name.replace(os.sep, "/").split("/")):
            raise GraphifyError(f"refusing to write {name!r}, which is not a path inside {root}")
        try:
            if name == layout.GRAPH:
                _back_up_foreign_graph(root)
            if content is None:
                if _remove(root, name):
                    changed.append(name)
            elif _write(root, name, content, real_folders):
                changed.append(name)
        except OSError as error:
            raise _cannot_write(root, name, error) from error
    return changed


def write_stream(out_dir: Folder, name: str, blocks: Iterable[bytes], size: int = 0) -> None:
    """Replace one of our own files at the top of `out_dir`, without holding it in memory.

    If its `size` is given, the room is reserved first. ext4 then need not start writing to the
    disk before the rename, which takes four times as long as the rest. In return, a power cut
    soon afterwards may leave NULs in the file.
    """
    root = checked(out_dir)
    try:
        if name == layout.GRAPH:
            _back_up_foreign_graph(root)
        replace_file(os.path.join(root, name), blocks, _temporary(root), size=size)
    except OSError as error:
        raise _cannot_write(root, name, error) from error


def _cannot_write(root: str, name: str, error: OSError) -> GraphifyError:
    return GraphifyError(
        f"cannot write {os.path.join(root, name)}: {error.strerror or error}. Check that its "
        "folder is writable and that the disk has room, or use `graphify update --out FOLDER`."
    )


def _temporary(root: str) -> str:
    # At the top of the folder git ignores it, should a killed run leave it behind.
    return os.path.join(root, f".{os.getpid()}.tmp")


def read_file(out_dir: Folder, name: str, limit: int = -1) -> bytes | None:
    """Return (the start of) a file in `out_dir`, or None if it is missing or no regular file."""
    path = os.path.join(out_dir, name)
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return None
        with open(path, "rb") as file:
            return file.read(limit)
    except OSError:
        return None


def holds(out_dir: Folder, name: str, blocks: Iterable[bytes]) -> bool:
    """Whether a regular file in `out_dir` has this content, which need not fit into memory."""
    if read_file(out_dir, name, 0) is None:
        return False
    with open(os.path.join(out_dir, name), "rb") as file:
        return all(file.read(len(block)) == block for block in blocks) and not file.read(1)


def fingerprint(out_dir: Folder, name: str) -> str:
    """Return a text that changes when a file or folder is touched; "" if there is none."""
    try:
        found = os.lstat(os.path.join(out_dir, name))
    except OSError:
        return ""
    return f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}"


def shards_on_disk(out_dir: Folder) -> Iterator[str]:
    """Yield the path under `out_dir` of every shard that lies there."""
    root = checked(out_dir)
    pending = [] if os.path.islink(os.path.join(root, layout.SHARDS)) else [layout.SHARDS]
    while pending:
        folder = pending.pop()
        with contextlib.suppress(OSError), os.scandir(os.path.join(root, folder)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{folder}/{entry.name}")
                elif entry.name.endswith(".json"):
                    yield f"{folder}/{entry.name}"


def checked(out_dir: Folder) -> str:
    """Return the folder's absolute path, or refuse it if it is a link."""
    root = os.path.abspath(out_dir)
    if os.path.islink(root):
        raise GraphifyError(
            f"{root} is a symbolic link, and graphify writes through none: "
            "remove it, or name the real folder with --out or GRAPHIFY_OUT"
        )
    return root


def _folders_of(root: str, name: str) -> list[str]:
    """Return the folders between the root and a file, outermost first."""
    parts = name.split("/")
    return [os.path.join(root, *parts[:depth]) for depth in range(1, len(parts))]


def _write(root: str, name: str, content: bytes, real_folders: set[str]) -> bool:
    if not real_folders:
        os.makedirs(root, exist_ok=True)
        real_folders.add(root)
    path = os.path.join(root, name)
    for folder in () if os.path.dirname(path) in real_folders else _folders_of(root, name):
        if folder not in real_folders:
            if os.path.islink(folder):
                os.unlink(folder)
            with contextlib.suppress(FileExistsError):
                os.mkdir(folder)
            real_folders.add(folder)
    with contextlib.suppress(FileNotFoundError):
        if os.lstat(path).st_size == len(content) and read_file(root, name) == content:
            return False
    replace_file(path, content, _temporary(root))
    return True


def replace_file(
    path: str | os.PathLike[str],
    content: bytes | Iterable[bytes],
    temporary: str = "",
    mode: int | None = None,
    size: int = 0,
) -> None:
    """Put a file in place by renaming `temporary`, so that readers see the old one or the new."""
    temporary = temporary or f"{os.fspath(path)}.{os.getpid()}.tmp"
    try:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)
        with open(temporary, "xb", _BUFFER) as file:
            if size and hasattr(os, "posix_fallocate"):
                with contextlib.suppress(OSError):
                    os.posix_fallocate(file.fileno(), 0, size)
            file.writelines([content] if isinstance(content, bytes) else content)
        if mode is not None:
            os.chmod(temporary, mode)
        replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def _remove(root: str, name: str) -> bool:
    folders = _folders_of(root, name)
    if any(map(os.path.islink, folders)):
        return False
    if name.startswith((f"{layout.SHARDS}/", layout.ATTRIBUTES)) and _is_users_own(root, name):
        return False
    try:
        os.unlink(os.path.join(root, name))
    except (FileNotFoundError, NotADirectoryError):
        return False
    with contextlib.suppress(OSError):
        for folder in reversed(folders):
            os.rmdir(folder)
    return True


def _is_users_own(root: str, name: str) -> bool:
    """Whether a file is no shard, in a folder that GRAPHIFY_OUT names and the user may share."""
    if os.path.basename(root) == layout.FOLDER:
        return False
    from graphify.project.shards import MARK

    return read_file(root, name, len(MARK)) not in (None, MARK)


def may_take(out_dir: Folder) -> bool:
    """Whether a folder that GRAPHIFY_OUT names is empty, ours or Graphify's."""
    names = set(os.listdir(out_dir))
    if not names or read_file(out_dir, layout.IGNORE) == layout.LOCAL_IGNORE:
        return True
    if (read_file(out_dir, layout.STAMP, 64) or b"").startswith(b"format="):
        return layout.GRAPH in names or layout.SHARDS in names
    if not names.isdisjoint({*layout.GENERATED} - {layout.GRAPH}):
        return False  # These would be overwritten, while a graph.json is backed up.
    graphifys = layout.REPORT in names or any(name.startswith(".graphify_") for name in names)
    return (graphifys and layout.GRAPH in names) or names == {layout.PLAIN_STORE}


def holds_foreign_graph(out_dir: Folder) -> bool:
    """Whether the folder's graph.json is another tool's."""
    from graphify.project.records import is_foreign  # It loads orjson, which some hooks never need.

    return is_foreign(read_file(out_dir, layout.GRAPH, 200) or b"")


def _back_up_foreign_graph(root: str) -> None:
    if not holds_foreign_graph(root):
        return
    with open(os.path.join(root, layout.GRAPH), "rb") as file:
        content = file.read()
    name, number = BACKUP, 1
    while os.path.lexists(os.path.join(root, name)) and read_file(root, name) != content:
        number += 1
        name = BACKUP.replace(".json", f".{number}.json")
    _write(root, name, content, set())
