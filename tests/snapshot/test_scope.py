"""The same rules must give the same files in a commit, a work tree and a plain folder."""

import random
import shutil

import pytest
from support.snapshots import head, posix_only, work_tree

from graphify.snapshot.folder import folder_snapshot
from graphify.snapshot.patterns import Matcher, parse
from graphify.snapshot.scope import Scope


def sources(snapshot):
    return {path for path in snapshot.files if not path.endswith("ignore")}


def check(repo, kept, dropped, rules=None, *, tracked=(), **scope):
    """`tracked` lists those of the dropped files that count once they are committed."""
    repo.write({**dict.fromkeys([*kept, *dropped], ""), **(rules or {})})
    assert sources(folder_snapshot(repo.path, Scope(**scope))) == {*kept}
    assert sources(work_tree(repo, **scope)) == {*kept}
    repo.git("add", "-f", ".")
    repo.commit()
    assert sources(head(repo, **scope)) == sources(work_tree(repo, **scope)) == {*kept, *tracked}


def test_gitignore_hides_only_untracked_files(repo):
    hidden = ["a.log", "gen/a.py", "sub/local.py"]
    rules = {".gitignore": "*.log\ngen/\n", "sub/.gitignore": "/local.py\n!b.log\n"}
    check(repo, ["a.py", "local.py", "sub/b.log"], hidden, rules, tracked=hidden)


def test_gitignore_can_be_turned_off(repo):
    junk = ["node_modules/a.js"]
    check(repo, ["gen/a.py"], junk, {".gitignore": "gen/"}, tracked=junk, gitignore=False)


def test_junk_is_skipped_only_while_untracked(repo):
    junk = [
        *("node_modules/a/b.js", "web/dist/a.js", "build/a.py", "target/a.rs", ".venv/a.py"),
        *("py311/pyvenv.cfg", "py311/lib/a.py", "conda/conda-meta/history", "conda/a.py"),
        *("a/__pycache__/a.pyc", ".env", "a/.env.local"),
    ]
    kept = ["vendor/a.go", ".github/a.py", "env/a.py", "bin/build", "web/package.json"]
    check(repo, [*kept, "src/build/plan.ts", "web/src/target/a.ts"], junk, tracked=junk)


def test_what_is_taken_for_build_output_is_reported_unless_ignored(repo):
    files = ["build/a.py", "build/dist/a.js", "build/package.json", "dist/a.js", "venv/pyvenv.cfg"]
    repo.write({**dict.fromkeys([*files, "target/a.rs"], ""), ".gitignore": "/dist/"})
    for snapshot in (
        work_tree(repo, exclude=("target/",)),
        folder_snapshot(repo.path, Scope(exclude=("target/",))),
    ):
        assert snapshot.skipped == {"build": "untracked, and taken for build output"}


def test_a_package_is_no_build_output(repo):
    copy = ["build/lib/app/__init__.py"]
    check(repo, ["app/build/__init__.py", "app/build/wheel.py"], copy, tracked=copy)


def test_a_new_file_beside_tracked_ones_is_no_junk(repo):
    repo.commit({"src/build/a.py": ""})
    repo.write({"src/build/b.py": "", "build/c.py": ""})
    assert sources(work_tree(repo)) == {"src/build/a.py", "src/build/b.py"}


def test_the_deepest_and_last_pattern_wins(repo):
    rules = {".graphifyignore": "*.gen.py\n!a.gen.py\n", "s/.graphifyignore": "!b.*\n/c.py\n"}
    kept = ["a.gen.py", "s/b.gen.py", "c.py", "s/t/c.py"]
    check(repo, kept, ["b.gen.py", "s/c.py", "s/t/d.gen.py"], rules)


def test_nothing_comes_back_from_an_excluded_folder(repo):
    rules = {".graphifyignore": "a/\n!a/x.py\nb/*\n!b/x.py\n", "a/.graphifyignore": "!y.py"}
    check(repo, ["b/x.py"], ["a/x.py", "a/y.py", "b/y.py"], rules)


def test_an_allow_list(repo):
    check(repo, ["a/b/c.py"], ["a/b/c.js", "d.js"], {".graphifyignore": "*\n!*/\n!*.py\n"})


def test_negation_overrides_gitignore_and_the_junk_list(repo):
    rules = {
        ".gitignore": "gen/\n*.log\n*.pb.py\n",
        ".graphifyignore": "!gen/\n!dist/\n!node_modules/\nnode_modules/*\n!node_modules/ours/\n",
        "gen/.graphifyignore": "skip.py\n!*.pb.py\n",
    }
    kept = ["gen/a.py", "gen/a.pb.py", "dist/a.js", "node_modules/ours/a.js"]
    hidden = ["gen/a.log", "a.pb.py"]
    check(repo, kept, [*hidden, "gen/skip.py", "node_modules/theirs/a.js"], rules, tracked=hidden)


