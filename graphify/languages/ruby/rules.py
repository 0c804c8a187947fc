"""How Ruby finds methods."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from graphify.languages.ruby import ancestry, applications, constants, features, keys
from graphify.languages.ruby.ancestry import DECLARED, DERIVED, HOSTS, Ancestor, Chain
from graphify.languages.ruby.names import CORE, MODULE_METHODS, OBJECT_METHODS
from graphify.languages.rules import Linker, Rules, folder_of, noted
from graphify.languages.shebang import lacks_extension
from graphify.languages.values import (
    AS_CALLEE,
    AS_VALUE,
    INSTANCE,
    OPAQUE,
    OWN_CLASS,
    SELF,
    STATIC,
    Symbol,
    Value,
    Values,
    alternatives,
    capped,
)
from graphify.model.facts import Declaration, Interface, Key
from graphify.model.graph import AMBIGUOUS, FAIR, STRONG, STRUCTURAL

_BASES = f"#{keys.bases('')}"


class Ruby(Rules):
    standard = "ruby/"
    members_in_scope = False
    constructors = ("initialize",)

    def publish(self, path: str, interface: Interface) -> Iterable[tuple[Key, Any]]:
        if path.endswith(".gemspec"):
            yield (applications.GEMS, folder_of(path)), ""
        _, lib, feature = f"/{path}".partition("/lib/")
        if lib and not lacks_extension(path):
            yield (features.FEATURES, feature.removesuffix(".rb")), path
        for key, declarations in interface.items():
            if key.startswith(_BASES):
                owner = key.removeprefix(_BASES)
                yield (DERIVED, owner), path
                for keyword, base in noted(interface, keys.bases(owner)):
                    if base and keyword in ("include", "prepend"):
                        yield (HOSTS, base[1]), (owner, path)
            elif "#" not in key and _is_shared(key, declarations[0]):
                yield (DECLARED, key), path
                # `class A::B` implies `A`, which an autoloader makes from a folder's name.
                is_namespace = declarations[0].kind in ("class", "module")
                while is_namespace and (key := key.rpartition(".")[0]):
                    yield (DECLARED, key), ""

    def module(self, linker: Linker, path: str, specifier: str) -> Values:
        return features.find(linker, path, specifier)

    def evaluate(self, linker: Linker, path: str, expression: tuple[Any, ...], want: int) -> Values:
        tag, name, *rest = expression
        if tag == keys.CONSTANT:
            return constants.find(linker, path, *rest)
        if tag == keys.STATE and rest == [None]:
            return linker.declared(path, f"{keys.MAIN}.{name}", AS_VALUE)
        selves = [value for self_ in rest for value in linker.resolve(path, self_)]
        if tag == keys.BARE:
            if rest and not selves:  # Nothing is known of this `self`.
                return _outside(linker, path) if name in OBJECT_METHODS else ()
            return _bare(linker, path, name, selves)
        if not selves:
            return ()
        ancestors = _ancestors(linker, selves[0])
        if tag == keys.STATE:
            return ancestry.find(linker, path, ancestors, name)
        own = (selves[0].symbol.key, selves[0].mode == OWN_CLASS)
        place = next((i for i, ancestor in enumerate(ancestors) if ancestor[:2] == own), 0)
        found = ancestry.find(linker, path, ancestors[place + 1 :], keys.method(name))
        return capped(found, STRUCTURAL) or _provided(linker, path, selves[0], name)

    def added_member(self, linker: Linker, owner: Symbol, name: str, want: int) -> Values:
        if name not in self.constructors:
            return ()
        return _method(linker, owner.path, Value(owner, INSTANCE), name)

    def extension(self, linker: Linker, path: str, receiver: Value, name: str, want: int) -> Values:
        """Every method is found here, as only this hook is told what the receiver is."""
        found = _method(linker, path, receiver, name)
        if not found and name[:1].isupper() and not receiver.symbol.outside:  # `self.class::NAME`
            key = constants.inside(linker, path, receiver.symbol.key, name)
            return constants.declaration(linker, path, key) if key else ()
        return found or _provided(linker, path, receiver, name)


def _is_shared(key: str, declaration: Declaration) -> bool:
    """A `def` in a top-level block, such as a group of specs, is its own file's alone."""
    return not (key.startswith(keys.MAIN) and "in block" in declaration.flags)


def _ancestors(linker: Linker, receiver: Value) -> Chain:
    symbol, singleton = receiver.symbol, receiver.mode in (STATIC, OWN_CLASS)
    if symbol.outside:
        key = "Array" if symbol.key == "list" else symbol.key
        return ancestry.chain(linker, Ancestor(key, singleton)) if key in CORE else ()
    if symbol.kind not in ("class", "module"):
        return ()
    return ancestry.chain(linker, Ancestor(symbol.key, singleton, symbol.path))


def _method(linker: Linker, path: str, receiver: Value, name: str) -> Values:
    return ancestry.find(linker, path, _ancestors(linker, receiver), keys.method(name))


def _provided(linker: Linker, path: str, receiver: Value, name: str) -> Values:
    """A method that Ruby itself gives, or that an outside ancestor may."""
    on_class = receiver.mode in (STATIC, OWN_CLASS)
    if on_class and name == "new" and receiver.symbol.kind == "class":
        return (receiver,)  # To call a class is to make an instance.
    universal = name in OBJECT_METHODS or (on_class and name in MODULE_METHODS)
    if universal or not all(ancestor.key for ancestor in _ancestors(linker, receiver)):
        return _outside(linker, path)
    return ()


def _outside(linker: Linker, path: str) -> Values:
    return (Value(linker.external(path, "")[0].symbol, OPAQUE),)


def _bare(linker: Linker, path: str, name: str, selves: list[Value]) -> Values:
    for position, receiver in enumerate(selves):
        if found := _method(linker, path, receiver, name):
            score = FAIR if position else STRUCTURAL
            return tuple(value._replace(receiver=receiver) for value in capped(found, score))
    provided = next(filter(None, (_provided(linker, path, r, name) for r in selves)), ())
    if provided and not provided[0].symbol.outside:
        return provided
    if found := _top_level(linker, path, name):
        return capped(found, FAIR) if provided else found
    mixin = selves[-1] if selves and selves[-1].mode == SELF else None
    if mixin and mixin.symbol.kind == "module" and name not in OBJECT_METHODS:
        return ancestry.in_hosts(linker, path, mixin.symbol.key, keys.method(name)) or provided
    is_outside = name in OBJECT_METHODS or path.endswith(".erb")  # A view has Rails' helpers.
    return provided or (_outside(linker, path) if is_outside else ())


def _top_level(linker: Linker, path: str, name: str) -> Values:
    """A top-level method of this file or of one that it loads. Other scripts' are not in sight."""
    member = keys.method(name)
    key = f"{keys.MAIN}.{member}"
    if found := linker.declared(path, key, AS_CALLEE):
        return found
    if declaring := linker.rows(DECLARED, key):
        loaded = features.loaded(linker, path)
        files = features.nearest(linker, path, [file for file in declaring if file in loaded])
        options = [linker.declared(file, key, AS_CALLEE) for file in files]
        if options:
            return alternatives(options, AMBIGUOUS)
    included = ancestry.chain(linker, Ancestor(keys.MAIN, False, path))[1:]
    reopened = [Ancestor("Object"), Ancestor("Kernel")]
    return capped(ancestry.find(linker, path, [*included, *reopened], member), STRONG)


RULES = Ruby()
