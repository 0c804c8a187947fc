"""How each ecosystem spells a package, and which declared dependency an import means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from graphify.languages.rules import Linker, noted
from graphify.model.facts import Interface, Key

# A manifest's notes: (`<ecosystem>/<name>`, its node), and `<ecosystem>/<name>`.
PROVIDES, REQUIRES = "provides", "requires"
#: The note (package, folder) of a Python project. The package "" stands for all that are in it.
PACKAGE_FOLDERS = "package folders"
#: The note of a Python project's name, as `REQUIRES` would have it.
DISTRIBUTION = "distribution"
#: The note of a manifest that has dependencies or source folders which we could not read.
OPEN_ENDED = "open-ended"

#: `<ecosystem>/<name>` -> (manifest, node) of the project's packages of that name.
PROVIDED = ":packages:provided"
#: Has a row when several repositories are linked as one. Any package then serves all the others.
MERGED: Key = (":packages:merged", "")
#: The start of an import -> the dependencies that it may come from.
_REQUIRED = ":packages:required"

#: A manifest's language -> the ecosystem of its package.
ECOSYSTEMS = {
    "cargo": "cargo",
    "composer": "composer",
    "gomod": "go",
    "msbuild": "nuget",
    "npm": "npm",
    "pom": "maven",
    "pyproject": "pypi",
}

#: Distributions whose module cannot be told from their name.
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "django-cors-headers": "corsheaders",
    "django-filter": "django_filters",
    "djangorestframework": "rest_framework",
    "dnspython": "dns",
    "gitpython": "git",
    "grpcio": "grpc",
    "mysqlclient": "mysqldb",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "pillow": "pil",
    "pycryptodome": "crypto",
    "pymupdf": "fitz",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
    "websocket-client": "websocket",
}
_AFFIXES = re.compile(r"^(?:python-|django-|py-?)|-(?:python|py|binary)$")
#: Artifacts whose Java package cannot be told from their group.
_PACKAGES = {
    "com.google.code.gson:gson": "com.google.gson",
    "com.google.guava:guava": "com.google.common",
    "com.h2database:h2": "org.h2",
    "com.squareup.okhttp3:okhttp": "okhttp3",
    "commons-codec:commons-codec": "org.apache.commons.codec",
    "commons-io:commons-io": "org.apache.commons.io",
    "junit:junit": "org.junit",
    "org.projectlombok:lombok": "lombok",
}
_FILLERS = frozenset({"api", "core", "java", "all"})


def normal(ecosystem: str, name: str) -> str:
    """The one spelling of a name, where a registry takes several for the same."""
    if ecosystem == "pypi":
        return re.sub(r"[-_.]+", "-", name).lower()
    return name.lower() if ecosystem == "composer" else name


def rows(path: str, interface: Interface) -> Iterator[tuple[Key, Any]]:
    """What a manifest publishes."""
    for package, node in noted(interface, PROVIDES):
        stem = path.rpartition("/")[2].rpartition(".")[0]  # For a package named after its file.
        yield (PROVIDED, package if node else package + stem), (path, node)
    for package, folder in noted(interface, PACKAGE_FOLDERS):
        if package:
            yield (f":python:{PACKAGE_FOLDERS}", package.split(".")[0]), (package, path, folder)
    for package in noted(interface, REQUIRES):
        ecosystem, _, name = package.partition("/")
        for start in _starts(ecosystem, name):
            yield (_REQUIRED, f"{ecosystem}/{start}"), name


def dependency(linker: Linker, imported: str) -> str:
    """The declared package that an outside import comes from; if none is known, the import's."""
    ecosystem, _, name = imported.partition("/")
    choose = _CHOICES.get(ecosystem)
    found = linker.memo((_REQUIRED, imported), choose, linker, name) if choose else ()
    return f"{ecosystem}/{found[0]}" if len(found) == 1 else imported


def provides_module(package: str, module: str) -> bool:
    """Whether the name of a Python dependency suggests that a module comes from it."""
    return normal("pypi", module) in _starts("pypi", package.removeprefix("pypi/"))


def _starts(ecosystem: str, name: str) -> set[str]:
    if ecosystem == "pypi":
        return {normal("pypi", n) for n in (name, _MODULES.get(name, name), _AFFIXES.sub("", name))}
    if ecosystem == "maven":
        return {_first_two(_PACKAGES.get(name) or name.partition(":")[0].replace("-", ""))}
    return {name} if ecosystem == "go" else set()


def _distributions(linker: Linker, module: str) -> tuple[str, ...]:
    name = normal("pypi", module)
    found = linker.rows(_REQUIRED, f"pypi/{name}")
    return (name,) if name in found else found


def _modules(linker: Linker, path: str) -> tuple[str, ...]:
    """The required module with the longest path that holds a Go package."""
    while path and not linker.rows(_REQUIRED, f"go/{path}"):
        path = path.rpartition("/")[0]
    return (path,) if path else ()


def _artifacts(linker: Linker, package: str) -> tuple[str, ...]:
    starts = {_first_two(package), package.partition(".")[0]} if ":" not in package else ()
    found = {name for start in starts for name in linker.rows(_REQUIRED, f"maven/{start}")}
    fits = {name: fit for name in sorted(found) if (fit := _fit(name, package))}
    return tuple(name for name, fit in fits.items() if fit == max(fits.values()))


def _fit(artifact: str, package: str) -> tuple[int, ...]:
    """How well an artifact's coordinates spell a Java package; () if they do not."""
    parts = package.split(".")
    if known := _PACKAGES.get(artifact):
        return (known.count(".") + 1, 0, 0) if f"{package}.".startswith(f"{known}.") else ()
    group, _, name = artifact.partition(":")
    owner = group.replace("-", "").split(".")
    shared = [*(a == b for a, b in zip(owner, parts, strict=False)), False].index(False)
    own = [word for word in re.split(r"[-.]", name) if word not in (*owner, *_FILLERS)]
    hits = sum(word in parts or word[:-1] in parts for word in own)
    named = bool(own) and (own[-1] in parts or own[-1][:-1] in parts)
    if (named and shared >= len(owner) - 1) or (not own and shared == len(owner)):
        return shared, hits, hits - len(own)
    return ()


def _first_two(package: str) -> str:
    return ".".join(package.split(".")[:2])


_CHOICES = {"pypi": _distributions, "go": _modules, "maven": _artifacts}
