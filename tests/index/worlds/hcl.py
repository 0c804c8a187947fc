"""Modules that call each other, and code that reads what they put into the environment."""

PATHS = ["main.tf", "more.tf", "a/main.tf", "a/more.tf", "b/main.tf", "app.py"]


def parts(path, rng):
    def block():
        x, y = rng.sample("pq", 2)
        if path.endswith(".py"):
            return f'def {x}(): return os.getenv("{y.upper()}")'
        return rng.choice(
            [
                f'variable "{x}" {{}}',
                f'output "{x}" {{ value = [var.{y}, module.{x}.{y}] }}',
                f'module "{x}" {{\nsource = "{rng.choice(["./a", "../b", "./b"])}"\n{y} = 1\n}}',
                f"locals {{ env = {{ {x.upper()} = var.{y} }} }}",
                f'resource "t" "{x}" {{ env = merge(local.env, {{ {y.upper()} = 1 }}) }}',
            ]
        )

    return [block() for _ in range(4)]
