"""The programming languages that are recognised but not read, so that `coverage` can name them."""

from __future__ import annotations

#: A language -> its extensions. One that several languages or formats use is left out.
_FILES = {
    "ABAP": ".abap",
    "Ada": ".adb .ads",
    "Assembly": ".asm .nasm .s",
    "AWK": ".awk",
    "Batch": ".bat .cmd",
    "C shell": ".csh .tcsh",
    "Clojure": ".clj .cljc .cljs",
    "COBOL": ".cbl .cob .cobol .cpy",
    "CoffeeScript": ".coffee",
    "Crystal": ".cr",
    "Cython": ".pxd .pyx",
    "Elm": ".elm",
    "Emacs Lisp": ".el",
    "F#": ".fs .fsi .fsx",
    "fish": ".fish",
    "GDScript": ".gd",
    "Gleam": ".gleam",
    "Haxe": ".hx",
    "Nim": ".nim",
    "Nix": ".nix",
    "Odin": ".odin",
    "Perl": ".pl .pm",
    "PureScript": ".purs",
    "Racket": ".rkt",
    "Raku": ".raku .rakumod",
    "SAS": ".sas",
    "Scheme": ".sld .ss",
    "Tcl": ".tcl",
    "Vala": ".vala",
    "VHDL": ".vhd .vhdl",
    "Vim script": ".vim",
    "Visual Basic": ".bas .vb .vbs",
    "Zsh": ".zsh",
}
NAMES = {extension: name for name, endings in _FILES.items() for extension in endings.split()}
