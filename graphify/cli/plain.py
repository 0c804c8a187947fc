"""Commands that are declared without typer, so that a well-formed call need not load it.

typer 0.29 loads pydantic, which takes longer than a whole answer may. `parse` therefore reads the
usual spellings itself, and leaves help, completion and every mistake to typer, through `for_typer`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from types import FunctionType
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

_REPEATED = list[str] | None


class Argument(NamedTuple):
    """Annotates a required `str`, or a `str | None` that may be left out."""

    metavar: str
    help: str


class Option(NamedTuple):
    """Annotates a `bool`, an `int` or a `str` (either may be `| None`), or a `list[str] | None`.

    A `float` is left to typer, which passes it through `check`.
    """

    #: `--name`, `--name/--no-name` for a switch with two positions, or `--name --synonym`.
    flag: str
    help: str
    metavar: str | None = None
    least: int | None = None
    check: Callable[[Any], Any] | None = None
    #: The values that a shell's completion offers. The command still checks what it is given.
    offers: Sequence[str] = ()


Json = Annotated[bool, Option("--json", "Print JSON.")]


def parse(command: Callable[..., None], words: Sequence[str]) -> dict[str, Any] | None:
    """Return the command's keyword arguments, or None if typer must have a look."""
    declared = list(_parameters(command))
    waiting = [name for name, _, how in declared if isinstance(how, Argument)]
    options = {
        flag: (name, kind, how)
        for name, kind, how in declared
        if isinstance(how, Option) and not how.check
        for flag in how.flag.replace("/", " ").split()
    }
    values: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        flag, equals, attached = word.partition("=")
        if waiting and not word.startswith("-"):
            values[waiting.pop(0)] = word
            continue
        if flag not in options:
            return None
        name, kind, option = options[flag]
        is_switch = kind in (bool, bool | None)
        if is_switch and not equals:
            values[name] = not option.flag.endswith(f"/{flag}")
        elif is_switch or (text := attached if equals else next(rest, None)) is None:
            return None
        elif kind not in (int, int | None):
            values[name] = [*values.get(name, ()), text] if kind == _REPEATED else text
        elif text.isdecimal() and len(text) < 20 and int(text) >= (option.least or 0):
            values[name] = int(text)
        else:
            return None
    missing = any(name in waiting and kind is str for name, kind, _ in declared)
    return None if missing else values


def for_typer(command: Callable[..., None]) -> Callable[..., None]:
    """Return the same function with typer's annotations."""
    copy = FunctionType(command.__code__, command.__globals__, argdefs=command.__defaults__)
    for name, kind, how in _parameters(command):
        copy.__annotations__[name] = Annotated[kind, note(how)]
    return copy


def note(how: Argument | Option) -> object:
    """Return typer's annotation for one of ours."""
    import typer

    if isinstance(how, Argument):
        return typer.Argument(metavar=how.metavar, help=how.help)
    flags = how.flag.split()
    return typer.Option(
        *flags,
        help=how.help,
        metavar=how.metavar,
        min=how.least,
        callback=how.check,
        autocompletion=(lambda: [*how.offers]) if how.offers else None,
    )


def _parameters(command: Callable[..., None]) -> Iterator[tuple[str, Any, Argument | Option]]:
    for name, hint in get_type_hints(command, include_extras=True).items():
        if name != "return":
            kind, how = get_args(hint)
            yield name, kind, how
