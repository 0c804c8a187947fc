"""Fortran's modules, Pascal's units, Verilog's includes and PowerShell's modules."""

PATHS = [f"{name}.{ending}" for name in ("a", "x/b") for ending in ("f90", "pas", "sv", "psm1")]


def parts(path, rng):
    unit, other = rng.choice("ab"), rng.choice("ab")
    name, used = rng.choice("fg"), rng.choice("fg")
    return {
        "f90": [
            f"module {unit}",
            f"use {other}{rng.choice(['', ', only: f', ', f => g'])}",
            rng.choice(["", "private"]),
            f"contains\nsubroutine {name}\ncall {used}\nend subroutine\nend module",
        ],
        "pas": [
            f"unit {unit}; interface",
            f"uses {other};",
            rng.choice(["", f"procedure {name};"]),
            f"implementation procedure {name}; begin {used} end; end.",
        ],
        "sv": [
            f"`define {name}\npackage {unit};",
            rng.choice([f"import {other}::*;", f'`include "{other}.sv"']),
            f"task {name}; {used}(`{used}); endtask",
            f"endpackage\ntask {used}; f(); endtask",
        ],
        "psm1": [
            f"Import-Module {other}",
            f"function {name} {{ {used} }}",
        ],
    }[path.rpartition(".")[2]]
