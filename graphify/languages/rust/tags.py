"""The expressions that only Rust has, and the keys that its syntax and its rules agree on."""

#: (tag, name, prefix): `prefix::name`.
PATH = "path"
#: (tag, word, module key): `crate`, `self` or `super`.
ANCHOR = "anchor"
#: (tag, name, module key): the start of a path that can only be a module or a crate.
ROOT = "root"
#: (tag, name, module key): the file of a `mod name;`.
CHILD = "child"
#: (tag, name, the name as a path).
MACRO = "macro"
#: (tag, field, variant, value, the pattern's type): what a pattern or `.0` takes out of a value.
PART = "part"
#: (tag, name, value): a local or a field that is called, even if a method has its name.
HELD = "held"
#: (tag, name, type, target): the target, provided that the type of an `impl` is the project's.
ATTACHED = "attached"

#: Rows of an interface: these, followed by a declaration's key.
MODS = "#mod"
PUBLIC = "#pub"
#: Followed by the name of a type or trait that the file imports somewhere.
USED = "#used"
#: The type name of an `impl` that is for every type within some bounds.
BLANKET = "*"

#: Visibilities: within a module, and within a crate.
PRIVATE, CRATE = "private", "crate"
#: The flag of a function that takes `self`.
RECEIVER = "receiver"
#: The flag of a trait or an `impl` to which a macro may add items.
HAS_MACROS = "macros"


def key_of(*parts: str) -> str:
    return ".".join(filter(None, parts))
