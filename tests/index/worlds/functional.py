"""Re-exports, `use`, includes, libraries and packages in the languages that have no receivers."""

PATHS = [
    *("a.ex", "lib/b.ex", "a.erl", "b.hrl", "include/b.hrl", "A.hs", "src/B.hs", "C.hs"),
    *("dune", "a.ml", "lib/dune", "lib/b.ml", "lib/b.mli", "lib/c.ml"),
    *("src/A.jl", "src/b.jl", "runtests.jl", "DESCRIPTION", "R/a.R", "R/b.R", "c.R"),
    *("a.lisp", "b.lisp"),
]

# One of the choices between bars is taken, and each mark becomes one of its `WORDS`.
TEMPLATES = {
    "ex": [
        "defmodule <M> do",
        "use <M>|import <M>|import <M>, only: [<F>: 0]",
        "def <F>, do: <M>.<F>(<F>())",
        "defmacro __using__(_), do: quote(do: import(<M>))|def <F>, do: :<m>.<F>()",
        "end",
    ],
    "erl": ["-module(<m>).", '-include("b.hrl").|', "<F>() -> <m>:<F>(), <F>(), ?<M>."],
    "hrl": ["-define(<M>, <F>()).", "-import(<m>, [<F>/0]).|<F>() -> 1."],
    "hs": [
        "module <M> where|module <M> (module <M>, <F>) where",
        "import <M>|import <M> hiding (<F>)",
        "import qualified <M> as <M>|import <M> (<F>)",
        "<F> x = <F> (<M>.<F> x)",
    ],
    "dune": ["(library (name <m>))|(library (name <m>) (wrapped false))|"],
    "ml": ["open <M>|include <M>|module <M> = <M>", "let <F> x = <F> (<M>.<F> (<M>.<M>.<F> x))"],
    "mli": ["val <F> : int -> int"],
    "jl": [
        "module A|begin",
        'include("b.jl")|include("A.jl")|include(name)|using A',
        "export <F>|import A: <F>|struct T end",
        "<F>(x::T) = <F>(x) + A.<F>(x)",
        "end",
    ],
    "DESCRIPTION": ["Package: <m>|"],
    "R": ['source("R/<m>.R")|library(<m>)|', "<F> <- function() <F>(<m>::<F>())"],
    "lisp": [
        "(defpackage :<m> (:use :<m>) (:export :<F>))|(defpackage :<m> (:import-from :<m> :<F>))",
        "(in-package :<m>)",
        "(defun <F> () (<F> (<m>::<F>)))",
    ],
}
WORDS = {"<M>": "ABC", "<m>": "abc", "<F>": "fg"}


def parts(path, rng):
    def filled(template):
        text = rng.choice(template.split("|"))
        for mark, words in WORDS.items():
            while mark in text:
                text = text.replace(mark, rng.choice(words), 1)
        return text

    return [filled(piece) for piece in TEMPLATES[path.rpartition("/")[2].rpartition(".")[2]]]
