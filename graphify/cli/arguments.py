"""How a command declares its arguments, and a quick reader for them.

Importing typer takes longer than most answers do. `parse` therefore reads a well-formed call
itself, and leaves help, completion and every mistake to typer, which `app` builds from the same
declarations.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

#: A function whose parameters are each `Annotated[type, Argument or Option]`. Its docstring is
#: its help, and it may return an exit code.
Command = Callable[..., int | None]


class Argument(NamedTuple):
    """A positional argument, which is required unless its parameter has a default."""

    metavar: str
    help: str = ""
    #: The values that a shell's completion offers. The command still checks what it is given.
    offers: Sequence[str] = ()
    #: Takes the whole command line as a list, with whatever looks like an option.
    verbatim: bool = False


class Option(NamedTuple):
    """An option. A `bool` is a switch, a `list` may be repeated, and a `Literal` is a choice."""

    #: `--name`, `--name/--no-name` for a switch with two positions, or `--name --synonym`.
    flag: str
    help: str
    metavar: str | None = None
    least: int | None = None
    most: int | None = None
    #: Returns the value, or raises a `UsageError`.
    check: Callable[[Any], Any] | None = None
    offers: Sequence[str] = ()
    #: Takes every word up to the next option, as in `--nodes a b c`.
    greedy: bool = False


class Parameter(NamedTuple):
    name: str
    kind: Any
    how: Argument | Option
    #: `...` if it is required.
    default: Any


def parameters(command: Command) -> list[Parameter]:
    """Return what a command declares. This avoids `inspect`, which is slow to import."""
    hints = get_type_hints(command, include_extras=True)
    hints.pop("return", None)
    defaults = dict(zip(reversed(hints), reversed(command.__defaults__ or ()), strict=False))
    return [
        Parameter(name, hint.__origin__, get_args(hint)[1], defaults.get(name, ...))
        for name, hint in hints.items()
        if get_origin(hint) is Annotated
    ]


def spelled_out(declared: Sequence[Parameter], words: Sequence[str]) -> Iterator[str]:
    """Repeat a greedy option before each of its values, since typer has no such options."""
    greedy = {p.how.flag for p in declared if isinstance(p.how, Option) and p.how.greedy}
    flag = ""
    for word in words:
        if word.startswith("--"):
            flag = word if word in greedy else ""
        if word not in greedy:
            yield f"{flag}={word}" if flag else word


def parse(declared: Sequence[Parameter], words: Sequence[str]) -> dict[str, Any] | None:
    """Return the command's keyword arguments, or None to leave the words to typer."""
    waiting = [p for p in declared if isinstance(p.how, Argument)]
    if any(isinstance(p.how, Argument) and p.how.verbatim for p in waiting):
        return None if "--help" in words else {waiting[0].name: [*words]}
    options = {
        flag: (name, kind, how)
        for name, kind, how, _ in declared
        if isinstance(how, Option) and not how.check and how.most is None
        for flag in how.flag.replace("/", " ").split()
    }
    values: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        flag, equals, attached = word.partition("=")
        if waiting and waiting[0].kind in (str, str | None) and not word.startswith("-"):
            values[waiting.pop(0).name] = word
            continue
        if waiting and waiting[0].kind == list[str] and not word.startswith("-"):
            values.setdefault(waiting[0].name, []).append(word)
            continue
        if flag not in options:
            return None
        name, kind, option = options[flag]
        is_switch = kind in (bool, bool | None)
        if is_switch and not equals:
            values[name] = not option.flag.endswith(f"/{flag}")
        elif is_switch or (text := attached if equals else next(rest, None)) is None:
            return None
        elif kind in (str, str | None):
            values[name] = text
        elif kind == list[str] | None:
            values[name] = [*values.get(name, ()), text]
        elif kind in (int, int | None) and _is_number(text, option.least or 0):
            values[name] = int(text)
        else:
            return None
    return None if any(p.default is ... and p.name not in values for p in waiting) else values


def _is_number(text: str, least: int) -> bool:
    return text.isdecimal() and len(text) < 20 and int(text) >= least
