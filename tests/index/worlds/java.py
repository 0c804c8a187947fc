"""Packages, imports, namesakes in several source sets, base classes, fields and return types."""

PATHS = [f"{root}/{name}.java" for root in ("a/main", "a/test", "b/main") for name in "ABC"]
PACKAGES = ["p", "q", "p.q"]
CLASSES = ["A", "B", "C"]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick(["", "", "", pick(PACKAGES) + "."]) + pick(CLASSES) + pick(["", "", "", ".In"])

    def full():
        return f"{pick(PACKAGES)}.{pick(CLASSES)}"

    return [
        f"package {pick(PACKAGES)};",
        pick(["", f"import {full()};", f"import {pick(PACKAGES)}.*;"]),
        pick(["", f"import static {full()}.make;", f"import static {full()}.*;"]),
        f"class {pick(CLASSES)} {pick(['', 'extends ' + kind()])} {{",
        pick(["", f"{kind()} part;"]),
        pick(["", f"static {kind()} make() {{ return null; }}"]),
        pick(["", f"{kind()} run({pick(['', 'int n', kind() + ' x'])}) {{ return null; }}"]),
        pick(["", f"static class In extends {kind()} {{}}"]),
        f"void use({kind()} x) {{ x.run(x).run(); part.run(1); make().run(); new {kind()}(); }}",
        "}",
    ]
