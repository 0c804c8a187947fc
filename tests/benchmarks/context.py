"""Given a commit's message at its parent, is the source of the functions that it changed in the
answer? Compares `context` with BM25 over functions and CodeGraph's `explore`, at equal tokens."""

import argparse
import re
import sqlite3
import sys
import tempfile
from contextlib import closing
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import tools
from processes import BenchmarkError, clean_environment, run
from tree_sitter_language_pack import get_parser

GRAMMARS = {".py": "python", ".go": "go", ".js": "javascript", ".ts": "typescript"}
FUNCTIONS = {"function_definition", "function_declaration", "method_declaration"}
FUNCTIONS |= {"method_definition"}
NOT_PRODUCT = re.compile(r"(^|/)(_?examples?|docs?|tests?)/|(^|/)test_|[._](test|spec|d)\.")
CHORE = re.compile(r"(?i)\b(typos?|docs?|bump|release|lint\w*|format\w*|typing|revert|style)\b")
MOST_CHANGED = 5
#: A function is in an answer that has this share of its lines of code.
ENOUGH = 0.8


class Function(NamedTuple):
    path: str
    source: str
    #: Its lines, stripped, without comments, docstrings and lone brackets.
    code: tuple[str, ...]


class Task(NamedTuple):
    parent: str
    message: str
    changed: list[Function]


@cache
def functions(clone, path, blob):
    """Return a file's outermost functions, as tree-sitter alone finds them."""
    text = run(["git", "cat-file", "blob", blob], clone)
    rows, found = text.split("\n"), []
    waiting = [get_parser(GRAMMARS[Path(path).suffix]).parse(text.encode()).root_node]
    while waiting:
        node = waiting.pop()
        if node.type in FUNCTIONS:
            code = (rows[number].strip() for number in sorted(set(_code_rows(node))))
            source = "\n".join(rows[node.start_point[0] : node.end_point[0] + 1])
            found.append(Function(path, source, tuple(row for row in code if len(row) > 3)))
        else:
            waiting += node.children
    return found


def _code_rows(node):
    is_statement = node.parent.type in ("block", "expression_statement")
    if node.type == "comment" or (node.type == "string" and is_statement):
        return
    if not node.children:
        yield node.start_point[0]
    for child in node.children:
        yield from _code_rows(child)


def functions_at(clone, commit):
    entries = (
        row.split(None, 3) for row in run(["git", "ls-tree", "-r", commit], clone).split("\n")
    )
    return [
        function
        for _, _, blob, path in filter(None, entries)
        if Path(path).suffix in GRAMMARS and not NOT_PRODUCT.search(path)
        for function in functions(clone, path, blob)
    ]


def tasks(clone):
    """Yield the commits, the latest first, that changed a few functions and say why."""
    log = run(["git", "log", "--no-merges", "--min-parents=1", "--format=%H %P %B%x00"], clone)
    for entry in log.split("\0")[:-1]:
        commit, parent, body = f"{entry.lstrip()} ".split(" ", 2)
        message = " ".join(re.sub(r"(?m)^[\w-]+-by:.*|https?://\S+|\(?#\d+\)?", "", body).split())
        if len(message.split()) < 4 or CHORE.search(body.partition("\n")[0]):
            continue
        kept = {function.code for function in functions_at(clone, commit)}
        changed = [each for each in functions_at(clone, parent) if each.code not in kept]
        if 0 < len(changed) <= MOST_CHANGED:
            yield Task(parent, message[:300].lstrip("- "), changed)


def recall(task, answer):
    return fmean(fmean(row in answer for row in each.code) >= ENOUGH for each in task.changed)


def words(text):
    names = re.findall(r"\w+", text)
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)
    return [word.lower() for word in (*parts, *(name for name in names if not name.islower()))]


def bm25(candidates, message, tokens):
    """Return whole functions, the best first, leaving out those that no longer fit."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(source UNINDEXED, words, tokenize=porter)")
        texts = (f"{each.path}\n{each.source}\n" for each in candidates)
        db.executemany("INSERT INTO t VALUES (?, ?)", ((t, " ".join(words(t))) for t in texts))
        match = " OR ".join(f'"{word}"' for word in set(words(message)))
        answer = ""
        for (source,) in db.execute("SELECT source FROM t WHERE t MATCH ? ORDER BY rank", [match]):
            answer += source if len(answer) + len(source) <= 4 * tokens else ""
    return answer


def explore(clone, task, options, env):
    """Return CodeGraph's answer, which is kept between runs."""
    kept = options.cache / f"explore-{tools.CODEGRAPH_VERSION}" / f"{task.parent}.txt"
    if not kept.exists():
        program = tools.codegraph(options.cache, options.codegraph).program
        run(["git", "checkout", "--quiet", task.parent], clone, env)
        run([program, "sync" if (clone / ".codegraph").exists() else "init"], clone, env)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(run([program, "explore", task.message], clone, env), "utf-8")
    return kept.read_text("utf-8")


def measure(clone, task, options, env):
    """Return the three recalls within the budget, then at the length of CodeGraph's answer."""
    theirs = explore(clone, task, options, env)
    run(["git", "checkout", "--quiet", task.parent], clone, env)
    row = []
    for tokens in (options.budget, length := max(len(theirs) // 4, 1)):
        ask = [tools.ours(options.ours).program, "context", task.message, "--budget", tokens]
        baseline = bm25(functions_at(clone, task.parent), task.message, tokens)
        row += [
            recall(task, text[: 4 * tokens]) for text in (run(ask, clone, env), baseline, theirs)
        ]
    return [*row, length]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", help="paths or URLs")
    parser.add_argument("--commits", type=int, default=30)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--ours", help="a graphify that is already installed")
    parser.add_argument("--codegraph", help="a codegraph that is already installed")
    parser.add_argument("--cache", type=Path, default=tools.CACHE)
    options = parser.parse_args()
    print("| Project | Tokens | `context` | BM25 | CodeGraph |\n|---|--:|--:|--:|--:|")
    for source in options.repositories:
        with tempfile.TemporaryDirectory() as folder:
            clone, env = Path(folder, "clone"), clean_environment(Path(folder, "home"))
            run(["git", "clone", "--quiet", "--", source, clone])
            name = f"{Path(source).name} `{run(['git', 'rev-parse', 'HEAD'], clone)[:8]}`"
            if not (chosen := [*islice(tasks(clone), options.commits)]):
                raise BenchmarkError(f"no commit of {source} changes a few functions")
            rows = [measure(clone, task, options, env) for task in chosen]
        *means, length = map(fmean, zip(*rows, strict=True))
        for tokens, recalls in ((options.budget, means[:3]), (length, means[3:])):
            figures = " | ".join(f"{value:.2f}" for value in recalls)
            print(f"| {name} | {tokens:,.0f} | {figures} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
