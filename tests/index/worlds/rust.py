"""Module trees, re-exports, globs, impls in any file, traits, macros and Cargo's dependencies."""

PATHS = [
    "Cargo.toml",
    "src/lib.rs",
    "src/main.rs",
    "src/a.rs",
    "src/a/b.rs",
    "src/b/mod.rs",
    "dep/Cargo.toml",
    "dep/src/lib.rs",
    "dep/src/a.rs",
]
MODULES = ["crate", "super", "a", "b", "crate::a", "crate::b", "a::b", "dep", "dep::a", "app"]
TYPES = ["A", "B"]
METHODS = ["run", "next"]


def parts(path, rng):
    pick = rng.choice
    if path.endswith(".toml"):
        source = pick(['"1"', '{ path = "dep" }', '{ path = "dep" }', "{ workspace = true }"])
        return [
            f'[package]\nname = "{pick(["app", "dep"])}"',
            pick(["", "", '[lib]\npath = "src/a.rs"']),
            f"[dependencies]\ndep = {source}",
            pick(["", '[workspace.dependencies]\ndep = { path = "dep" }']),
        ]

    def kind():
        return pick(["", "", pick(MODULES) + "::"]) + pick(TYPES)

    def method():
        return f"fn {pick(METHODS)}(&self) -> {pick([kind(), 'Self'])} {{ self.part.run() }}"

    def item(name, definition):
        return pick(["pub ", "pub ", ""]) + pick([definition, f"use {pick(MODULES)}::{name};"])

    return [
        pick(["", "pub mod a;", "pub mod a;", '#[path = "b/mod.rs"] mod a;']),
        pick(["", "pub mod b;"]),
        pick(["", f"pub use {pick(MODULES)}::*;", f"use {pick(MODULES)}::*;"]),
        *(item(name, f"struct {name} {{ part: {kind()} }}") for name in TYPES),
        item("T", f"trait T {{ {method()} }}"),
        item("make", f"fn make() -> Option<{kind()}> {{ None }}"),
        f"impl {kind()} {{ {method()} }}",
        pick(["", f"impl T for {kind()} {{}}", "impl<X> T for X {}"]),
        pick(["", "macro_rules! m { () => {} }"]),
        f"fn go(x: {kind()}) {{ x.run().next(); m!(make()?.{pick(METHODS)}()); }}",
    ]
