"""Elixir's own expressions. `opened` holds the directives in scope, as `Directive`s."""

from __future__ import annotations

from typing import NamedTuple

#: (tag, name, opened): a module that no visible `alias` names.
MODULE = "elixir module"
#: (tag, name, arity, module)
REMOTE = "elixir remote"
#: (tag, name, arity, key of the module or macro that it is written in, opened)
LOCAL = "elixir local"


class Directive(NamedTuple):
    """An `import`, a `use`, or an `alias` in a `quote`. Facts hold it as a plain tuple."""

    word: str
    module: str
    #: The atom that a `use` is given, or the name that an `alias` makes.
    detail: str = ""
    #: An import's `name/arity`s.
    only: tuple[str, ...] | None = None
    without: tuple[str, ...] = ()
