"""A contract type for import-linter, whose own types can only forbid packages by name."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    """`package` imports nothing but itself and the standard library."""

    package = fields.StringField()

    def check(self, graph, verbose):
        own = {self.package, *graph.find_descendants(self.package)}
        strays = sorted(
            f"{module} -> {imported}"
            for module in own
            for imported in graph.find_modules_directly_imported_by(module) - own
            if imported not in {*sys.stdlib_module_names, "webencodings"}
        )
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray)
