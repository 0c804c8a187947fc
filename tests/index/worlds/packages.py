"""Imports whose package depends on what any manifest declares."""

PATHS = ["pyproject.toml", "lib/pyproject.toml", "a.py", "go.mod", "lib/go.mod", "a.go"]
PYTHON = ["PyYAML", "yaml", "python-yaml", "core"]
GO = ["x.io/a", "x.io/a/b", "x.io/c"]


def parts(path, rng):
    pick = rng.choice
    if path.endswith(".toml"):
        return ["[project]", f'name = "{pick(PYTHON)}"', f'dependencies = ["{pick(PYTHON)}"]']
    if path.endswith(".mod"):
        return [f"module {pick(GO)}", f"require {pick(GO)} v1"]
    if path.endswith(".py"):
        return [f"import {pick(['yaml', 'core'])}"]
    return ["package a", f'import "{pick(GO)}/b"']
