"""Whether a file belongs to a library, whose public names are used by code that we cannot see."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from posixpath import dirname

from graphify.model.text import decode
from graphify.query.mentions import Read

_JVM = (
    r"pom\.xml|build\.gradle(\.kts)?",
    r"spring-boot-(maven-plugin|starter-parent)|org\.springframework\.boot['\"]|<packaging>war"
    r"|quarkus-maven-plugin|android\.application|^\s*application\b|mainClass",
)
_NPM = (r"package\.json", r'"private"\s*:\s*true|\A(?![\s\S]*"(main|module|exports|types)"\s*:)')
#: Language -> the names of its manifests, and what one says if it is an application's.
_APPLICATION = {
    "python": (
        r"pyproject\.toml|setup\.(py|cfg)",
        r"package(-mode)?\s*=\s*false|Private ::|\A(?![\s\S]*(build-system|setup\(|\[metadata\]))",
    ),
    "javascript": _NPM,
    "typescript": _NPM,
    "tsx": _NPM,
    "php": (r"composer\.json", r'"type"\s*:\s*"project"|\A(?![\s\S]*"autoload")'),
    "java": _JVM,
    "kotlin": _JVM,
    "csharp": (r".*\.csproj", r"Sdk\.(Web|Worker|Blazor)|<OutputType>(Win)?Exe"),
    # These say nothing that rules out a library.
    "ruby": (r".*\.gemspec", r"(?!)"),
    "go": (r"go\.mod", r"(?!)"),
    "rust": (r"Cargo\.toml", r"^publish\s*=\s*false"),
}
#: The languages whose facts say what is public and what is decorated.
LANGUAGES = frozenset(_APPLICATION)


class Libraries:
    """Judges a file by the nearest manifest of its language. Without one, nothing is published."""

    def __init__(self, paths: Iterable[str], read: Read) -> None:
        self._paths, self._read = [*paths], read
        self._manifests = cache(self._find_manifests)

    def hold(self, path: str, language: str) -> bool:
        if language == "go" and "/internal/" in f"/{path}":
            return False
        manifests = self._manifests(*_APPLICATION[language])
        while path:
            if (path := dirname(path)) in manifests:
                return manifests[path]
        return False

    def _find_manifests(self, name: str, of_application: str) -> dict[str, bool]:
        """Return folder -> whether it is a library's."""
        named = re.compile(name).fullmatch
        folders: dict[str, bool] = {}
        for path, content in self._read(p for p in self._paths if named(p.rpartition("/")[2])):
            is_library = not re.search(of_application, decode(content or b""), re.MULTILINE)
            folders[dirname(path)] = is_library or folders.get(dirname(path), False)
        return folders
