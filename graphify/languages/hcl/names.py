"""The expressions by which HCL, and code in other languages, name what a module declares."""

from __future__ import annotations

from graphify.model import expressions as ex
from graphify.model.expressions import Expr

LANGUAGE = "hcl"

ADDRESS = "address"  # A block of the same folder.
SOURCE = "source"  # The module at an address.
INPUT = "input"  # A variable of the module that a `module` block calls.
OUTPUT = "output"  # One of its outputs.
ENVIRONMENT = "environment"  # An environment variable, wherever it is set.
PASSED_ON = "passed on"  # A block of the same file, if what it is given holds such variables.


def named(how: str, name: str, detail: str = "") -> Expr:
    return ex.foreign(name, LANGUAGE, (how, detail))
