"""Barrels, both module systems, tsconfig paths, workspaces, base classes and return types."""

import json

PATHS = [
    "main.ts",
    "a.ts",
    "a.js",
    "a/index.ts",
    "lib/src/index.ts",
    "lib/src/a.tsx",
    "lib/package.json",
    "package.json",
    "tsconfig.json",
    "tsconfig.base.json",
    "shared.json",
    "vite.config.js",
]
MODULES = ["./a", "./a.js", "./main", ".", "../a", "../../a", "lib", "lib/a", "@/a", "#a", "fs"]
CLASSES = ["A", "B", "C"]
FUNCTIONS = ["make", "build"]
METHODS = ["run", "next"]


def manifest(path, pick):
    if path.endswith("package.json"):
        return {
            "name": pick(["lib", "lib", "other"]),
            "workspaces": pick([["lib"], ["*"], []]),
            "main": pick(["dist/index.js", "dist/a.js", "main.js"]),
            "exports": pick([None, {"./*": "./dist/*.js"}, "./src/a.tsx"]),
            "imports": {"#a": pick(["./a.js", "./src/a.js", "lib"])},
            "dependencies": pick([{}, {"lib": "npm:other@1"}, {"lib": "file:./lib"}]),
        }
    paths = {"paths": {"@/*": [pick(["./*", "lib/src/*"])]}}
    options = pick([{}, paths, {"baseUrl": pick([".", "lib"])}, {"rootDirs": [".", "lib/src"]}])
    parent = pick([None, "./tsconfig.base.json", "./shared.json"])
    return pick([{}, *[{"extends": parent, "compilerOptions": options}] * 4])


def parts(path, rng):
    pick = rng.choice
    if path.endswith(".json"):
        return [json.dumps(manifest(path, pick))]
    if path == "vite.config.js":
        return [f"const alias = {{'{pick(['@', 'lib'])}': '{pick(['./lib/src', '.'])}'}};"]
    typed = not path.endswith(".js")

    def kind():
        return pick(["", "", "", "m."]) + pick(CLASSES)

    def value():
        return pick([f"new {kind()}", pick(FUNCTIONS), "m." + pick(FUNCTIONS)]) + "()"

    def annotation():
        return pick(["", f": {kind()}", f": {kind()} | null"]) if typed else ""

    def signature(name):
        return f"{name}(){annotation()} {{ return {value()}; }}"

    def class_(name):
        members = [
            signature(pick(METHODS)),
            f"constructor() {{ super(); this.part = {value()}; }}",
            f"part{annotation()};",
            f"go() {{ this.part.run(); super.{pick(METHODS)}(); }}",
        ]
        base = pick(["", f" extends {kind()}"])
        return f"class {name}{base} {{ {' '.join(rng.sample(members, 2))} }}"

    def binding(name, definition):
        source, twin = pick(MODULES), pick(CLASSES if name in CLASSES else FUNCTIONS)
        return pick(
            [
                definition,
                f"export {definition}",
                f"export {definition}",
                f"import {{ {name} }} from '{source}';",
                f"export {{ {twin} as {name} }} from '{source}';",
                f"const {{ {name} }} = require('{source}'); exports.{name} = {name};",
            ]
        )

    return [
        pick([f"import * as m from '{pick(MODULES)}';", f"const m = require('{pick(MODULES)}');"]),
        pick(["", f"export * from '{pick(MODULES)}';"]),
        *(binding(name, class_(name)) for name in CLASSES),
        *(binding(name, f"function {signature(name)}") for name in FUNCTIONS),
        pick(["", "", f"module.exports = {pick(CLASSES)};"]),
        f"function use(x{annotation()}) {{ x.run().next(); const y = {value()}; y.part.next(); }}",
        f"{value()}.{pick(METHODS)}();",
    ]
