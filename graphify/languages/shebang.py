"""What the first line of a file without an extension says about its language."""

from __future__ import annotations

import re

#: The extension that a script would have -> its interpreters, without their versions.
_INTERPRETERS = {
    ".awk": "awk gawk mawk nawk",
    ".clj": "bb clojure",
    ".csh": "csh tcsh",
    ".dart": "dart",
    ".escript": "escript",
    ".exs": "elixir",
    ".fish": "fish",
    ".groovy": "groovy",
    ".hs": "cabal runghc runhaskell stack",
    ".java": "java jbang",
    ".jl": "julia",
    ".js": "node nodejs zx",
    ".kts": "kotlin kscript",
    ".lisp": "clisp ecl sbcl",
    ".lua": "lua luajit resty texlua",
    ".ml": "ocaml",
    ".php": "php",
    ".pl": "perl",
    ".ps1": "powershell pwsh",
    ".py": "pipx pypy python pythonw uv",
    ".r": "Rscript",
    ".raku": "raku",
    ".rb": "jruby ruby truffleruby",
    ".rkt": "racket",
    ".rs": "cargo rust-script",
    ".scala": "amm scala scala-cli",
    ".ss": "guile",
    ".sh": "ash bash dash ksh mksh sh",
    ".swift": "swift",
    ".tcl": "expect tclsh wish",
    ".ts": "bun deno ts-node tsx",
    ".zsh": "zsh",
}
_EXTENSIONS = {name: ending for ending, names in _INTERPRETERS.items() for name in names.split()}
#: Programs that run the program named after them.
_LAUNCHERS = ("env", "busybox", "npx")
#: The options of `env` whose value is the next word.
_VALUED = ("-u", "--unset", "-C", "--chdir", "-P", "-a", "--argv0")
_LONGEST_LINE = 512


def lacks_extension(path: str) -> bool:
    """Whether a file's name has no dot, or only a leading one."""
    return path.rfind(".") <= path.rfind("/") + 1


def implied_extension(content: bytes) -> str:
    """The usual extension of scripts for the interpreter that a `#!` line names; "" if unknown."""
    line = content[:_LONGEST_LINE].removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
    if not line.startswith(b"#!"):
        return ""
    words = iter(line[2:].decode(errors="replace").split())
    for word in words:
        word = re.sub(r"^(?:-[iv]*S|--split-string=)", "", word).strip("\"'")
        if word in _VALUED:
            next(words, "")
        elif word and not word.startswith("-") and "=" not in word:
            program = re.split(r"[/\\]", word)[-1].removesuffix(".exe")
            if program not in _LAUNCHERS:
                return _EXTENSIONS.get(re.sub(r"-?\d[\w.-]*$", "", program), "")
    return ""
