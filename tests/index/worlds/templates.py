"""Views that pass values to templates, which include each other in circles."""

PAGES = ["a/templates/p.html", "a/templates/q.html", "templates/p.html", "templates/r.jinja"]
PATHS = ["a/views.py", "a/models.py", "manage.py", *PAGES]


def parts(path, rng):
    def page():
        return rng.choice(["p.html", "q.html", "r.jinja"])

    def word():
        return rng.choice("xy")

    if path == "a/models.py":
        return [
            f"class {name}:\n    def {word()}(self) -> {rng.choice('AB')}: ..." for name in "AB"
        ]
    if path.endswith(".py"):
        call = f"render(r, '{page()}', {{'{word()}': {rng.choice('AB')}()}})"
        return [
            "from django.shortcuts import render",
            "from a.models import A, B",
            f"def v(r): {call}",
        ]
    return [
        f"{{{{ {word()}.{word()} }}}}",
        rng.choice(["", f"{{% include '{page()}' %}}"]),
        rng.choice(["", f"{{% include '{page()}' with {word()}={word()}.{word()} %}}"]),
    ]
