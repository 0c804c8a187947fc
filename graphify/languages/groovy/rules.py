"""Groovy finds names by the JVM's common rules, with more default imports, and properties."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.rules import Linker
from graphify.languages.shared.jvm import JvmRules
from graphify.languages.values import AS_CALLEE, AS_TYPE, AS_VALUE, INSTANCE, Value, Values
from graphify.model import kinds
from graphify.model.facts import Interface, Key

_IMPORTED = """
    ArrayList Arrays BigDecimal BigInteger Binding Calendar Closure Collection Collections Date
    DelegatesTo Delegate File GString GroovyClassLoader GroovyObject GroovyShell HashMap HashSet
    IOException InputStream Iterator LinkedHashMap LinkedHashSet LinkedList List Locale Map
    MetaClass MissingMethodException MissingPropertyException Objects Optional OutputStream
    Properties Random Range Reader Script Serializable Set TreeMap TreeSet URI URL UUID Writer
    ExpandoMetaClass GroovyObjectSupport GroovyRuntimeException MetaMethod Tuple2
    print printf println sleep sprintf
"""
_ADDED = "any asType collect each every find getMetaClass inspect invokeMethod is tap with"


class Groovy(JvmRules):
    folder = "groovy"
    implicit_names = JvmRules.implicit_names | frozenset(_IMPORTED.split())
    universal_members = JvmRules.universal_members | frozenset(_ADDED.split())
    call_method = "call"
    index_method = "getAt"

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        """A script's methods and variables are its own."""
        shared = kinds.CONTAINERS | {"note"}
        return super().publish(
            path, {k: row for k, row in interface.items() if row[0].kind in shared}
        )

    def name(self, linker: Linker, path: str, scope: str, name: str, want: int) -> Values:
        found = super().name(linker, path, scope, name, want)
        return found or (linker.lexical(path, scope, name, AS_VALUE) if want == AS_CALLEE else ())

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """A getter is read as a property, and a property has a getter and a setter."""
        if want == AS_TYPE or receiver.symbol.outside:
            return super().extension(linker, path, receiver, name, want)
        is_accessor = want == AS_CALLEE and name[:3] in ("get", "set") and name[3:4].isupper()
        if want == AS_VALUE:
            getter = _declared(linker, receiver, f"get{name[:1].upper()}{name[1:]}", AS_CALLEE)
            return linker.result(path, getter) if getter else ()
        if not is_accessor:
            return _declared(linker, receiver, name, AS_VALUE)  # It may hold a closure.
        held = _declared(linker, receiver, name[3].lower() + name[4:], AS_VALUE)
        function = linker.external(path, "", "fn")[0].symbol
        return (Value(function, INSTANCE, (linker.contents(held),)),) if held else ()


def _declared(linker: Linker, receiver: Value, name: str, want: int) -> Values:
    owners = (v.symbol for v in linker.ancestors(receiver.symbol) if v.symbol.declarations)
    return next(
        filter(None, (linker.declared(o.path, f"{o.key}.{name}", want) for o in owners)), ()
    )


RULES = Groovy()
