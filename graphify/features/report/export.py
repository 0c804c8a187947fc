"""`export`: put a graph in another tool's format, overwriting nothing of the user's."""

from __future__ import annotations

import os
from pathlib import Path

from graphify.features.report.exports import FORMATS, Format
from graphify.features.report.writing import Clustering, output_folder, subject_of
from graphify.model.errors import GraphifyError, UsageError
from graphify.pages.markup import file_names
from graphify.project import layout
from graphify.project.folder import read_file, write_files
from graphify.project.reader import Reader

#: In an exported folder, the files that the last export wrote. Any other is the user's.
_LISTING = ".graphify-export"


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise UsageError(f"`{name}` is not a format. Choose one of: {', '.join(FORMATS)}.")
    return FORMATS[name]


def export(reader: Reader, format: Format, out: str | None = None) -> Path:
    """Write a file or a folder, by default in graphify-out/, and return its path."""
    subject = subject_of(reader, Clustering())
    content = format.render(subject)
    if out is None:
        target = output_folder(reader) / format.name.format(project=file_names([subject.title])[0])
    else:
        target = Path(os.path.realpath(out))
        _refuse_generated(reader, target)
    if isinstance(content, dict):
        _write_folder(target, content, chosen=out is not None)
    elif target.is_dir() or (out is not None and target.exists() and not target.is_file()):
        raise UsageError(f"{target} is not a regular file. Name a file with --out.")
    else:
        write_files(target.parent, {target.name: content})
    return target


def _refuse_generated(reader: Reader, target: Path) -> None:
    out = reader.project.out if reader.project else None
    if (
        out
        and target.is_relative_to(out)
        and layout.is_generated(target.relative_to(out).as_posix())
    ):
        raise UsageError(f"{target} belongs to the graph itself. Name another place with --out.")


def _write_folder(folder: Path, files: dict[str, bytes], chosen: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and this format is a folder. Name one with --out.")
    listed = (read_file(folder, _LISTING) or b"").decode(errors="replace").splitlines()
    ours = {name for name in listed if name.endswith(".md")}
    foreign = sorted(name for name in files.keys() - ours if os.path.lexists(folder / name))
    if chosen and foreign:
        raise GraphifyError(
            f"{folder / foreign[0]} was not written by an export and would be overwritten. "
            "Move it, or name another folder with --out."
        )
    # Listed first, so that an interrupted export leaves nothing that looks like the user's.
    write_files(folder, {_LISTING: "\n".join(sorted({*ours, *files})).encode()})
    write_files(folder, {**dict.fromkeys(ours), **files})
    write_files(folder, {_LISTING: "\n".join(sorted(files)).encode()})
