"""How Erlang finds modules by name, functions by name and arity, and headers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from graphify.languages.erlang import tags
from graphify.languages.rules import Linker, Rules, folders_above, join, noted, within
from graphify.languages.shared.homes import first_of, nearest, one_of
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, Symbol, Values, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import STRONG

#: A module's name -> (file,).
MODULES = ":erlang"
#: A header's base name -> (file,).
HEADERS = ":erlang:headers"

_BUILT_IN = frozenset(
    """abs alias apply atom_to_binary atom_to_list binary_part binary_to_atom
    binary_to_existing_atom binary_to_float binary_to_integer binary_to_list binary_to_term
    bit_size bitstring_to_list byte_size ceil check_process_code date delete_module demonitor
    disconnect_node element erase error exit float float_to_binary float_to_list floor
    garbage_collect get get_keys group_leader halt hd integer_to_binary integer_to_list iolist_size
    iolist_to_binary is_alive is_atom is_binary is_bitstring is_boolean is_float is_function
    is_integer is_list is_map is_map_key is_number is_pid is_port is_process_alive is_record
    is_reference is_tuple length link list_to_atom list_to_binary list_to_bitstring
    list_to_existing_atom list_to_float list_to_integer list_to_pid list_to_tuple load_module
    make_ref map_get map_size max min module_info monitor monitor_node node nodes now open_port
    pid_to_list port_close port_command port_connect port_control process_flag process_info
    processes purge_module put record_info ref_to_list register registered round self setelement
    size spawn spawn_link spawn_monitor spawn_opt spawn_request split_binary statistics
    term_to_binary term_to_iovec throw time tl trunc tuple_size tuple_to_list unalias unlink
    unregister whereis
    ?FILE ?FUNCTION_ARITY ?FUNCTION_NAME ?LINE ?MACHINE ?MODULE_STRING ?OTP_RELEASE
    any arity atom binary bitstring boolean byte char dynamic function identifier integer iodata
    iolist list map maybe_improper_list mfa module neg_integer nil no_return non_neg_integer none
    nonempty_binary nonempty_list nonempty_string number pid port pos_integer reference string term
    timeout tuple""".split()  # noqa: SIM905
)


class Erlang(Rules):
    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        for name in noted(interface, "module"):
            yield (MODULES, name), (path,)
        if path.endswith(".hrl"):
            yield (HEADERS, path.rpartition("/")[2]), (path,)

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        if rows := linker.rows(MODULES, specifier):
            return one_of(linker.file(home) for (home,) in nearest(path, rows))
        return linker.external(path, f"erlang/{specifier}")

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, detail, *rest = expression
        if tag == tags.HEADER:
            return _header(linker, path, name, detail)
        if tag == tags.REMOTE:
            modules = self.module(linker, path, rest[0])
            return one_of(
                capped(exported(linker, m.symbol, name, detail), m.score) for m in modules
            )
        return first_of(_visible(linker, path, tag, name, detail))


def of_arity(linker: Linker, path: str, key: str, arity: int | None, without: str = "") -> Values:
    """A file's function, if it has a clause of that arity that lacks the flag `without`."""
    if arity is None:
        return tuple(v for v in linker.declared(path, key, AS_TYPE) if v.symbol.kind == "type")
    return tuple(
        value
        for value in linker.declared(path, key, AS_CALLEE)
        if any(f"/{arity}" in d.flags and without not in d.flags for d in value.symbol.declarations)
    )


def exported(linker: Linker, module: Symbol, name: str, arity: int | None) -> Values:
    if module.outside:
        return linker.external(":erlang", module.path, name)
    return of_arity(linker, module.path, name, arity)


def _visible(linker: Linker, path: str, tag: str, name: str, detail: Any) -> Iterator[Values]:
    for file in linker.memo((path, "headers"), _with_headers, linker, path):
        home = file.symbol.path
        if file.symbol.outside:
            if tag == tags.SHARED:
                yield (file,)
        elif tag == tags.SHARED:
            yield capped(linker.declared(home, detail, AS_VALUE), file.score)
        else:
            yield capped(of_arity(linker, home, name, detail), file.score)
            for *signature, module in linker.notes(home, "import"):
                if signature == [name, detail]:
                    yield linker.evaluate(path, (tags.REMOTE, name, detail, module), AS_CALLEE)
    if (detail if tag == tags.SHARED else name) in _BUILT_IN:
        yield linker.external(path, "", name)


def _with_headers(linker: Linker, path: str) -> Values:
    files = list(linker.file(path))
    for file in files:
        for header in () if file.symbol.outside else linker.notes(file.symbol.path, "include"):
            found = capped(linker.evaluate(file.symbol.path, header, AS_VALUE), file.score)
            files += [new for new in found if all(new.symbol is not f.symbol for f in files)]
    return tuple(files)


def _header(linker: Linker, path: str, written: str, in_application: bool) -> Values:
    for above in folders_above(path):
        for folder in (above, within(above, "include")):
            if (place := join(folder, written)) and (found := linker.file(place)):
                return found
    rows = linker.rows(HEADERS, written.rpartition("/")[2])
    application, _, inner = written.partition("/")
    # The root of a repository has no name, but an application's main module has the same one.
    is_root = in_application and linker.rows(MODULES, application) and (inner,) in rows
    fitting = [(inner,)] if is_root else [r for r in rows if r[0].endswith(f"/{written}")]
    if fitting:
        return capped(one_of(linker.file(home) for (home,) in nearest(path, fitting)), STRONG)
    return linker.external(path, f"erlang/{application}") if in_application else ()


RULES = Erlang()
