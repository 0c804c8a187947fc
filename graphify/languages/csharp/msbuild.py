"""MSBuild's rules for paths: which files a project imports, and which projects it references."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from graphify.languages.packages.names import MERGED, OPEN_ENDED, PROVIDED
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.shared.manifests import matches

#: Folder -> the project files in it. The key `*` has them all.
PROJECTS = ":csharp:projects"

#: Starts a path at the repository's root. XML cannot hold this character.
_ROOT = "\0"
_PROPERTY = re.compile(r"\$\((\w+)\)")
_FILE_ABOVE = re.compile(r"Get(?:Path|DirectoryName)OfFileAbove\b.*?([\w.-]+\.(?:props|targets))")
_MAX_PATH = 1000
_MAX_NESTING = 8


def files_of(linker: Linker, project: str) -> tuple[str, ...]:
    """The project files in a folder, and all that they import."""
    return linker.memo((PROJECTS, "files", project), _files_of, linker, project)


def referenced(linker: Linker, project: str) -> tuple[str, ...]:
    """The folders of a project and of those that it references, directly or not."""
    return linker.memo((PROJECTS, "references", project), _referenced, linker, project)


def is_closed(linker: Linker, project: str) -> bool:
    """Whether a project's references are its only way to the code of other projects."""
    if linker.rows(*MERGED):  # There, a package may be another repository's project.
        return False
    return bool(linker.rows(PROJECTS, project)) and not linker.memo(
        (PROJECTS, "open", project), _openings, linker, project
    )


def locate(linker: Linker, project: str, file: str, written: str) -> list[str]:
    """The project files that an item in `file` names. A relative one starts at the project."""
    return _locate(linker, project, files_of(linker, project), file, written, project)


def _files_of(linker: Linker, project: str) -> tuple[str, ...]:
    files = [*linker.rows(PROJECTS, project)]
    for name in ("Directory.Build.props", "Directory.Build.targets"):
        files += _nearest(linker, within(project, name), name)
    for file in files:
        for written in linker.notes(file, "import"):
            if above := _FILE_ABOVE.search(written):
                found = _nearest(linker, folder_of(file), above[1])
            else:
                found = _locate(linker, project, files, file, written, folder_of(file))
            files += [path for path in found if path not in files]
    return tuple(files)


def _referenced(linker: Linker, project: str) -> tuple[str, ...]:
    reached = [project]
    for folder in reached:
        for file in files_of(linker, folder):
            for written in linker.notes(file, "project"):
                homes = map(folder_of, locate(linker, folder, file, written))
                reached += [home for home in dict.fromkeys(homes) if home not in reached]
    return tuple(reached)


def _openings(linker: Linker, project: str) -> tuple[str, ...]:
    """The files with an item that we cannot follow, or with a package that is built here."""

    def is_open(folder: str, file: str) -> bool:
        files = files_of(linker, folder)
        imports = [i for i in linker.notes(file, "import") if not _FILE_ABOVE.search(i)]
        imported = [_locate(linker, folder, files, file, i, folder_of(file)) for i in imports]
        return (
            bool(linker.notes(file, OPEN_ENDED))
            or any(linker.rows(PROVIDED, f"nuget/{p}") for p in linker.notes(file, "package"))
            or not all(locate(linker, folder, file, p) for p in linker.notes(file, "project"))
            or not all(found and linker.language(found[0]) for found in imported)
        )

    reached = referenced(linker, project)
    return tuple(file for f in reached for file in files_of(linker, f) if is_open(f, file))


def _nearest(linker: Linker, path: str, name: str) -> list[str]:
    candidates = (within(folder, name) for folder in folders_above(path))
    return next(([file] for file in candidates if linker.language(file)), [])


def _locate(
    linker: Linker, project: str, files: Sequence[str], file: str, written: str, start: str
) -> list[str]:
    """Only files that exist are given, which is what ends every search through references."""
    for place in _places(_expanded(linker, project, files, file, written), start):
        if "*" in place:
            return [path for path in linker.rows(PROJECTS, "*") if matches(place, path)]
        if linker.language(place) is not None:
            return [place]
    return []


def _places(text: str, start: str) -> Iterator[str]:
    if text.startswith(_ROOT):
        places = [join("", f".{text[1:]}")]
    elif unknown := _PROPERTY.match(text):  # Such as `$(SolutionDir)`, which is some folder above.
        places = [join(f, f"./{text[unknown.end() :]}") for f in folders_above(within(start, "_"))]
    else:
        places = [join(start, text)]
    return filter(None, places)


def _expanded(linker: Linker, project: str, files: Sequence[str], file: str, text: str) -> str:
    """Put in the properties that the project's files define."""

    def anchored(text: str, file: str) -> str:
        return text.replace("$(MSBuildThisFileDirectory)", f"{_ROOT}/{folder_of(file)}/")

    def value(found: re.Match[str]) -> str:
        name = found[1].lower()
        if name in ("msbuildprojectdirectory", "projectdir"):
            return f"{_ROOT}/{project}/"
        for home in files:
            for defined in linker.notes(home, f"property {name}")[-1:]:
                return anchored(defined, home)
        return found[0]

    text = anchored(text, file)
    for _ in range(_MAX_NESTING):
        text = _PROPERTY.sub(value, text)[:_MAX_PATH]
    return text
