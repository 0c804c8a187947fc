"""Namespaces, usings, partial classes, bases, extension methods and project references."""

PATHS = [
    "Main.cs",
    "a/A.csproj",
    "a/One.cs",
    "a/Two.cs",
    "b/B.csproj",
    "b/One.cs",
    "b/Two.cs",
    "Directory.Build.props",
]
NAMESPACES = ["N", "N.M", "O"]
CLASSES = ["A", "B", "C"]
METHODS = ["Run", "Next"]


def parts(path, rng):
    pick = rng.choice
    if not path.endswith(".cs"):
        return [
            "<Project>",
            pick(["", f'<ProjectReference Include="../{pick(["a/A", "b/B"])}.csproj"/>']),
            pick(["", f'<Using Include="{pick(NAMESPACES)}"/>']),
            "</Project>",
        ]

    def kind():
        return pick(["", "", "", pick(NAMESPACES) + "."]) + pick(CLASSES)

    def class_(name):
        header = f"{pick(['', 'partial '])}class {name}{pick(['', ' : ' + kind()])}"
        members = [
            f"public {kind()} {pick(METHODS)}() => new();",
            f"public {kind()} Part {{ get; }}",
            f"public class {pick(CLASSES)} {{}}",
            f"void Go() {{ Part.Run(); base.Next(); {pick(METHODS)}(); }}",
        ]
        return pick(["", f"{header} {{ {' '.join(rng.sample(members, 2))} }}"])

    return [
        pick(["", f"global using {pick(NAMESPACES)};"]),
        pick([f"using {pick(NAMESPACES)};", f"using static {kind()};", f"using A = {kind()};"]),
        pick(["", f"namespace {pick(NAMESPACES)};"]),
        *map(class_, CLASSES),
        pick(["", f"static class X {{ static {kind()} Next(this {kind()} x) => null; }}"]),
        f"class Use {{ void Go({kind()} x) {{ x.Run().Next(); new {kind()}().Part.Next(); }} }}",
    ]
