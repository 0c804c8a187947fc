"""Patterns for the end of a path into a package, such as `{FastAPI,APIRouter}().get`."""

from __future__ import annotations

import re
from functools import cache, cached_property

ANY_NAME = "*"

_NAME = r"[\w$?!-]+"
_STEP = re.compile(rf"(\*\*?|{_NAME}|\{{{_NAME}(?:,{_NAME})*\}})(\(\)\*?)?")


class Pattern:
    """Raises `ValueError` for text that is no pattern."""

    def __init__(self, text: str) -> None:
        self._steps = []
        self._start = "^" * text.startswith("^")
        for part in text.removeprefix("^").replace(" ", "").split("."):
            step = _STEP.fullmatch(part)
            if step is None:
                raise ValueError(f"`{part}` is not a name, `{{a,b}}`, `*` or `**`")
            self._steps.append((step[1], step[2] or ""))
        #: What the last step may be called.
        self.names = self._steps[-1][0].replace("**", ANY_NAME).strip("{}").split(",")

    @staticmethod
    @cache
    def of(text: str) -> Pattern:
        return Pattern(text)

    def matches(self, path: str) -> bool:
        """`path` has a dot before each step, and `()` after one that is called, but the last."""
        return self._expression.search(path) is not None

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        parts = []
        for name, suffix in self._steps:
            if name == "**":
                parts.append(r"(?:\(\))?(?:\.[^.]+)*?")
            else:
                names = "|".join(map(re.escape, name.strip("{}").split(",")))
                step = r"\.[^.(]+" if name == ANY_NAME else rf"\.(?:{names})"
                step += r"\(\)" if suffix else ""
                parts.append(f"(?:{step})*" if suffix == "()*" else step)
        return re.compile(self._start + "".join(parts) + "$")
