"""Which paths belong in a graph. docs/configuration.md gives the rules in words."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from graphify.model import inputs
from graphify.model.text import decode_edited
from graphify.snapshot.paths import parent, parents, plain_folder
from graphify.snapshot.patterns import Matcher, Pattern, parse

IGNORE_FILE = ".graphifyignore"
OUTPUT_FOLDER = "graphify-out"

#: Folders that hold nobody's own source, unless git tracks it.
TOOL_FOLDERS = (
    *("node_modules", "bower_components", "site-packages", "__pycache__", "__pypackages__"),
    *(".venv", ".tox", ".nox", ".eggs", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache"),
    *(".ipynb_checkpoints", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"),
    *(".gradle", ".terraform", ".dart_tool", ".hg", ".svn", ".jj"),
)
#: Names that people also give to source folders. See `is_build_output`.
BUILD_FOLDERS = ("build", "dist", "target", "venv")
PACKAGE_FILE = "__init__.py"
#: A build tool writes its output beside one of these.
_BUILD_FILES = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "pom.xml", "build.sbt"),
    *("build.gradle", "build.gradle.kts", "CMakeLists.txt", "Makefile", "pubspec.yaml"),
)
#: A folder that holds one of these is an environment or a cache, whatever its name.
MARKER_FILES = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta/history")
SECRET_FILES = (".env", ".env.*")
#: (plain path, content)
IgnoreFiles = tuple[tuple[str, bytes], ...]


class Scope(NamedTuple):
    #: Patterns in .gitignore's syntax, from the graph's root. They outrank every ignore file.
    exclude: tuple[str, ...] = ()
    #: Whether .gitignore hides untracked files.
    gitignore: bool = True
    #: Folders to leave out besides any `graphify-out`, as paths from the graph's root.
    outputs: tuple[str, ...] = ()
    #: Those that count in place of a tree's own.
    ignore_files: IgnoreFiles = ()


def is_ignore_file(path: str) -> bool:
    return path.endswith(IGNORE_FILE) and path[: -len(IGNORE_FILE)][-1:] in ("", "/")


def is_build_output(folder: str, root: str, exists: Callable[[str], object]) -> bool:
    """Whether an untracked folder has the name and the place of a build's output.

    `src/build/` is source. Since `build/` at the root may be too, a snapshot reports it as skipped.
    """
    above = parent(folder)
    return (
        folder[len(above) : -1] in BUILD_FOLDERS
        and (above == root or any(exists(above + name) for name in _BUILD_FILES))
        and not exists(folder + PACKAGE_FILE)
    )


class Rules:
    """What the user chose: the scope and the .graphifyignore files. Its paths are plain."""

    def __init__(self, scope: Scope, root: str, ignore_files: Mapping[str, bytes]) -> None:
        # A shell completes `--exclude ./docs`, which in an ignore file would be `/docs`.
        lines = (line[1:] if line.startswith("./") else line for line in scope.exclude)
        self._exclude = parse(lines, root)
        self._outputs = {root + plain_folder(folder) for folder in scope.outputs}
        self._patterns: dict[str, list[Pattern]] = {}
        self._matchers: dict[str, Matcher] = {}
        self._open_folders = {root: True}
        self._inputs = root + inputs.FOLDER
        for path, content in {**ignore_files, **dict(scope.ignore_files)}.items():
            self.add(parent(path), content)

    def add(self, folder: str, content: bytes) -> None:
        """Take in a folder's ignore file, before any question about what the folder holds."""
        self._patterns[folder] = parse(decode_edited(content).split("\n"), folder)

    def patterns(self) -> list[Pattern]:
        """Return all patterns, in rising order of precedence."""
        nested = [pattern for _, found in sorted(self._patterns.items()) for pattern in found]
        return nested + self._exclude

    def verdict(self, path: str) -> bool | None:
        """Whether a file or folder is itself excluded: False after `!`, None if never named."""
        if path in self._outputs or f"/{path}".endswith(f"/{OUTPUT_FOLDER}/"):
            return True
        return self._matcher(parent(path)).ignores(path)

    def selector(self) -> Callable[[str], bool]:
        """Return the test that a file, and each folder above it, is in scope."""
        is_open, known, stored = self.is_open, self._open_folders, self._inputs
        if self.patterns():
            return lambda path: (
                (is_open(parent(path)) and not self.verdict(path)) or path.startswith(stored)
            )
        return lambda path: (
            known.get(folder := path[: path.rfind("/") + 1])
            or is_open(folder)
            or path.startswith(stored)
        )

    def is_open(self, folder: str) -> bool:
        """Whether neither the folder nor one above it is excluded."""
        unknown = []
        while folder not in self._open_folders:
            unknown.append(folder)
            folder = parent(folder)
        is_open = self._open_folders[folder]
        for folder in reversed(unknown):
            is_open = self._open_folders[folder] = is_open and not self.verdict(folder)
        return is_open

    def _matcher(self, folder: str) -> Matcher:
        """Return the matcher for a folder's entries. Most share that of the folder above."""
        while folder and folder not in self._patterns and folder not in self._matchers:
            folder = parent(folder) if self._patterns else ""
        if folder not in self._matchers:
            chain = reversed([folder, *parents(folder)])
            inherited = [pattern for above in chain for pattern in self._patterns.get(above, ())]
            self._matchers[folder] = Matcher(inherited + self._exclude)
        return self._matchers[folder]
