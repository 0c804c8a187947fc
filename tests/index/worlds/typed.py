"""Swift's modules and extensions, Dart's packages and parts, Solidity's imports, Apex's classes."""

PATHS = [
    *(f"Sources/{name}.swift" for name in ("P/a", "P/b", "Q/a", "Q/b")),
    *(f"app/lib/{name}.dart" for name in "abc"),
    "app/pubspec.yaml",
    *(f"src/{name}.sol" for name in "ab"),
    "remappings.txt",
    *(f"classes/{name}.cls" for name in "ab"),
]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick("ABC")

    def label():
        return pick(["x", "y"])

    def uri():
        return pick(["", "package:p/"]) + pick("abc") + ".dart"

    return {
        "swift": [
            pick(["", "import P", "import Q", "@_exported import P"]),
            f"{pick(['class', 'protocol'])} {kind()}: {kind()} {{ func go(x: Int) -> {kind()} }}",
            f"{pick(['', 'private '])}extension {kind()}: {kind()} {{",
            f"func go({label()}: Int) -> {kind()} {{ make({label()}: 1) }} }}",
            f"func make({label()}: Int) -> {kind()} {{ {kind()}().go({label()}: 1).go(x: 1) }}",
        ],
        "dart": [
            f"{pick(['import', 'export', 'part', 'part of'])} '{uri()}';",
            f"import '{uri()}' {pick(['', 'hide A', 'show make'])};",
            f"class {kind()} extends {kind()} {{ {kind()} go() => make().more(); }}",
            pick(
                [
                    f"{kind()} make() => {kind()}().go();",
                    f"extension E on A {{ {kind()} more() {{}} }}",
                ]
            ),
        ],
        "yaml": [f"name: {pick('pq')}"],
        "sol": [
            f'import "{pick(["./", "@k/"])}{pick("ab")}.sol";',
            f"library L {{ function half({kind()} a) internal returns ({kind()}) {{}} }}",
            f"contract {kind()} is {kind()} {{ using L for {kind()};",
            f"function go({kind()} a) public {{ a.half().go(a); super.go(a); }} }}",
        ],
        "txt": [f"@k/={pick(['src', 'lib'])}/"],
        "cls": [
            f"class {kind()} extends {kind().lower()} {{",
            f"{kind()} {pick(['go', 'Go', 'run'])}() {{ new {kind()}().GO().run(); }} }}",
        ],
    }[path.rpartition(".")[2]]
