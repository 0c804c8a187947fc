"""What the command line says about a graph's scope, and how a local graph remembers it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from graphify.model.errors import UsageError
from graphify.model.settings import SETTINGS_FILE, Settings
from graphify.project import layout

#: It lies with the output, so that each --out has its own.
REMEMBERED = layout.SCOPE


class Choices(NamedTuple):
    """Scope flags, named as in `Settings`. None means that the flag was not given."""

    code_only: bool | None = None
    exclude: tuple[str, ...] | None = None
    gitignore: bool | None = None

    @staticmethod
    def remembered(out: Path) -> Choices:
        """Return the flags that the graph in `out` was built with; none if that is unreadable."""
        file = out / REMEMBERED
        if not file.exists() or file.is_symlink():
            return Choices()
        import json

        try:
            code_only, exclude, gitignore = Choices(**json.loads(file.read_bytes()))
            patterns = None if exclude is None else tuple(map(str, exclude))
        except (OSError, ValueError, TypeError):
            return Choices()
        return Choices(code_only, patterns, gitignore)

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}

    def stored(self) -> bytes | None:
        """Return the content of the file `REMEMBERED`, or None if none is needed."""
        import json

        return json.dumps(self.given()).encode() + b"\n" if self.given() else None

    def over(self, earlier: Choices) -> Choices:
        """Return these flags, and the earlier ones where none is given."""
        return earlier._replace(**self.given())

    def apply(self, settings: Settings) -> Settings:
        """Return the settings with these flags. Patterns add to those of the settings file."""
        exclude = tuple(dict.fromkeys((*settings.exclude, *(self.exclude or ()))))
        return settings._replace(**{**self.given(), "exclude": exclude})

    def lines(self, settings: Settings) -> dict[str, list[str]]:
        """Return the keys and values that would make a settings file say the same."""
        wanted = self.apply(settings)._asdict()
        return {
            key: [*wanted[key]] if key == "exclude" else [str(wanted[key]).lower()]
            for key in self._fields
            if wanted[key] != getattr(settings, key)
        }

    def must_agree(self, settings: Settings) -> None:
        """Raise if the flags would change a tracked graph, which all must build alike."""
        settings = Choices().apply(settings)
        if missing := self.lines(settings):
            lines = ", ".join(
                f"`{key}={value}`"
                for key, values in missing.items()
                for value in values
                if key != "exclude" or value not in settings.exclude
            )
            raise UsageError(
                f"This graph is tracked, so its scope is set in {SETTINGS_FILE} and not by flags. "
                f"Put {lines} there and stage it, or write a graph of your own with --out."
            )
