"""Top-level functions, extensions, companions and aliases, beside classes written in Java."""

PATHS = [*(f"{root}/{name}.kt" for root in ("main", "test") for name in "ABC"), "main/J.java"]
PACKAGES = ["p", "q"]
CLASSES = ["A", "B", "C"]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick(CLASSES)

    if path.endswith(".java"):
        return [
            f"package {pick(PACKAGES)};",
            f"class {kind()} extends {kind()} {{ {kind()} getPart() {{ AKt.make().go(); }} }}",
        ]
    members = [
        f"fun go(): {kind()} = make()",
        f"val part = {kind()}()",
        f"companion object {{\nfun make() = {kind()}()\n}}",
    ]
    return [
        f"package {pick(PACKAGES)}",
        pick(["", f"import {pick(PACKAGES)}.{pick([*CLASSES, 'make', 'go', '*'])}"]),
        pick(
            [f"typealias {kind()} = {kind()}", f"class {kind()} : {kind()} {{\n{pick(members)}\n}}"]
        ),
        pick(["", f"{pick(['', 'private '])}fun make({pick(['', 'n: Int'])}) = {kind()}()"]),
        pick(["", f"fun {kind()}.go() = {pick(['part', 'make()', 'this'])}"]),
        f"fun use(x: {kind()}) {{\nx.part.go().go()\nmake().apply {{ go() }}\n{kind()}.make()\n}}",
    ]
