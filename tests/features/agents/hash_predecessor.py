"""Print the hashes of the lines that Graphify's installers write. Nothing in a wheel is run.

pip download --no-deps graphifyy==VERSION    # for each release in docs/migrating.md
python tests/agents/hash_predecessor.py *.whl > graphify/agents/texts/predecessor.txt
"""

import ast
import re
import sys
import zipfile

from graphify.features.agents.platforms import PLATFORMS
from graphify.features.agents.predecessor import digest

TEMPLATE = re.compile(r"_\w+_(SECTION|RULES?|WORKFLOW|STEERING|REGISTRATION|PLUGIN_JS|HOOK)")
WRITERS = re.compile(r"_skill_registration|_antigravity_finalize|_antigravity_install")
SKILLS = [f"{f}/graphify/SKILL.md" for p in PLATFORMS.values() for f in p.skills or ()]


def strings(node):
    """Yield the texts below a node; one with a gap, once for each skill that may fill it."""
    if isinstance(node, ast.JoinedStr):
        for skill in SKILLS:
            yield "".join(p.value if isinstance(p, ast.Constant) else skill for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    else:
        for child in ast.iter_child_nodes(node):
            yield from strings(child)


def texts(wheel):
    for name in wheel.namelist():
        if re.fullmatch(r"graphify/(always_on/.+|command-\w+)\.md", name):
            yield wheel.read(name).decode()
        elif name in ("graphify/__main__.py", "graphify/install.py"):
            for node in ast.parse(wheel.read(name)).body:
                if isinstance(node, ast.Assign) and TEMPLATE.fullmatch(
                    ast.unparse(node.targets[0])
                ):
                    yield from (text for text in strings(node.value) if "graphify" in text)
                elif isinstance(node, ast.FunctionDef) and WRITERS.fullmatch(node.name):
                    starts = ("\n# graphify\n", "---\ntrigger")
                    yield from (text for text in strings(node) if text.startswith(starts))


if __name__ == "__main__":
    found = (text for path in sys.argv[1:] for text in texts(zipfile.ZipFile(path)))
    lines = {line.strip() for text in found for line in text.splitlines()} - {"", "---"}
    print(*sorted(map(digest, lines)), sep="\n")
