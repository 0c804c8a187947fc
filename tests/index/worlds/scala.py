"""Scala's packages, package objects and imports, beside classes written in Groovy."""

PATHS = [*(f"main/{name}.scala" for name in "ABCD"), "main/G.groovy", "main/H.groovy"]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick("ABC")

    if path.endswith(".groovy"):
        return [
            f"package {pick(['p', 'p.q'])}",
            f"class {kind()} extends {kind()} {{ def go() {{ new {kind()}().go().part }} }}",
        ]
    return [
        pick(["package p", "package p\npackage q", "package p.q"]),
        f"import {pick(['p', 'q', 'p.q', kind()])}.{pick([kind(), '_'])}",
        f"{pick(['class', 'object', 'trait'])} {kind()} extends {kind()} {{",
        f"def {pick(['go()', 'apply()', 'part'])} = {kind()}().part.go(); def use = make.go() }}",
        pick(["", f"package object q extends {kind()} {{ def make = new {kind()} }}"]),
    ]
