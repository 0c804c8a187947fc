"""Requires, nested and reopened classes, mixins, aliases of constants and implicit results."""

PATHS = ["main.rb", "lib/a.rb", "lib/b.rb", "lib/m/a.rb", "app/c.rb", "gem/lib/b.rb", "test/a.rb"]
FEATURES = ["a", "b", "m/a", "json", "../main", "lib/a"]
CLASSES = ["A", "B", "M::A", "::C"]
MODULES = ["M", "N"]
METHODS = ["run", "step", "initialize"]


def parts(path, rng):
    pick = rng.choice

    def value():
        return pick([f"{pick(CLASSES)}.new", f"{pick(CLASSES)}.step", "make", "@part", "super"])

    def body():
        members = [
            f"def {pick(METHODS)}\n@part = {value()}\nend",
            f"def self.{pick(METHODS)}\n{value()}\nend",
            f"def go\n@part.run\nstep.run\n{value()}\nend",
            f"{pick(['include', 'extend', 'prepend'])} {pick(MODULES)}",
            f"B = {pick(CLASSES)}",
            "attr_reader :part",
            "alias step run",
        ]
        return "\n".join(rng.sample(members, 3))

    def class_():
        return f"class {pick(CLASSES)}{pick(['', ' < ' + pick(CLASSES)])}\n{body()}\nend"

    return [
        f"{pick(['require', 'require_relative'])} '{pick(FEATURES)}'",
        pick(["", "", f"include {pick(MODULES)}"]),
        pick(["", class_()]),
        pick(["", f"module {pick(MODULES)}\n{body()}\nend", f"module M\n{class_()}\nend"]),
        pick(["", f"def make\n{value()}\nend"]),
        f"x = {value()}\nx.run.step\nx.part.run\nmake.go",
    ]
