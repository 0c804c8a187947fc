"""URL patterns that include each other, names, settings and their readers."""

PATHS = ["a.py", "b.py", "c.py", "settings.py"]


def parts(path, rng):
    other, word = rng.choice("abc"), lambda: rng.choice("pq")
    if path == "settings.py":
        return [
            "INSTALLED_APPS = []",
            f"ROOT_URLCONF = '{other}'",
            f"{word().upper()} = ['{other}.View']",
        ]
    return [
        "from django.urls import include, path, reverse\nfrom django.conf import settings",
        rng.choice(["", f"app_name = '{word()}'"]),
        f"class View:\n    def {rng.choice(['get', 'post'])}(self): ...",
        f"import {other}\nurlpatterns = [path('{word()}/', {other}.View.as_view(), name='n')]",
        rng.choice(["", f"urlpatterns += [path('{word()}/', include('{rng.choice('abc')}'))]"]),
        f"def f():\n    reverse('{word()}:n')\n    return settings.{word().upper()}",
    ]
