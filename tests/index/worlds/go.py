"""Modules, workspaces, package names, build constraints, embedding and methods in other files."""

PATHS = [
    "go.mod",
    "go.work",
    "lib/go.mod",
    "main.go",
    "a/a.go",
    "a/b.go",
    "a/b_linux.go",
    "a/a_test.go",
    "lib/lib.go",
    "lib/a/a.go",
]
MODULES = ["x.io/m", "x.io/lib", "x.io/m/lib"]
IMPORTS = ["x.io/m/a", "x.io/m/a", "x.io/lib", "x.io/lib/a", "x.io/m/lib", "os"]
TYPES = ["A", "B", "C"]
FUNCTIONS = ["Make", "Build"]
METHODS = ["Run", "Next"]


def parts(path, rng):
    pick = rng.choice
    replace = pick(["", f"replace {pick(MODULES)} => {pick(['./lib', '../', './a'])}"])
    if path == "go.work":
        return [pick(["", "use ."]), pick(["", "use ./lib"]), replace]
    if path.endswith("go.mod"):
        return [f"module {pick(MODULES)}", replace]

    def qualified(names):
        return pick(["", "", "a.", "m."]) + pick(names)

    def kind():
        return qualified(TYPES)

    def definition():
        shapes = [f"struct {{ {kind()}; {kind()} }}", f"struct {{ part *{kind()} }}", kind()]
        return pick([*shapes, f"= {kind()}", f"[]{kind()}", f"interface {{ Run() {kind()} }}"])

    return [
        pick(["", "", "", "//go:build linux\n", "//go:build ignore\n"]),
        f"package {pick(['a', 'a', 'a', 'a_test', 'lib'])}",
        *(f'import {name} "{pick(IMPORTS)}"' for name in ("", pick(["m", "."]))),
        *(pick(["", f"type {name} {definition()}"]) for name in TYPES),
        *(pick(["", f"func {name}() ({kind()}, error) {{}}"]) for name in FUNCTIONS),
        *(f"func (r *{pick(TYPES)}) {name}() {kind()} {{ r.part.Run() }}" for name in METHODS),
        pick(["", f"var Shared, _ = {qualified(FUNCTIONS)}()"]),
        f"func use(x {kind()}) {{ x.Run().Next(); x[0].Run(); {qualified(['Shared'])}.Next() }}",
        f"func init() {{ y, _ := {qualified(FUNCTIONS)}(); y.{pick(METHODS)}().part.Next() }}",
    ]
