"""What Django calls an app, a table and a column, in models and in migrations alike."""

from __future__ import annotations

from graphify.frameworks.file import File
from graphify.frameworks.uses import Use
from graphify.languages.rules import folder_of, folders_above

#: An app's folder -> the label that its `AppConfig` gives it.
LABELS = "django labels"
RELATIONS, MANY = ("ForeignKey", "OneToOneField"), "ManyToManyField"


def app_label(file: File, path: str) -> str:
    inner = (f for f in folders_above(path) if f.rpartition("/")[2] in ("models", "migrations"))
    folder = folder_of(next(inner, path))
    return next((row[0] for row in file.rows(LABELS, folder)), folder.rpartition("/")[2])


def default_table(label: str, model: str) -> str:
    return f"{label}_{model.lower()}"


def column_of(field: str, call: Use) -> str:
    """Return a field's column; "" if it has none, or is another package's and may have none."""
    if call.origin.package != "pypi/django" or call.name == MANY:
        return ""
    if call.name in RELATIONS:
        return call.text("db_column") or f"{field}_id"
    return (call.text("db_column") or field) if call.name.endswith("Field") else ""
