"""Packages, re-exports, star imports, import cycles, base classes, fields and return types."""

PATHS = [
    "main.py",
    "a.py",
    "pkg/__init__.py",
    "pkg/a.py",
    "pkg/b.py",
    "pkg/b.pyi",
    "pkg/b/__init__.py",
    "src/lib/__init__.py",
    "src/lib/a.py",
]
MODULES = ["a", "main", "pkg", "pkg.a", "pkg.b", "lib", "lib.a", ".", ".a", ".b", "..a", "os"]
CLASSES = ["A", "B", "C"]
FUNCTIONS = ["make", "build"]
METHODS = ["run", "next"]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick(["", "", "", "m."]) + pick(CLASSES)

    def value():
        return pick([kind(), pick(FUNCTIONS), "m." + pick(FUNCTIONS)]) + "()"

    def function(name, parameters="", indent=""):
        returns = pick(["", f" -> {kind()}", f" -> '{kind()} | None'"])
        return f"{indent}def {name}({parameters}){returns}:\n{indent}    return {value()}"

    def class_(name):
        bases = ", ".join(kind() for _ in range(pick([0, 1, 1, 2])))
        members = [
            function(pick(METHODS), "self", "    "),
            f"    def __init__(self):\n        self.part = {value()}",
            f"    part: {kind()}",
            f"    def go(self):\n        self.part.run()\n        super().{pick(METHODS)}()",
        ]
        return "\n".join([f"class {name}({bases}):", *rng.sample(members, 2)])

    def binding(name, define):
        source, twin = pick(MODULES), pick(CLASSES if name in CLASSES else FUNCTIONS)
        imports = [f"from {source} import {name}", f"from {source} import {twin} as {name}"]
        return pick([define(name), define(name), *imports, f"{name} = m.{twin}", ""])

    return [
        pick([f"import {pick(MODULES[:7])} as m", f"from {pick(MODULES)} import a as m"]),
        pick(["", f"from {pick(MODULES)} import *"]),
        pick(["", "", f"__all__ = {rng.sample(CLASSES + FUNCTIONS, 3)}"]),
        *(binding(name, class_) for name in CLASSES),
        *(binding(name, function) for name in FUNCTIONS),
        pick([f"shared = {value()}", f"from {pick(MODULES)} import shared"]),
        f"def use(x: {kind()}):\n    x.run().next()\n    y = {value()}\n    y.part.next()",
        f"{value()}.{pick(METHODS)}()\nshared.{pick(METHODS)}()",
    ]
