"""When a module, an export, a member or a global that was not found is certainly not there."""

from __future__ import annotations

import re

from graphify.languages.checks import Program, Site
from graphify.languages.javascript import strictness
from graphify.languages.javascript.names import EMITTER_MEMBERS, ERROR_MEMBERS, GLOBAL_FUNCTIONS
from graphify.languages.javascript.rules import AUGMENTED, GLOBALS
from graphify.languages.javascript.state import EXPORTS, FROM, INDEXED, WHOLE
from graphify.languages.packages.names import REQUIRES
from graphify.languages.rules import folders_above, within
from graphify.languages.values import AS_TYPE, AS_VALUE, STATIC, Symbol, Value
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.graph import STRONG

#: What every object, and every class, has from the language.
OF_OBJECTS = frozenset(
    {"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString"}
    | {"toString", "valueOf", "prototype", "__proto__"}
)
_KNOWN_BASES = {"Error": ERROR_MEMBERS, "EventEmitter": EMITTER_MEMBERS, "events": EMITTER_MEMBERS}
_CODE = re.compile(r"(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)$")
_ASSET = re.compile(r"\.(?![cm]?[jt]sx?$|vue$|svelte$)\w{1,4}$|[?!]")
#: Modules that a build writes, or that each installation has for itself.
_GENERATED = re.compile(
    r"(?i)(?:^|[/._-])(?:gen|generated|codegen|dist|build|out|output|pkg|node_modules|local"
    r"|version|[$+]types|pb)(?:$|[/._-])|/\.\w"
)
_MAKES_MEMBERS = re.compile(
    r"(?:Object\.assign|definePropert(?:y|ies)|Proxy)\(\s*this\b|\bthis\[[^\]]*\] *=[^=]"
    r"|\.prototype\s*[,[)]"
)
#: Packages that put names of their own, or the project's, into every module.
_ADDS_GLOBALS = re.compile(
    r"nuxt|nitro|auto-import|wxt|wdio|webdriverio|detox|codecept|macro|/types$|-types$"
    r"|@types/(?:p5|google|gtag|wordpress|greasemonkey|tampermonkey|meteor)"
)


def is_undefined(program: Program, site: Site, name: str) -> bool:
    named = site.named
    if named is None or strictness.is_suppressed(program, site):
        return False
    if named[0] == ex.MODULE:
        return _is_no_module(program, site, name)
    if named[0] == FROM:
        return module_without(program, site, name) is not None
    return named[0] == ex.NAME and site.context == "call" and _is_no_global(program, site, name)


def module_without(program: Program, site: Site, name: str) -> Symbol | None:
    """The module that a site imports a name from, if it has no such export."""
    named = site.named
    if not named or site.relation not in ("imports", "re_exports"):
        return None
    modules = program.evaluate(site.path, ex.module(named[2]), AS_VALUE)
    if len(modules) != 1 or modules[0].score < STRONG or not program.declares(site.path, "#esm"):
        return None
    lacks = not strictness.is_suppressed(program, site) and (
        _lacks_export(program, modules[0].symbol, name, set())
    )
    return modules[0].symbol if lacks else None


def lacks_member(program: Program, site: Site, receiver: Value, name: str) -> bool:
    symbol = receiver.symbol
    if name in OF_OBJECTS or not _must_exist(program, site, name):
        return False
    if symbol.kind == "file":
        return _lacks_export(program, symbol, name, set())
    if symbol.kind == "enum":
        return receiver.mode == STATIC and not program.rows(AUGMENTED, symbol.name)
    if symbol.kind not in ("class", "interface") or _may_be_narrowed(program, site, name):
        return False
    heirs = program.subtypes(symbol)
    return _type_lacks(program, symbol, name) and not any(
        program.namesakes(heir, name, AS_VALUE) for heir in heirs
    )


def alternatives_without(program: Program, site: Site, receiver: Expr, name: str) -> list[Symbol]:
    """The parts of a union that lack a member which another part has."""
    types = [value.symbol for value in program.resolve(site.path, receiver)]
    if len(types) < 2 or not program.meant(site) or not strictness.is_enforced(program, site):
        return []
    return [each for each in types if each.id and _type_lacks(program, each, name)]


def may_have(outside: Symbol, name: str) -> bool:
    """Whether a type from outside the project may have a member."""
    known = _KNOWN_BASES.get(outside.name or outside.path.removeprefix("node/"))
    return known is None or name in known


