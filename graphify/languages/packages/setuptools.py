"""setup.cfg and pytest.ini: a Python project's name, requirements and source folders."""

from __future__ import annotations

import configparser

from graphify.languages.packages.names import DISTRIBUTION, PACKAGE_FOLDERS, REQUIRES, normal
from graphify.languages.packages.requirements import required
from graphify.languages.shared.manifests import facts_of
from graphify.model.facts import Facts


def read(text: str) -> Facts:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(text)
    except (configparser.Error, AttributeError) as error:
        raise ValueError("not an INI file") from error

    def value(section: str, key: str) -> str:
        return parser.get(section, key, fallback="") or ""

    entries = value("options", "package_dir").replace(",", "\n").split("\n")
    pairs = [entry.rpartition("=")[::2] for entry in entries if entry]
    roots = [
        value("options.packages.find", "where"),
        value("pytest", "pythonpath"),
        value("tool:pytest", "pythonpath"),
    ]
    pairs += [("", root) for root in " ".join(roots).split()]
    name = value("metadata", "name")
    return facts_of(
        {
            DISTRIBUTION: [f"pypi/{normal('pypi', name)}"] if name else [],
            REQUIRES: required(value("options", "install_requires")),
            PACKAGE_FOLDERS: [(package.strip(), folder.strip()) for package, folder in pairs],
        }
    )
