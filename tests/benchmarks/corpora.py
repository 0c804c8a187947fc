"""The code that is measured: a git repository, a function to ask about, and a file to edit."""

import itertools
import re
import shutil
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from processes import BenchmarkError, run

#: Extension -> a new function that calls another.
FUNCTIONS = {
    ".py": "\n\ndef {name}():\n    return {callee}()\n",
    ".c": "\nvoid {name}(void) {{ {callee}(); }}\n",
    ".go": "\nfunc {name}() {{ {callee}() }}\n",
    **dict.fromkeys((".js", ".ts", ".php"), "\nfunction {name}() {{ return {callee}(); }}\n"),
}


class Corpus(NamedTuple):
    name: str
    repository: Path
    #: A function that has callers and no namesake.
    symbol: str
    #: The file that each commit adds a function to.
    file: str
    #: The most imported Python module's file, and the name most often taken from it.
    hub: tuple[str, str] | None = None


def prepare(source, cache, env, symbol=None, file=None):
    """Return the corpus for `package==version`, or for a git repository's path or URL."""
    if "==" in source:
        repository = cache / "corpora" / source.lower().replace("==", "-")
        if not repository.exists():
            _commit_wheel(source, repository, env)
    else:
        # Beside the home folder, so that it is cloned afresh in each run.
        repository = Path(env["HOME"]).with_name("corpus")
        run(["git", "clone", "--quiet", "--", source, repository])
    if not (symbol and file):
        popular, home = _most_called_function(repository)
        symbol, file = symbol or popular, file or home
    if Path(file).suffix not in FUNCTIONS or not (repository / file).is_file():
        raise BenchmarkError(f"--file must name a {', '.join(FUNCTIONS)} file of the corpus")
    name = source if "==" in source else Path(source).name
    return Corpus(name, repository, symbol, file, _most_imported(repository))


def multiplied(corpus, copies, env):
    """Return a corpus with this many of each top-level Python package, none importing another."""
    repository = Path(env["HOME"]).with_name("multiplied")
    run(["git", "clone", "--quiet", "--", corpus.repository, repository])
    packages = sorted(file.parent.name for file in repository.glob("*/__init__.py"))
    if not packages:
        raise BenchmarkError("--copies needs a Python package at the top of the corpus")
    # The subject is renamed too, so that it still has no namesake.
    names = re.compile(rf"\b({'|'.join(map(re.escape, [*packages, corpus.symbol]))})\b".encode())
    for number, package in itertools.product(range(1, copies), packages):
        copy = repository / f"{package}_{number}"
        shutil.copytree(repository / package, copy, symlinks=True)
        for file in (file for file in copy.rglob("*.py") if not file.is_symlink()):
            # The comment keeps equal files from being parsed only once.
            text = names.sub(rb"\1_%d" % number, file.read_bytes())
            file.write_bytes(text + b"\n# Copy %d\n" % number)
    for command in (["add", "--all", "--force"], ["commit", "-m", "Add copies"]):
        run(["git", *command], repository, env)
    return corpus._replace(name=f"{corpus.name}, {copies} copies", repository=repository)


def function_text(path, name, callee):
    return FUNCTIONS[Path(path).suffix].format(name=name, callee=callee).encode()


def add_function(corpus, clone, name):
    with (clone / corpus.file).open("ab") as file:
        file.write(function_text(corpus.file, name, corpus.symbol))


def _commit_wheel(requirement, repository, env):
    repository.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=repository.parent) as folder:
        download = ["download", "--no-deps", "--only-binary", ":all:", "--dest", folder]
        run([sys.executable, "-m", "pip", *download, requirement])
        tree = Path(folder, "tree")
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(tree)
        for command in (["init"], ["add", "--all", "--force"], ["commit", "-m", requirement]):
            run(["git", *command], tree, env)
        tree.rename(repository)


def _most_imported(repository):
    modules, names = Counter(), Counter()
    for file in sorted(repository.rglob("*.py")):
        text = file.read_text("utf-8", "replace")
        for module, listed in re.findall(r"^from (\w[\w.]*) import (\([^)]*|.*)", text, re.M):
            modules[module] += 1
            names.update((module, name) for name in re.findall(r"\w+", listed))
    for module, _ in modules.most_common():
        stem = module.replace(".", "/")
        taken = [name for (home, name), _ in names.most_common() if home == module and name != "as"]
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if taken and (repository / path).is_file():
                return path, taken[0]
    return None


def _most_called_function(repository):
    """Return the top-level Python function that most files call, and its file."""
    definitions, callers, homes = Counter(), Counter(), {}
    for file in sorted(repository.rglob("*.py")):
        text = file.read_text("utf-8", "replace")
        definitions.update(re.findall(r"\b(?:def|class) (\w+)", text))
        callers.update(set(re.findall(r"(?<![\w.])(\w+)\(", text)))
        for name in re.findall(r"^def (\w+)", text, re.MULTILINE):
            homes[name] = file.relative_to(repository).as_posix()
    unique = sorted(name for name in homes if definitions[name] == 1)
    if not unique:
        raise BenchmarkError("the corpus has no Python function to pick: give --symbol and --file")
    name = max(unique, key=callers.__getitem__)
    return name, homes[name]
