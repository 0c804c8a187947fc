"""A small project in several languages, and what a graph of it should be."""

import contextlib
import io
import shutil
import tempfile
from pathlib import Path

from graphify.__main__ import main

FILES = {
    "shop/__init__.py": "",
    "shop/prices.py": "def tax(x):\n    return x / 5\n\n\ndef total(x):\n    return x + tax(x)\n",
    "shop/cart.py": (
        "from shop.prices import total\n\n\nclass Cart:\n"
        "    def checkout(self):\n        return total(1)\n"
    ),
    "web/tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["lib/*"]}}}\n',
    "web/lib/money.ts": "export function format(n: number) { return `${n}`; }\n",
    "web/page.ts": 'import { format } from "@/money";\nexport const show = () => format(1);\n',
    "README.md": "# Shop\n\n`Cart.checkout` adds [tax](shop/prices.py).\n",
}


def caller(name):
    """A Python file with one function, which calls `tax`."""
    return f"from shop.prices import tax\n\n\ndef {name}():\n    return tax(1)\n"


def written(folder):
    """Return {name: bytes} for graph.json and the shards in a project's folder."""
    out = Path(folder) / "graphify-out"
    files = [out / "graph.json", *(out / "shards").rglob("*.json")]
    return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}


def cold(folder):
    """Return what `written` gives after a first build of a copy of the folder's sources."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        copy = Path(scratch) / "copy"
        left_out = shutil.ignore_patterns(".git", "graphify-out")
        shutil.copytree(folder, copy, symlinks=True, ignore=left_out)
        assert main(["update", str(copy), "--no-cluster"]) == 0
        return written(copy)