def test_exclude_has_the_last_word(repo):
    rules = {".graphifyignore": "!docs/\n"}
    dropped = ["docs/a.md", "a/b.min.js", "top.py"]
    check(repo, ["a/top.py"], dropped, rules, exclude=("docs", "*.min.js", "./top.py"))


def test_output_is_never_input(repo):
    dropped = ["graphify-out/graph.json", "sub/graphify-out/a.md", "out/g/a.json"]
    rules = {".graphifyignore": "!graphify-out/\n!*.json\n"}
    check(repo, ["out/a.py", "my-graphify-out/a.py"], dropped, rules, outputs=("out/g",))


def test_an_ignore_file_saved_by_powershell(repo):
    check(
        repo, ["a.py"], ["caf\u00e9.py"], {".graphifyignore": "caf\u00e9.py\r\n".encode("utf-16")}
    )


def test_an_ignore_file_counts_even_if_git_ignores_it(repo):
    rules = {".gitignore": ".graphifyignore", "s/.graphifyignore": "b.py"}
    check(repo, ["s/a.py"], ["s/b.py"], rules)


@posix_only
def test_patterns_match_real_names_and_paths_come_out_escaped(repo):
    repo.write(dict.fromkeys(["a:b.py", "c:d.py", '[x] "y"\n/e.py', '[x] "y"\n/f.py'], ""))
    repo.write({".graphifyignore": "c:*", '[x] "y"\n/.graphifyignore': "*.py\n!f.py"})
    expected = {"a%3Ab.py", '[x] "y"\n/f.py'}
    assert sources(work_tree(repo)) == sources(folder_snapshot(repo.path, Scope())) == expected
    repo.commit()
    assert sources(head(repo)) == expected


def test_a_commit_goes_by_its_own_ignore_file(repo):
    repo.commit({"a.py": "", "b.py": "", ".graphifyignore": "a.py"})
    repo.write({".graphifyignore": "b.py"})
    assert (sources(head(repo)), sources(work_tree(repo))) == ({"b.py"}, {"a.py"})
    repo.write({".graphifyignore": None})
    assert sources(work_tree(repo)) == {"a.py", "b.py"}


@pytest.mark.parametrize("root", ["build/[app]", "graphify-out", ".cache/app"])
def test_a_subfolder_is_its_own_root_and_inherits_patterns(repo, root):
    names = ["a.py", "b.gen.py", "c.py", "d/c.py"]
    repo.write({f"{root}/{name}": "" for name in names})
    repo.write({"x.py": "", f"{root}2/a.py": "", ".graphifyignore": "*.gen.py\nbuild/\n"})
    assert sources(work_tree(repo, root, exclude=("/c.py",))) == {"a.py", "d/c.py"}
    repo.commit()
    assert sources(head(repo, f"{root}/", exclude=("/c.py",))) == {"a.py", "d/c.py"}
    assert head(repo, "absent").files == head(repo, "x.py").files == {}


def test_many_stars_do_not_hang():
    assert Matcher(parse(["*a" * 30 + "*b"])).ignores("a" * 200) is None


@posix_only
def test_random_patterns_agree_with_git(repo, tmp_path):
    rng = random.Random(2)
    names = ["a", "b", "ab", "a.b", "B1", "a b", "a ", "[a]", "!a", "#a", "-"]
    globs = [
        *("a", "b", "ab", "*", "*", "**", "?", "a*", "*b", "*a*b*", "a**b", "?.?", "[ab]", "[!a]"),
        *("[^a-b]*", "[[:upper:]][[:digit:]]", "[]a]", "[b-a]", "[a-]", "[a", "a b", "a ", "a\\ "),
        *("\\[a]", "\\!a", "\\#a", "#a", "a\\", "[[:no:]]", "[!]"),
    ]
    for case in range(100):
        for _ in range(25):
            *folders, name = rng.choices(names, k=rng.randint(1, 4))
            place = repo.path.joinpath(str(case), *folders, name)
            if not place.exists() and not any(above.is_file() for above in place.parents):
                repo.write({place: ""})
        folders = [path for path in sorted((repo.path / str(case)).iterdir()) if path.is_dir()]
        for folder in (repo.path / str(case), *folders[:2]):
            lines = [
                rng.choice(["", "", "!", "/", "!/"])
                + "/".join(rng.choices(globs, k=rng.choice([1, 1, 2, 3])))
                + rng.choice(["", "", "/"])
                for _ in range(rng.randint(1, 5))
            ]
            repo.write({folder / ".gitignore": "\n".join(lines)})
    listed = repo.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
    expected = {path for path in listed if not path.endswith("ignore")}
    assert len(expected) > 500
    assert sources(folder_snapshot(repo.path, Scope())) == expected
    for file in [*repo.path.rglob(".gitignore")]:
        shutil.move(file, file.with_name(".graphifyignore"))
    assert sources(work_tree(repo)) == expected
    repo.commit()
    assert sources(head(repo)) == expected
