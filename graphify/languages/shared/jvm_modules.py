"""Maven's and Gradle's modules: which one a folder is in, and which others that one depends on."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.packages.names import OPEN_ENDED, PROVIDED, PROVIDES, REQUIRES
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.syntax import Builder
from graphify.languages.values import Value

#: The last part of a folder's name, folded -> the folders so named that have a Gradle build.
GRADLE_PROJECTS = ":jvm:gradle"
GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")

_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_DEPENDENCY = re.compile(
    rb"""^[ \t]*\w+[ \t(]+(?:\w+\()?(?:project\(\s*(?:path\s*[:=]\s*)?["']([\w:.-]+)["']"""
    rb"|projects\.([\w.]+))",
    re.MULTILINE,
)
_MOVED = re.compile(
    rb"""^[ \t]*project\(["']([\w:.-]+)["']\)\.projectDir\s*=[^"'\n]*"""
    rb"""["'](?:\$\{?\w+\}?/)?([^"'\n]+)""",
    re.MULTILINE,
)


def note_gradle(b: Builder, source: bytes) -> None:
    """Note the projects that a build script depends on, and the folders that settings give them."""
    if b"project(" in source or b"projects." in source:
        for path, accessor in _DEPENDENCY.findall(source):
            b.note("gradle dependency", folded((path or accessor.replace(b".", b":")).decode()))
        for path, folder in _MOVED.findall(source):
            b.note(f"gradle folder {folded(path.decode())}", folder.decode(errors="replace"))


def folded(project: str) -> str:
    """One spelling for `:core:data-test`, its accessor `core.dataTest` and its folder."""
    return re.sub(r"[-_.]", "", project.replace(":", "/").strip("/")).lower()


def on_class_path(linker: Linker, viewer: str, namesakes: list[Value]) -> list[Value]:
    """Those of a name's declarations that the build lets code in the folder `viewer` see."""
    homes = [folder_of(value.symbol.path) for value in namesakes]
    if set(homes) <= {viewer} or not (own := _module(linker, viewer)):
        return namesakes
    modules = [_module(linker, home) for home in homes]
    if own in modules:
        return [value for value, module in zip(namesakes, modules, strict=True) if module == own]
    reached = linker.memo((GRADLE_PROJECTS, "reached", own), _reached, linker, own)
    seen = [value for value, module in zip(namesakes, modules, strict=True) if module in reached]
    if seen:
        return seen
    # A Gradle build is a program, which may add dependencies where we do not look.
    if all(_is_plain_pom(linker, build) for build in reached) and _is_source(own, viewer):
        return [
            value
            for value, module, home in zip(namesakes, modules, homes, strict=True)
            if not (_is_plain_pom(linker, module) and _is_source(module, home))
        ]
    return namesakes


def any_in_module(linker: Linker, viewer: str, namesakes: list[Value]) -> bool:
    """Whether one of these is in the module of the folder `viewer`. Without a build, all are."""
    own = _module(linker, viewer)
    return any(not own or _module(linker, folder_of(v.symbol.path)) == own for v in namesakes)


def _module(linker: Linker, folder: str) -> str:
    """The nearest build file, or ""."""
    return linker.memo((GRADLE_PROJECTS, "module", folder), _nearest, linker, folder)[0]


def _nearest(linker: Linker, folder: str, names: tuple[str, ...] = ()) -> tuple[str]:
    for above in folders_above(within(folder, "_")):
        for name in names or (*GRADLE_BUILDS, "pom.xml"):
            if linker.language(within(above, name)):
                return (within(above, name),)
    return ("",)


def _is_plain_pom(linker: Linker, build: str) -> bool:
    is_named = build.endswith("pom.xml") and bool(linker.notes(build, PROVIDES))
    return is_named and not linker.notes(build, OPEN_ENDED)


def _is_source(build: str, folder: str) -> bool:
    return folder.startswith(tuple(within(folder_of(build), f"src/{s}/") for s in ("main", "test")))


def _reached(linker: Linker, build: str) -> tuple[str, ...]:
    reached, seen = [build], {build}
    for current in reached:
        for other in _dependencies(linker, current):
            if other and other not in seen:
                seen.add(other)
                reached.append(other)
    return tuple(reached)


def _dependencies(linker: Linker, build: str) -> Iterator[str]:
    for artifact in linker.notes(build, REQUIRES):  # The parent is one, and lends its own.
        yield from (pom for pom, _ in linker.rows(PROVIDED, artifact))
    for project in linker.notes(build, "gradle dependency"):
        settings = _nearest(linker, folder_of(build), _GRADLE_SETTINGS)[0]
        root = folder_of(settings)
        moved = [join(root, f) for f in linker.notes(settings, f"gradle folder {project}")]
        named = linker.rows(GRADLE_PROJECTS, project.rpartition("/")[2])
        usual = [folder for folder in named if folded(folder) == folded(within(root, project))]
        yield from (_module(linker, folder) for folder in moved or usual if folder is not None)
