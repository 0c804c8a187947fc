"""Routers that mount each other, and requests that their URLs decide."""

PATHS = ["a.py", "b.py", "c.py", "d.py", "web/x.js", "web/y.js"]


def parts(path, rng):
    def url():
        return "/" + rng.choice("pq")

    if path.endswith(".js"):
        # Each file's `send` requests what it is given, by itself or through either file's.
        return [
            f"import {{ send as next }} from './{rng.choice('xy')}.js';",
            f"const base = '{rng.choice(['', '/p', 'https://a.example'])}';",
            f"export function send(path) {{ {rng.choice(['fetch', 'next'])}(base + path); }}",
            *(
                f"function f{n}() {{ {rng.choice(['fetch', 'next'])}('{url()}{url()}'); }}"
                for n in range(2)
            ),
        ]
    other = rng.choice("abcd")
    return [
        rng.choice(["from fastapi import APIRouter, FastAPI"] * 4 + [""]),
        f"import {other}",
        rng.choice(["r = FastAPI()", "r = APIRouter()", f"r = APIRouter(prefix='{url()}')"]),
        f"r.include_router({other}.r, prefix='{url()}')",
        f"@r.get('{url()}')\ndef view(): ...",
    ]
