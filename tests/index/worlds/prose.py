"""Documents whose links and mentions depend on other documents and on which symbols are unique."""

PATHS = ["a.md", "b.md", "docs/b.md", "docs/c.rst", "docs/d.rst", "docs/conf.py", "p.py", "q.py"]
TITLES = ["Intro", "Usage", "Cart"]
NAMES = ["Cart", "Box", "add_item", "Cart.add_item", "Box.add_item", "p.Cart", "pay"]


def parts(path, rng):
    pick = rng.choice
    title, name = pick(TITLES), pick(NAMES)
    if path.endswith(".py"):
        return [
            pick(["", "from p import Cart", "from q import Box"]),
            f"class {pick(['Cart', 'Box', 'Cart(Box)', 'Box(Cart)', 'Other'])}:",
            pick(["    pass", "    def add_item(self): pass", "    def pay(self): pass"]),
            pick(["", "", "def pay(): pass", "add_item = 1"]),
        ]
    if path.endswith(".md"):
        return [
            f"# {pick(TITLES)}",
            f"[x]({pick(['a.md', 'b', '../a.md', 'docs/b.md', '/p.py', ''])}#{title.lower()})",
            f"## {pick(TITLES)}",
            f"[[{pick('abc')}#{pick(TITLES)}]] `{name}` `{pick(NAMES)}()` `q.py`",
        ]
    return [
        f".. _{pick(['one', 'two'])}:\n",
        f"{title}\n=====\n",
        f":ref:`{pick(['one', 'two'])}` :doc:`{pick(['c', '/d', '/a'])}` :func:`{name}`\n",
        pick(["", ".. toctree::\n\n   *\n", ".. automodule:: p\n"]),
        f".. autoclass:: {pick(NAMES)}",
    ]
