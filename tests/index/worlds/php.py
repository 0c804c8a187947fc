"""Duplicate names, includes, path constants, PSR-4, traits, base classes and return types."""

import json

PATHS = [
    "composer.json",
    "index.php",
    "boot.php",
    "src/A.php",
    "src/B.php",
    "lib/A.php",
    "lib/boot.php",
]
CLASSES = ["A", "B", "C"]
METHODS = ["run", "Run", "next"]


def parts(path, rng):
    pick = rng.choice
    if path.endswith(".json"):
        manifest = {
            "autoload": {"psr-4": {pick(["App\\", ""]): pick(["src/", "lib/"])}},
            "require": {pick(["acme/log", "acme/mail"]): "*"},
        }
        return [json.dumps(manifest)]

    def kind():
        return pick(["", "", "\\", "\\App\\"]) + pick(CLASSES)

    def value():
        return pick([f"(new {kind()})", "make()", f"{kind()}::{pick(METHODS)}()"])

    def function(name):
        doc = pick(["", f"/** @return {kind()}[] */ "])
        return f"{doc}function {name}(){pick(['', ': ' + kind()])} {{ return {value()}; }}"

    def class_(name):
        members = [
            function(pick(METHODS)),
            f"use {kind()};",
            f"public {kind()} $part;",
            f"function go() {{ $this->part->run(); parent::{pick(METHODS)}(); }}",
        ]
        parent = pick(["", f" extends {kind()}"])
        return pick(["", f"class {name}{parent} {{ {' '.join(rng.sample(members, 2))} }}"])

    base = pick(["", "__DIR__ . '/' . ", "ROOT . "])
    return [
        "<?php " + pick(["", "namespace App;"]),
        pick(["", "use Acme\\Log\\A;", "use App\\B as C;"]),
        pick(["", "", "define('ROOT', __DIR__ . '/');"]),
        f"require {base}'{pick(PATHS[1:])}';",
        *map(class_, CLASSES),
        pick(["", function("make")]),
        pick(["", f"$shared = new {kind()};"]),
        f"function take({kind()} $x) {{ global $shared; $shared->run(); $x->run()->next(); }}",
        f"{value()}->{pick(METHODS)}(); $shared->part->next(); make()[0]->run();",
    ]
