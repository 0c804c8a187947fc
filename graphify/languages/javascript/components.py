"""The names that a component's template means, and the scripts that a page loads."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.javascript.state import EXPORTS
from graphify.languages.rules import Linker, folder_of, folders_above, join, within
from graphify.languages.values import AS_CALLEE, AS_VALUE, Values, capped
from graphify.model import expressions as ex
from graphify.model.graph import WEAK

#: The name by which a template may use a Vue component without importing it -> its files.
COMPONENTS = ":javascript:components"
SUFFIXES = (".vue", ".svelte", ".astro")

_PROVIDED = re.compile(
    r"define(?:Props|Emits|Expose|Model|Options|Slots)|withDefaults"
    r"|\$(?:attrs|el|emit|nextTick|parent|props|refs|root|route|router|slots|store)"
    r"|\$(?:state|derived|effect|bindable|inspect|host|\$props|\$restProps|\$slots)"
    r"|Astro|Fragment|Component|KeepAlive|Suspense|Teleport|Transition(?:Group)?|Router(?:Link|View)"
)
#: Where servers keep the files that they hand out as they are.
_PUBLIC = ("", "public", "static", "wwwroot")


def is_provided(path: str, name: str) -> bool:
    """Whether a component has this name from its framework."""
    return path.endswith(SUFFIXES) and _PROVIDED.fullmatch(name) is not None


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("-"))


def option(linker: Linker, path: str, name: str, want: int) -> Values:
    """A method or a computed property of the Vue component that a file exports as an object."""
    methods = linker.declared(path, f"default.methods.{name}", want)
    return methods or linker.declared(path, f"default.computed.{name}", want)


def in_template(linker: Linker, path: str, name: str, want: int) -> Values:
    """The component's own members hide the script's names."""
    if path.endswith(".vue"):
        if found := option(linker, path, name, want):
            return found
        for key in ("default.setup", "default.data"):
            returned = linker.result(path, linker.declared(path, key, AS_CALLEE))
            if returned and (found := linker.member(path, returned, name, want)):
                return found
    return linker.evaluate(path, ex.name(name), want)


def component(linker: Linker, path: str, tag: str) -> Values:
    """What an element names. A single-file component is its file."""
    name = pascal_case(tag)
    spellings = dict.fromkeys((tag, name[:1].lower() + name[1:], name))
    options = linker.contents(linker.declared(path, f"{EXPORTS}.default", AS_VALUE))
    registered = linker.contents(linker.member(path, options, "components", AS_VALUE))
    for spelling in spellings:
        found = linker.contents(linker.member(path, registered, spelling, AS_VALUE))
        found = found or linker.declared(path, spelling, AS_VALUE)
        if found:
            home, key = found[0].symbol.path, found[0].symbol.key
            whole = home.endswith(SUFFIXES) and key.removeprefix(f"{EXPORTS}.") == "default"
            return capped(linker.file(home), found[0].score) if whole else found
    if is_provided(path, name):
        return linker.external(path, "", name)
    if not path.endswith(".vue") or any(linker.declares(path, s) for s in spellings):
        return ()
    homes = linker.rows(COMPONENTS, name)  # Registered for the whole application, if at all.
    return capped(linker.file(homes[0]), WEAK) if len(homes) == 1 else ()


def global_names(path: str) -> Iterator[str]:
    """A component's file name, and as Nuxt has it, that after its folders below `components/`."""
    words = [pascal_case(word) for word in path.removesuffix(".vue").split("/")]
    if words[-1] == "Index" and len(words) > 1:
        words.pop()
    yield words[-1]
    if "Components" in words[:-1]:
        yield "".join(words[words.index("Components") + 1 :])


def loaded(linker: Linker, page: str, address: str) -> Values:
    """The file behind `<script src>`. Only a relative address says for certain where that is."""
    beside = join(folder_of(page), address)
    if beside and (found := linker.file(beside)):
        return found
    for folder in folders_above(page):
        for public in _PUBLIC:
            place = join(within(folder, public), address.lstrip("/"))
            if place and (found := linker.file(place)):
                return capped(found, WEAK)
    return ()
