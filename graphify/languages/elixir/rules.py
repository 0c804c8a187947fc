"""How Elixir finds modules by their full names, and functions by name and arity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.elixir import tags
from graphify.languages.elixir.tags import Directive
from graphify.languages.erlang import rules as erlang
from graphify.languages.rules import Linker, Rules, noted
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.values import AS_TYPE, Symbol, Values, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import EXTRACTED, STRONG, WEAK

#: A module's full name -> (file, key).
MODULES = ":elixir"

_KERNEL = frozenset(
    """abs alias! apply binary_part binary_slice binding bit_size byte_size ceil dbg defexception
    defoverridable defstruct destructure div elem exit floor function_exported? get_and_update_in
    get_in hd inspect is_atom is_binary is_bitstring is_boolean is_exception is_float is_function
    is_integer is_list is_map is_map_key is_nil is_non_struct_map is_number is_pid is_port
    is_reference is_struct is_tuple length macro_exported? make_ref map_size match? max min node
    pop_in put_elem put_in raise rem reraise round self send spawn spawn_link spawn_monitor struct
    struct! super tap then throw tl to_charlist to_string to_timeout trunc tuple_size update_in
    var!""".split()  # noqa: SIM905
)


class Elixir(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name, key in noted(interface, "module"):
            yield (MODULES, name), (path, key)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, *rest = expression
        if tag == tags.MODULE:
            head, dot, tail = name.partition(".")
            for directive, score in _in_force(linker, path, rest[0]):
                if directive.word == "alias" and directive.detail == head:
                    return capped(_module(linker, path, directive.module + dot + tail), score)
            return _module(linker, path, name)
        if tag == tags.REMOTE:
            modules = linker.evaluate(path, rest[1], AS_TYPE)
            return _exported(linker, path, modules, name, rest[0])
        return first_of(_local(linker, path, name, *rest))


def _module(linker: Linker, path: str, name: str) -> Values:
    if name.startswith(":"):
        return erlang.RULES.module(linker, path, name[1:])
    if rows := linker.rows(MODULES, name):
        return one_of(linker.declared(home, key, AS_TYPE) for home, key in nearest(path, rows))
    root = name.partition(".")[0]
    # Below one of the project's own modules, it may as well be missing or generated.
    return () if linker.rows(MODULES, root) else linker.external(path, f"elixir/{root}")


def _local(
    linker: Linker, path: str, name: str, arity: int, home: str, opened: tuple[Any, ...]
) -> Iterator[Values]:
    yield erlang.of_arity(linker, path, f"{home}.{name}", arity)
    if name in _KERNEL:
        yield linker.external(path, "", name)
    for directive, score in _in_force(linker, path, opened):
        modules = capped(_module(linker, path, directive.module), score)
        if directive.word == "use":
            yield _injected(linker, modules, directive, name, arity)
        elif directive.word == "import":
            signature, only = f"{name}/{arity}", directive.only
            if signature not in directive.without and (only is None or signature in only):
                yield _exported(linker, path, modules, name, arity)


def _exported(linker: Linker, path: str, modules: Values, name: str, arity: int) -> Values:
    def options(module: Symbol) -> Iterator[Values]:
        if module.outside or module.kind == "file":
            yield erlang.exported(linker, module, name, arity)
            return
        own = erlang.of_arity(linker, module.path, f"{module.key}.{name}", arity, "private")
        yield own
        used = tuple(d for key, d in linker.notes(module.path, "use") if key == module.key)
        for directive, score in _in_force(linker, module.path, used):
            if directive.word == "use":
                found = capped(_module(linker, module.path, directive.module), score)
                yield _injected(linker, found, directive, name, arity)

    return one_of(capped(first_of(options(m.symbol)), m.score) for m in modules)


def _injected(linker: Linker, modules: Values, use: Directive, name: str, arity: int) -> Values:
    """A function that a `use` defines in its user."""
    if modules and modules[0].symbol.outside:
        return modules
    return one_of(
        capped(erlang.of_arity(linker, m.symbol.path, f"{key}.{name}", arity), min(score, m.score))
        for m in modules
        for key, score in _quoting(m.symbol, use)
    )


def _quoting(module: Symbol, use: Directive) -> Iterator[tuple[str, int]]:
    """The functions whose quotes a `use` takes. By custom, `use Web, :view` takes `Web.view`'s."""
    yield f"{module.key}.__using__", STRONG
    if use.detail:
        yield f"{module.key}.{use.detail}", WEAK


def _in_force(
    linker: Linker, path: str, opened: tuple[Any, ...]
) -> tuple[tuple[Directive, int], ...]:
    """Directives, latest first, with those that each `use` brings, and how sure each is."""
    return linker.memo((path, "directives", opened), _expanded, linker, path, opened)


def _expanded(
    linker: Linker, path: str, opened: tuple[Any, ...]
) -> tuple[tuple[Directive, int], ...]:
    found: dict[Directive, int] = {}
    waiting = [(Directive._make(directive), EXTRACTED) for directive in opened]
    while waiting:
        directive, score = waiting.pop()
        if directive in found:
            continue
        found[directive] = score
        for module in _module(linker, path, directive.module) if directive.word == "use" else ():
            if module.symbol.declarations:
                scores = dict(_quoting(module.symbol, directive))
                waiting += [
                    (Directive._make(quoted), min(score, module.score, scores[key]))
                    for key, quoted in linker.notes(module.symbol.path, "quoted")
                    if key in scores
                ]
    return tuple(found.items())


RULES = Elixir()
