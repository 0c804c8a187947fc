"""Shell libraries that see each other through their hosts, and Lua's modules and globals."""

PATHS = ["run.sh", "lib/a.sh", "lib/b.sh", "x/lib/a.sh", "main.lua", "src/a.lua", "a/init.lua"]
SOURCED = ['"${0%/*}/b.sh"', "lib/a.sh", '"$ROOT/lib/b.sh"', '"$(dirname "$0")"/lib/*.sh']
NAMES = ["f", "g", "h"]


def parts(path, rng):
    pick = rng.choice
    if path.endswith(".lua"):
        return [
            f"local m = require '{pick(['a', 'main', 'src.a'])}'",
            pick(["local T = {}", "T = T or {}", "local T = m:extend()"]),
            f"function {pick(['T.', 'T:', ''])}{pick(NAMES)}() return {pick('mT')} end",
            f"m.{pick(NAMES)}().f(); T.{pick(NAMES)}(); {pick(NAMES)}()",
            pick(["", "return T", "return {f = m.g}"]),
        ]
    return [
        pick(["", f". {pick(SOURCED)}"]),
        pick(["", f". {pick(SOURCED)}"]),
        f"{pick(NAMES)}() {{ {pick(NAMES)}; }}",
        "f; g; h",
    ]
