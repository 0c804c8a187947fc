"""How Fortran finds names: by host and use association, then among the external procedures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker, Rules, folder_of, join, noted
from graphify.languages.shared import globals
from graphify.languages.values import AS_TYPE, Symbol, Values, alternatives, capped
from graphify.model.facts import Interface, Key
from graphify.model.graph import AMBIGUOUS

MODULES = ":fortran"
#: An external procedure's name, or `<module> <name>` of one in a submodule.
PROCEDURES = ":fortran:procedures"
#: Each name that is declared anywhere -> "".
NAMES = ":fortran:names"

_STANDARD_MODULES = ("iso_", "ieee_")
_INTRINSICS = frozenset(
    """abs achar acos acosh adjustl adjustr aimag aint all allocated alog alog10 amax1 amin1 amod
    anint any asin asinh associated atan atan2 atanh bit_size btest cabs ceiling char cmplx
    command_argument_count conjg cos cosh count cpu_time cshift csqrt dabs dacos dasin datan datan2
    date_and_time dble dcmplx dconjg dcos dexp dfloat digits dim dimag dint dlog dlog10 dmax1 dmin1
    dmod dot_product dprod dsign dsin dsqrt dtan dtanh eoshift epsilon erf erfc execute_command_line
    exit exp exponent extends_type_of findloc float floor flush fraction gamma get_command
    get_command_argument get_environment_variable huge hypot iabs iachar iand ibclr ibits ibset
    idint idnint ieor ifix index int ior is_iostat_end is_iostat_eor ishft ishftc isign kind lbound
    len len_trim lge lgt lle llt log log10 log_gamma logical matmul max max0 maxexponent maxloc
    maxval merge min min0 minexponent minloc minval mod modulo move_alloc mvbits nearest new_line
    nint norm2 not null num_images pack popcnt precision present product radix random_number
    random_seed range rank real repeat reshape same_type_as scale scan selected_int_kind
    selected_real_kind shape shifta shiftl shiftr sign sin sinh size sngl spacing spread sqrt
    storage_size sum system_clock tan tanh this_image tiny transfer transpose trim ubound unpack
    ichar verify character integer complex""".split()  # noqa: SIM905
)


class Fortran(Rules):
    members_in_scope = False

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        yield from globals.top_level(MODULES, path, interface, ("module",))
        yield from globals.top_level(PROCEDURES, path, interface, ("function",))
        for key, declarations in interface.items():
            unit, _, name = key.partition(".")
            if key[0] != "#":
                yield (NAMES, key.rpartition(".")[2]), ""
            if "separate" in declarations[0].flags:
                for module, _ in noted(interface, f"host {unit}"):
                    yield (PROCEDURES, f"{module} {name}"), (path, key)

    def module(self, linker: Linker, path: str, specifier: str | tuple[str]) -> Values:
        """A string is an included file, and a name in a tuple is a module."""
        if isinstance(specifier, str):
            return linker.file(join(folder_of(path), specifier) or "")
        name = specifier[0].lower()
        if linker.rows(MODULES, name):
            return globals.find(linker, path, MODULES, name, AS_TYPE)
        return linker.external(
            path, "" if name.startswith(_STANDARD_MODULES) else f"fortran/{name}"
        )

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        name = name.lower()
        while True:
            if found := self._associated(linker, path, scope, name, want):
                return found
            if not (scope := scope.rpartition(".")[0]):
                break
        if found := self._used(linker, path, "", name, want):
            return found
        if name in _INTRINSICS and not linker.declares(path, name):
            return linker.external(path, "", name)
        if not linker.rows(NAMES, name):
            return linker.external(path, "", name)  # Only a library can supply it.
        return () if want == AS_TYPE else globals.find(linker, path, PROCEDURES, name, want)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        return linker.declared(owner.path, f"{owner.key}.{name.lower()}", want)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        _, name, module = expression
        key = f"{module} {name.lower()}".lstrip()
        if module or linker.rows(PROCEDURES, key):
            return globals.find(linker, path, PROCEDURES, key, want)
        return linker.external(path, "", name)  # In a library, or in C.

    def _associated(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        """What a name means in one scope, without its surroundings."""
        key = (path, scope, name, want, "associated")
        return linker.memo(key, self._find_associated, linker, path, scope, name, want)

    def _find_associated(
        self, linker: Linker, path: str, scope: str, name: str, want: int
    ) -> Values:
        found = linker.declared(path, f"{scope}.{name}", want)
        # A type's components are not in scope, not even within the type.
        if found and any(v.symbol.kind == "struct" for v in linker.declared(path, scope, AS_TYPE)):
            return ()
        found = found or self._used(linker, path, scope, name, want)
        for _, parent in () if found else linker.notes(path, f"host {scope}"):
            for host in globals.find(linker, path, MODULES, parent, AS_TYPE):
                inner = self._associated(linker, host.symbol.path, host.symbol.key, name, want)
                found += capped(inner, host.score)
        return found

    def _used(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        for module, only, names in linker.notes(path, f"use {scope}"):
            listed = dict(names).get(name)
            if not listed and (only or any(name == theirs for _, theirs in names)):
                continue
            options = []
            for unit in self.module(linker, path, (module,)):
                if not unit.symbol.outside:
                    found = self._exported(linker, unit.symbol, listed or name, want)
                    options.append(capped(found, unit.score))
                elif listed or (module == "iso_c_binding" and name.startswith("c_")):
                    options.append(linker.external(path, "", name))
            if any(options):
                return alternatives(filter(None, options), AMBIGUOUS)
        return ()

    def _exported(self, linker: Linker, module: Symbol, name: str, want: int) -> Values:
        path, key = module.path, module.key
        access = linker.notes(path, f"access {key}.{name}") or linker.notes(path, f"access {key}.")
        return () if "private" in access else self._associated(linker, path, key, name, want)


RULES = Fortran()
