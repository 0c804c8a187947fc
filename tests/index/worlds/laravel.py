"""Files of routes that load each other, their controllers, and keys of the configuration."""

PATHS = ["routes/a.php", "routes/b.php", "routes/c.php", "app/C.php", "config/p.php"]


def parts(path, rng):
    def word():
        return rng.choice("pq")

    if path.startswith("config"):
        return ["<?php return [", f"'{word()}' => 1,", f"'r' => ['{word()}' => 2],", "];"]
    if path.startswith("app"):
        return [
            "<?php use Illuminate\\Http\\Request; class C {",
            f"function {rng.choice(['index', 'show'])}() {{ route('{word()}.c.index'); }}",
            f"function f() {{ config('p.{word()}'); }}",
            "}",
        ]
    loaded = f"base_path('routes/{rng.choice('abc')}.php')"
    return [
        "<?php",
        rng.choice(["", f"Route::prefix('{word()}')->name('{word()}.')->group({loaded});"]),
        rng.choice(["", "Route::resource('c', C::class);"]),
    ]
