"""Finds the model that transcribes. Only one that the user has named is ever downloaded."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from graphify.model.errors import GraphifyError

#: Of those that are on this machine already, the first is taken if none is named.
_USUAL = ("base", "small", "turbo", "medium", "large-v3", "tiny")
#: Without the second, faster-whisper would go and download one.
_NEEDED = ("model.bin", "tokenizer.json")
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def model_folder(name: str, tell: Callable[[str], None]) -> str:
    """Return the folder of a size, a Hugging Face repository or a folder; "" if there is none."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import faster_whisper

    if not name:
        return next(filter(None, map(_cached, _USUAL)), "")
    sizes = faster_whisper.available_models()
    if name not in sizes and os.path.isdir(folder := os.path.expanduser(name)):
        return _checked(folder, name)
    if name not in sizes and not _REPOSITORY.fullmatch(name):
        raise GraphifyError(
            f"The Whisper model `{name}` is no folder and no size. Name one of "
            f"{', '.join(_USUAL)}, a Hugging Face repository, or a folder."
        )
    if folder := _cached(name):
        return folder
    tell(f"Downloading the Whisper model `{name}` from Hugging Face, once. No recording is sent.")
    try:
        return _checked(faster_whisper.download_model(name), name)
    except GraphifyError:
        raise
    except Exception as error:  # Which HTTP library raises it depends on the hub client's version.
        cause = str(error).partition("\n")[0].rstrip(".")
        raise GraphifyError(
            f"Cannot download the Whisper model `{name}`: {cause}. Check the name and the "
            "connection, or name a folder that holds a model."
        ) from None


def _cached(name: str) -> str:
    import faster_whisper

    try:
        folder: str = faster_whisper.download_model(name, local_files_only=True)
    except (OSError, ValueError):
        return ""
    return "" if _lacking(folder) else folder


def _lacking(folder: str) -> list[str]:
    return [file for file in _NEEDED if not os.path.isfile(os.path.join(folder, file))]


def _checked(folder: str, name: str) -> str:
    if lacking := _lacking(folder):
        raise GraphifyError(
            f"The Whisper model `{name}` has no {lacking[0]}. Name one that was converted for "
            "faster-whisper, such as `base`."
        )
    return os.path.abspath(folder)
