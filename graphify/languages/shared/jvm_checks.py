"""The checks that Java and Kotlin share: imports, and the standard library's supertypes."""

from __future__ import annotations

import re
from collections.abc import Iterable

from graphify.languages.checks import Fault, Program, Site
from graphify.languages.shared.jvm import PACKAGES, JvmRules, package_of
from graphify.languages.shared.nominal import Nominal, by_type
from graphify.languages.values import AS_CALLEE, AS_VALUE, Symbol, Values
from graphify.model import expressions as ex
from graphify.model import ids, kinds

#: Classes that annotation processors and build plugins write into a project's own packages.
GENERATED = re.compile(
    r"(?:^|\.)(?:R|BR|Res|Manifest|Build(?:[CK]onfig|Info)|Version"
    r"|(?:Q|Dagger|Immutable|Modifiable)[A-Z]\w*"
    r"|[A-Z]\w*[a-z]_\w*|\w*(?:Impl|Binding|Directions|Args|Builder|Adapter|Factory|Grpc|Kt"
    r"|OuterClass|Protos?|Parser|Lexer|Visitor|Listener|Constants))(?:\.|$)"
)
_SUPERTYPES = """
    Object|Any|Cloneable|Serializable|RandomAccess: ;
    Comparable: compareTo; Runnable: run; AutoCloseable|Closeable: close;
    Iterable: iterator forEach spliterator;
    Enum: name ordinal compareTo values valueOf entries getDeclaringClass describeConstable;
    Throwable|Exception|RuntimeException|Error|IOException|IllegalArgumentException
    |IllegalStateException: getMessage getLocalizedMessage getCause initCause printStackTrace
        fillInStackTrace getStackTrace setStackTrace addSuppressed getSuppressed message cause;
    Collection: size isEmpty contains toArray add remove containsAll addAll removeAll removeIf
        retainAll clear stream parallelStream;
    List|ArrayList: get set indexOf lastIndexOf listIterator subList replaceAll sort of copyOf
        reversed addFirst addLast getFirst getLast removeFirst removeLast removeAt removeRange
        modCount ensureCapacity trimToSize addIfAbsent addAllAbsent;
"""


class JvmChecks(Nominal):
    standard_members = by_type(_SUPERTYPES)

    def is_undefined(self, program: Program, site: Site, name: str) -> bool:
        """An import from a package that is the project's own."""
        is_import = site.named is not None and site.named[0] == ex.MODULE
        # A project may put a file into a library's package, too.
        is_ours = name.split(".")[:2] == package_of(program, site.path).split(".")[:2]
        if not is_import or not is_ours or GENERATED.search(name):
            return False
        parts = name.split(".")
        outermost = next((part for part in parts if part[:1].isupper()), parts[-1])
        return not program.is_in_schema(outermost)

    def further_faults(self, program: Program, site: Site) -> Iterable[tuple[str, Fault]]:
        yield from super().further_faults(program, site)
        if site.target is None or site.target[0] != ex.MODULE:
            return
        holder, _, name = site.target[1].rpartition(".")
        types = _qualified(program, site.path, holder)
        if name == "*" or len(types) != 1 or not _is_own_type(types[0].symbol):
            return
        members = (program.member(site.path, types, name, want) for want in (AS_CALLEE, AS_VALUE))
        is_absent = all(value.symbol.kind == "external" for found in members for value in found)
        if is_absent and self.lacks_member(program, site, types[0], name):
            yield "nonexistent", Fault(types[0].symbol, f"has no `{name}`")


def has_outside_wildcard(program: Program, path: str) -> bool:
    return not all(
        "" in program.rows(PACKAGES, holder)
        or any(_is_own_type(value.symbol) for value in _qualified(program, path, holder))
        for holder in program.notes(path, "wildcard")
    )


def is_in_same_class(site: Site, symbol: Symbol) -> bool:
    """Whether a use is in the top-level class that holds a symbol, or else in its file."""
    outermost, dot, _ = symbol.key.partition(".")
    user = ids.split_id(site.source)[1].partition(".")[0]
    return site.path == symbol.path and (not dot or user in ("", outermost))


def _is_own_type(symbol: Symbol) -> bool:
    return symbol.kind in kinds.CLASSES and not symbol.outside


def _qualified(program: Program, path: str, full_name: str) -> Values:
    rules = program.rules(path)
    assert isinstance(rules, JvmRules)
    return rules.qualified(program, path, full_name)
