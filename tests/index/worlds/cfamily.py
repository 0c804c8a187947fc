"""Includes, linkage, namespaces, out-of-line methods, base classes and return types."""

PATHS = ["main.cc", "a.cc", "b.c", "a.h", "b.h", "lib/a.h", "lib/c.h", "lib/c.cc", "include/c.h"]
HEADERS = ['"a.h"', '"b.h"', '"c.h"', '"lib/a.h"', '"../a.h"', "<c.h>", "<zlib.h>"]
CLASSES = ["A", "B", "C"]
FUNCTIONS = ["make", "build"]
METHODS = ["run", "next"]


def parts(path, rng):
    pick = rng.choice

    def kind():
        return pick(["", "", "", "n::"]) + pick(CLASSES)

    def placed(text):
        return pick([text, text, text, f"namespace n {{ {text} }}", f"namespace {{ {text} }}"])

    def body():
        return pick([";", f" {{ return {pick(FUNCTIONS)}(); }}"])

    def function(name):
        return f"{pick(['', '', 'static '])}{pick(CLASSES)}* {name}(){body()}"

    def class_(name):
        members = " ".join(f"{kind()}* {method}(){body()}" for method in METHODS[pick([0, 1]) :])
        whole = f"struct {name}{pick(['', ' : ' + kind()])} {{ {members} }};"
        return pick([whole, whole, f"struct {name};", f"using {name} = {kind()};", ""])

    includes = [f"#include {pick(HEADERS)}" for _ in range(3)]
    if path.endswith(".c"):
        return [*includes, *map(function, FUNCTIONS), "void use(void) { make(); build(); }"]
    return [
        *includes,
        pick(["", "using namespace n;", "using n::make;", "#define build() make()"]),
        *(placed(class_(name)) for name in CLASSES),
        *(placed(function(name)) for name in FUNCTIONS),
        placed(f"{kind()}* {kind()}::{pick(METHODS)}() {{ return {pick(METHODS)}(); }}"),
        f"void use({kind()}& x) {{ x.run()->next(); {pick(FUNCTIONS)}()->run(); }}",
    ]
