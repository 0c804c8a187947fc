"""The links that a framework makes and no compiler sees. docs/frameworks.md describes the rules.

A framework is `<folder>/<name>.toml`. What its rules cannot say goes into `<name>.py` beside it,
whose `link(file)` is given each `File` of that folder's languages.

    signs      which frameworks a blob hints at, so that no others are loaded
    rules      the format of the rules, and their loader
    origins    where a value comes from, as a path into an outside package
    inventory  which frameworks a project uses, for `coverage`
    arguments  the values that a call passes: text, items and symbols
    file       one file's calls and definitions, and what rules add to its graph
    engine     applies the rules to a file
    template_uses   what a template uses
    schema     the tables and columns that a file defines
    routes, requests, links, results, tables, migrations, templates   the actions
"""