def is_open(program: Program, type: Symbol) -> bool:
    """Whether a type may have members that neither it nor its ancestors declare."""
    for ancestor in program.ancestors(type):
        each = ancestor.symbol
        if each.outside or not each.declarations:
            continue
        if each.flagged(INDEXED) or program.rows(AUGMENTED, each.name):
            return True
        if not strictness.is_typed(program, each.path):
            if _MAKES_MEMBERS.search(program.text(each.path)):
                return True
        elif each.kind == "interface" and not program.declares(each.path, "#module"):
            return True  # Any other script may add to it.
    return False


def _must_exist(program: Program, site: Site, name: str) -> bool:
    """In JavaScript only a call fails, and only if nothing tests for the method or supplies it."""
    if strictness.is_typed(program, site.path):
        return strictness.is_enforced(program, site)
    otherwise_used = re.compile(rf"""["'.]{re.escape(name)}\b(?!\()""")
    return site.is_call and not otherwise_used.search(program.text(site.path))


def _may_be_narrowed(program: Program, site: Site, name: str) -> bool:
    """Whether a test or an assertion may have told the compiler more of the receiver."""
    code = program.text(site.source)
    words = strictness.receivers(strictness.rows_of(program, site), name)
    tests = (
        rf"\bin (?:\w+\.)*{word}\b|\b{word} instanceof|\b{word}\.(?:is|has|assert)\w*\("
        rf"|\b(?:is|has|assert)\w*\((?:\w+\.)*{word}[,)]"
        for word in map(re.escape, words)
    )
    return any(re.search(test, code) for test in tests)


def _type_lacks(program: Program, type: Symbol, name: str) -> bool:
    for ancestor in program.ancestors(type):
        each = ancestor.symbol
        if each.outside or not each.declarations:
            has = may_have(each, name)
        else:
            is_plain = each.kind in ("class", "interface") and ancestor.score >= STRONG
            has = not is_plain or program.declares(each.path, f"{each.key}.{name}")
        if has:
            return False
    return not is_open(program, type)


def _lacks_export(program: Program, module: Symbol, name: str, seen: set[str]) -> bool:
    path = module.path
    if module.kind != "file" or not _CODE.search(path) or not program.is_whole(path):
        return False
    if path in seen:
        return True
    seen.add(path)
    declares = (f"{EXPORTS}.{name}", f"{EXPORTS}.{WHOLE}")
    if not program.declares(path, "#esm") or any(program.declares(path, key) for key in declares):
        return False
    is_type = name != "default" and program.member(path, (Value(module),), name, AS_TYPE)
    if is_type or program.rows(AUGMENTED, name):
        return False
    for specifier in program.notes(path, "star") if name != "default" else ():
        others = program.evaluate(path, ex.module(specifier), AS_VALUE)
        if len(others) != 1 or not _lacks_export(program, others[0].symbol, name, seen):
            return False
    return True


def _is_no_module(program: Program, site: Site, specifier: str) -> bool:
    """A relative path, or an alias for one. Only `require` and `import()` can be caught."""
    is_ours = specifier.startswith(("./", "../", "@/", "~/"))
    if not is_ours or _ASSET.search(specifier) or _GENERATED.search(specifier):
        return False
    if specifier.startswith("../" * (site.path.count("/") + 1)):
        return False  # It is outside the tree.
    is_static = not any("(" in row for row in strictness.rows_of(program, site))
    return is_static or "catch" not in program.text(site.source)


def _is_no_global(program: Program, site: Site, name: str) -> bool:
    path = site.path
    if not path.endswith(("ts", "tsx")) or not program.declares(path, "#module"):
        return False
    if (
        not name[0].islower()
        or name in GLOBAL_FUNCTIONS
        or not strictness.is_enforced(program, site)
    ):
        return False
    if program.declares(path, name) or program.rows(GLOBALS, name):
        return False
    if re.search(rf"(?<![\w.]){re.escape(name)}\b(?![(<])|/// <reference", program.text(path)):
        return False
    manifests = (within(folder, "package.json") for folder in folders_above(path))
    packages = (package for each in manifests for package in program.notes(each, REQUIRES))
    return not any(map(_ADDS_GLOBALS.search, packages))
