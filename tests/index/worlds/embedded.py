"""Components and pages whose names depend on the scripts and the components around them."""

PATHS = ["a.js", "static/a.js", "b.js", "A.vue", "B.vue", "x/B.vue", "p.html", "q.php"]


def parts(path, rng):
    pick = rng.choice
    function = f"function {pick('fgh')}() {{ {pick('fgh')}(); }}"
    if path.endswith(".js"):
        return [pick(["", "", "export "]) + function, pick(["", "function h() {}"])]
    if path.endswith(".vue"):
        return [
            f'<template><{pick("AB")} @click="{pick("fgh")}" /></template><script>',
            pick(["", "import B from './x/B.vue';", "import { f } from './a';"]),
            pick([function, "export default { methods: { f() {} } };"]),
            "</script>",
        ]
    return [
        pick(["<h1>f</h1>", "<?php function f() { g(); } ?>"]),
        f'<script src="{pick(["a.js", "/a.js", "b.js"])}"></script>',
        f"<script>{function}</script>",
    ]
