"""Inheritance, and what a name means on a receiver or inside a class."""

from __future__ import annotations

from collections.abc import Iterator

from graphify.languages.values import (
    AS_TYPE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    OWN_CLASS,
    SELF,
    STATIC,
    SUPER,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
    suits,
)
from graphify.link.generics import Generics
from graphify.model import ids, kinds
from graphify.model.graph import EXTRACTED, FAIR, STRUCTURAL

# A mixin's members win over a parent's, and a parent's over an interface's.
_PRECEDENCE = {"mixes_in": 0, "implements": 2}
_NAMESPACES = ("namespace", "module")
_make = tuple.__new__  # Twice as fast as calling the class.


class Members(Generics):
    def ancestors(self, symbol: Symbol) -> Values:
        if not symbol.declarations:
            return (Value(symbol, INSTANCE),)
        return self.memo((symbol, "ancestors"), self._ancestors, symbol, weight=1)

    def member(self, path: str, receivers: Values, name: str, want: int) -> Values:
        if len(receivers) == 1:
            return self._member(path, receivers[0], name, want)
        found = [self._member(path, receiver, name, want) for receiver in receivers]
        return alternatives(found, FAIR)

    def declared_member(self, receiver: Value, name: str, want: int) -> Values:
        """A member that the receiver's type or an ancestor declares, with no fallback."""
        symbol, above = receiver.symbol, receiver.mode == SUPER
        found = self.memo((symbol, name, want, above), self._inherited, symbol, name, want, above)
        if found and self.rules(symbol.path).static_namesakes and not suits(receiver, found[0]):
            found = self._namesake(receiver, name, want) or found
        return self.bound(found, receiver)

    def bound(self, members: Values, receiver: Value) -> Values:
        if not members:
            return ()
        score = min(receiver.score, STRUCTURAL) if receiver.mode else receiver.score
        found: Values = ()
        for symbol, mode, arguments, own, _, through in members:
            least = own if own < score else score
            found += (_make(Value, (symbol, mode, arguments, least, receiver, through)),)
        return found

    def own_members(self, symbol: Symbol, name: str, want: int, above: bool) -> Iterator[Values]:
        """What each ancestor in turn declares under a name."""
        score = EXTRACTED
        for ancestor in self.ancestors(symbol)[above:]:
            owner = ancestor.symbol
            if owner.kind in ("external", "unknown"):
                score = FAIR  # It may have the member too, and would then win.
            elif owner.declarations:
                found = self.declared(owner.path, f"{owner.key}.{name}", want)
                if not found and not owner.outside:
                    found = self.rules(owner.path).added_member(self.public, owner, name, want)
                if found:
                    cap = min(score, ancestor.score)
                    yield tuple(
                        [_make(Value, (*v[:3], min(v[3], cap), None, ancestor)) for v in found]
                    )

    def lexical(self, path: str, scope: str, name: str, want: int) -> Values:
        while scope:
            mode = OWN_CLASS if scope.endswith(ids.STATIC_SCOPE) else SELF
            scope = scope.removesuffix(ids.STATIC_SCOPE)
            container = self.symbol(path, scope, AS_TYPE)
            found: Values = ()
            if container is None or container.kind in _NAMESPACES:
                found = self.declared(path, f"{scope}.{name}", want)
            elif container.kind in kinds.CONTAINERS and self.rules(path).members_in_scope:
                found = self._implicit_member(container, name, want, mode)
            if found:
                return found
            scope = scope.rpartition(".")[0]
        return self.declared(path, name, want)

    def receiver_in(self, container: Symbol, mode: int) -> Values:
        """The receiver of the methods in a class, or in an extension of one."""
        if container.kind != "extension":
            return (self.generic_instance(container, mode),)
        return tuple(Value(v.symbol, mode, v.arguments, v.score) for v in self.held(container))

    def _namesake(self, receiver: Value, name: str, want: int) -> Values:
        """The member that suits a receiver, where the nearest one of its name does not."""
        symbol, above = receiver.symbol, receiver.mode == SUPER
        owners = [ancestor.symbol for ancestor in self.ancestors(symbol)]
        suited = [
            found
            for spelling in (name, ids.twin(name))
            for found in self.own_members(symbol, spelling, want, above)
            if found[0].symbol.kind in kinds.ROUTINES and suits(receiver, found[0])
        ]
        return min(suited, key=lambda f: owners.index((f[0].through or f[0]).symbol), default=())

    def _implicit_member(self, container: Symbol, name: str, want: int, mode: int) -> Values:
        if want == AS_TYPE and (
            own := self.declared(container.path, f"{container.key}.{name}", want)
        ):
            return own
        if want == AS_TYPE and self._names_own_base(container, name):
            return ()  # Looking among its ancestors would need this very name.
        receivers = (
            self.receiver_in(container, mode)
            if want != AS_TYPE or container.kind == "extension"
            else (Value(container),)
        )
        for receiver in receivers:
            if found := self.declared_member(receiver, name, want):
                return found
        return ()

    def _names_own_base(self, container: Symbol, name: str) -> bool:
        written = [(d.bases, d.type) for d in container.declarations]
        return _mentions(written, name)

    def _member(self, path: str, receiver: Value, name: str, want: int) -> Values:
        symbol = receiver.symbol
        kind = symbol.kind
        if kind in ("file", "package"):
            find = self.rules(symbol.path).module_member
            found = self.memo((symbol, name, want), find, self.public, symbol, name, want)
            return capped(found, receiver.score)
        if kind == "record":
            names = symbol.key.split("\0")
            return receiver.arguments[names.index(name)] if name in names else ()
        if kind == "typevar":
            bounds = capped(self.held(symbol), receiver.score)
            key = (bounds, "of a bound", path, name, want)  # A bound may lead back to itself.
            return self.memo(key, self.member, path, bounds, name, want)
        if kind == "external" and receiver.mode == STATIC:
            return capped(self.external(path, symbol.path, name), receiver.score)
        found = self.declared_member(receiver, name, want) if symbol.declarations else ()
        return found or self._undeclared(path, receiver, name, want)

    def _undeclared(self, path: str, receiver: Value, name: str, want: int) -> Values:
        """A member that no ancestor declares may be an extension, passed on, or an outside one."""
        if name.startswith("@"):
            return ()
        found = self.rules(path).extension(self.public, path, receiver, name, want)
        if found:
            return self.bound(found, receiver)
        if receiver.symbol.declarations and receiver.mode != STATIC:
            target = self.contents(self.declared_member(receiver, "@deref", AS_VALUE))
            if target:
                key = (target, "behind a pointer", path, name, want)
                return self.memo(key, self.member, path, target, name, want)
        universal = name in self.rules(path).universal_members
        if universal or any(
            ancestor.symbol.outside for ancestor in self.ancestors(receiver.symbol)
        ):
            return (Value(self.interned("external", "", name)[0].symbol, OPAQUE),)
        return ()

    def _inherited(self, symbol: Symbol, name: str, want: int, above: bool) -> Values:
        untyped: Values = ()
        for found in self.own_members(symbol, name, want, above):
            member = found[0].symbol
            if member.kind != "field" or any(d.type for d in member.declarations):
                # A subclass that only assigns to a field leaves the declaration to its parent.
                return found if not untyped or member.kind in kinds.VARIABLES else untyped
            untyped = untyped or found
        return untyped

    def _ancestors(self, symbol: Symbol) -> Values:
        written = [
            (relation, self.resolve(symbol.path, base))
            for declaration in symbol.declarations
            for relation, base in declaration.bases
        ]
        if not symbol.outside:
            written += self.rules(symbol.path).added_bases(self.public, symbol)
        written.sort(key=lambda base: _PRECEDENCE.get(base[0], 1))
        order: dict[Symbol, Value] = {}
        for _, bases in written:
            for base in bases or self.interned("unknown", "", ""):
                if base.symbol.kind == "typevar" or base.symbol is symbol:
                    continue
                for ancestor in capped(self.ancestors(base.symbol), base.score):
                    # A shared ancestor comes after all that derive from it, as in Python's C3.
                    order.pop(ancestor.symbol, None)
                    order[ancestor.symbol] = self.as_ancestor(base, ancestor)
        order.pop(symbol, None)
        ancestors = list(order.values())
        if len(written) > 1 and self.rules(symbol.path).shallowest_member_wins:
            depths = self._depths(symbol)
            ancestors.sort(key=lambda ancestor: depths.get(ancestor.symbol, len(depths)))
        return (Value(symbol, INSTANCE), *ancestors)

    def _depths(self, symbol: Symbol) -> dict[Symbol, int]:
        """The fewest steps from a type to each of its ancestors."""
        depths, queue = {symbol: 0}, [symbol]
        for heir in queue:
            for _, written in (base for d in heir.declarations for base in d.bases):
                for base in self.resolve(heir.path, written):
                    if base.symbol not in depths:
                        depths[base.symbol] = depths[heir] + 1
                        queue.append(base.symbol)
        return depths


def _mentions(expression: object, name: str) -> bool:
    if isinstance(expression, tuple | list):
        return any(_mentions(part, name) for part in expression)
    return expression == name
