"""What Go's compiler rejects."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from graphify.languages.checks import Checks, Fault, Program, Signatures, Site, mismatch
from graphify.languages.go import interfaces, modules
from graphify.languages.go.rules import FILES, UNIVERSE
from graphify.languages.go.tags import CONVERTED
from graphify.languages.rules import folder_of
from graphify.languages.values import AS_TYPE, STATIC, Symbol, Value, Values
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Declaration, Parameter

#: Packages that a generator writes, and that many projects leave out of git.
_GENERATED = re.compile(r"(?:^|/)(?:gen\w*|\w*pb|protos?|mocks?|docs|ent|sqlc|statik)(?:/|$)")


class Go(Checks):
    compiled = True
    structural = True
    built_ins = UNIVERSE

    def signatures(self, program: Program, site: Site, callee: Value) -> Signatures | None:
        symbol, receiver = callee.symbol, callee.receiver
        if site.relation == "instantiates":
            return _literal(program, site, symbol)
        if symbol.kind not in kinds.FUNCTIONS or symbol.outside:
            return None
        declarations = symbol.declarations
        if receiver and receiver.mode == STATIC:  # `T.Method(t)` and `(*T).Method(t)`
            first = Parameter("receiver")
            declarations = tuple(
                d._replace(parameters=(first, *d.parameters)) for d in declarations
            )
        return Signatures(symbol, declarations)

    def mismatch(self, program: Program, site: Site, function: Symbol, meant: Declaration) -> str:
        arguments = site.arguments or ()
        shape = ex.shape(arguments)
        if shape.spread and all(each.arity != "*" for each in meant.parameters):
            return "is not variadic"
        if site.relation == "calls" and len(arguments) == 1 and _passes_a_call(program, site):
            count = _result_count(program, site.path, arguments[0])
            shape = ex.Shape(count or 1, spread=not count)
        return mismatch(meant.parameters, shape)

    def denied(self, program: Program, site: Site, used: Value) -> Fault | None:
        named = site.named[1] if site.named and site.named[0] == ex.INSTANCE else site.named
        is_selected = named is not None and named[0] == ex.MEMBER
        if is_selected and _package(program, site.path) != _package(program, used.symbol.path):
            return Fault(used.symbol, "is not exported")
        return None

    def lacks_member(self, program: Program, site: Site, receiver: Value, name: str) -> bool:
        symbol = receiver.symbol
        if program.is_in_schema(name):
            return False
        if symbol.kind == "package":
            return symbol.path == FILES and _is_complete(program, symbol.key.rpartition(":")[0])
        if symbol.kind not in ("struct", "interface", "type"):
            return False
        if site.context == "write" and symbol.kind != "struct":
            return False  # The key of a map, which is a value.
        ancestors = (each.symbol for each in program.ancestors(symbol))
        homes = {folder_of(each.path) for each in ancestors if each.id}
        return not self.may_have_unseen(program, symbol, name) and all(
            _is_complete(program, folder) for folder in homes
        )

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        named = site.named[1] if site.named and site.named[0] == ex.INSTANCE else site.named
        if named is None or program.is_in_schema(name.rpartition("/")[2]):
            return False
        if named[0] == ex.MODULE:
            return not _GENERATED.search(name) and _is_absent(program, site.path, name)
        # An outside package may go by another name than its path suggests.
        may_be_package = re.search(rf"\b{re.escape(name)}\.", program.text(site.source))
        if named[0] != ex.NAME or (may_be_package and not name[:1].isupper()):
            return False
        is_script = "ignore" in program.notes(site.path, "build")
        return not is_script and _is_complete(program, folder_of(site.path))

    def may_have_unseen(self, program: Program, type: Symbol, name: str) -> bool:
        return interfaces.may_have_unseen(program, type, name)

    def may_survive(self, program: Program, type: Symbol, name: str, *, renamed: bool) -> str:
        """Nothing marks a member that hides an embedded one, but nobody renames such a member."""
        hid_one = not renamed and self.may_have_unseen(program, type, name)
        return "an embedded type from outside the project may have it too" if hid_one else ""

    def implicated(
        self, program: Program, path: str, key: str, changed: Declaration, *, is_new: bool
    ) -> Iterable[Symbol]:
        is_harmless = is_new and "abstract" not in changed.flags
        if is_harmless or changed.kind not in ("method", "interface", "struct"):
            return ()
        name = changed.owner if changed.kind == "method" else key
        return [value.symbol for value in program.evaluate(path, ex.name(name), AS_TYPE)]

    def further_faults(self, program: Program, site: Site) -> Iterator[tuple[str, Fault]]:
        if site.target and site.target[0] == CONVERTED:
            conversions = [(site.path, site.target[2], site.target[3])]
        else:
            conversions = [*self._passed(program, site)]
        for home, type, value in conversions:
            wanted = program.resolve(home, type)
            if fault := interfaces.unsatisfied(program, wanted, site.path, value):
                yield "abstract", fault
            elif _is_function(wanted) and site.is_call:
                given = program.resolve(site.path, value)
                if _is_function(given) and interfaces.differ(wanted, given):
                    callee = program.meant(site)[0].symbol
                    yield "arguments", Fault(callee, "takes a function of another type")

    def _passed(self, program: Program, site: Site) -> Iterator[tuple[str, Expr, Expr]]:
        """Yield (the file that declares it, a parameter's or field's type, the value for it)."""
        meant = program.meant(site) if site.arguments else ()
        signatures = self.signatures(program, site, meant[0]) if len(meant) == 1 else None
        if len(meant) == 1 and meant[0].symbol.kind == "interface" and site.arguments:
            yield site.path, ex.instance(site.named), site.arguments[0]  # `Store(disk)`
        if signatures is None:
            return
        parameters = signatures.declarations[0].parameters
        by_place: dict[int | str, Parameter] = {each.name: each for each in parameters}
        by_place.update(enumerate(parameters))
        rest = next((each for each in parameters if each.arity == "*"), None)
        for place, value in ex.placed(site.arguments or ()):
            if parameter := by_place.get(place, rest):
                yield signatures.function.path, parameter.type, value


def _literal(program: Program, site: Site, type: Symbol) -> Signatures | None:
    """A literal without keys gives every field. Each key is checked as a use of its own."""
    if type.kind != "struct" or type.outside:
        return None
    has_keys = bool(ex.shape(site.arguments or ()).keywords)
    fields = [
        Parameter(each.name, each.declarations[0].type, "?" if has_keys else "")
        for each in program.members(type)
        if each.kind == "field"
    ]
    if not has_keys and program.declares(type.path, f"{type.key}._"):
        return None  # How many fields are named so is not kept.
    others = [Parameter("", None, "**")] if has_keys else []
    return Signatures(type, [Declaration("constructor", parameters=(*fields, *others))])


def _passes_a_call(program: Program, site: Site) -> bool:
    """Whether the one argument is a call. A local that holds a call's result has the same facts."""
    rows = program.text(site.path).split("\n")
    plain = re.compile(rf"\b{re.escape(ex.last_name(site.named))}\([^()]*\)")
    argument = (site.arguments or (None,))[0]
    may_be_call = argument is None or argument[0] == ex.CALL
    return may_be_call and not all(plain.search(rows[line - 1]) for line in site.lines)


def _result_count(program: Program, path: str, call: Expr) -> int:
    """How many values a call gives; 0 if that is not known."""
    results = program.resolve(path, call)
    if len(results) != 1 or results[0].symbol.kind == "external":
        return 0
    is_tuple = results[0].symbol.outside and results[0].symbol.key == "tuple"
    return len(results[0].arguments) if is_tuple else 1


def _is_function(type: Values) -> bool:
    return len(type) == 1 and type[0].symbol.outside and type[0].symbol.key == "fn"


def _package(program: Program, path: str) -> tuple[str, ...]:
    return folder_of(path), *program.notes(path, "package")


def _is_complete(program: Program, folder: str) -> bool:
    """Whether all the files of a package are in sight, those that it generates included."""
    files = [path for path in program.files_in(folder) if path.endswith((".go", ".templ", ".y"))]
    if not all(path.endswith(".go") and program.is_whole(path) for path in files):
        return False
    text = "".join(map(program.text, files))
    return "\n//go:generate" not in text or "// Code generated" in text


def _is_absent(program: Program, path: str, specifier: str) -> bool:
    folder = modules.own_folder(program, path, specifier)
    return folder is not None and not program.files_in(folder)


CHECKS = {"go": Go()}
