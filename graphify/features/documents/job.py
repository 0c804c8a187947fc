"""Converts one file after another in a worker, which a file that takes too long ends."""

from __future__ import annotations

import gc
import logging
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec

from graphify.features.documents.text import Full, Text, Unconvertible
from graphify.index.worker import deadline
from graphify.model.errors import GraphifyError
from graphify.model.extras import install_command

RECORDING = "recording"
#: The seconds of CPU time that a document may take.
TIMEOUT = 120.0
TOO_SLOW = "takes too long: split it, or list it in .graphifyignore"
DAMAGED = "corrupt, or not what its name says: check that it opens, and save it again"
CRASHED = "crashed the converter: check that it opens, and save it again"
#: Starts a reason that is this machine's fault, so that another run may do better.
NOT_THE_FILE = "\0"

#: Language -> the extra that reads it, and a module which that installs.
_NEEDS = {
    "pdf": ("documents", "pypdfium2"),
    "docx": ("documents", "docx"),
    "xlsx": ("documents", "openpyxl"),
    RECORDING: ("media", "faster_whisper"),
}
#: The seconds of CPU time for each second of sound. The largest model needs several.
_PER_SECOND = 30
_UNKNOWN_SECONDS = 3600
_DOCUMENT_MEMORY = 2 << 30


def missing_extra(language: str) -> str:
    """Return the cause and the mend if files of this language cannot be converted here."""
    extra, module = _NEEDS[language]
    return "" if find_spec(module) else _install(extra)


def conversion(
    common: tuple[float, str, Sequence[str]],
) -> Callable[[tuple[str, str]], bytes | str]:
    """The workers' job: from a language and a file to its stored text, or to why it has none."""
    timeout, model, names = common
    gc.enable()
    warnings.simplefilter("ignore")
    logging.disable()
    if not model:
        _limit_memory()

    def handle(item: tuple[str, str]) -> bytes | str:
        text = Text()
        try:
            with suppress(Full), deadline(timeout):
                _convert(*item, text, timeout, model, names)
        except Unconvertible as reason:
            return str(reason)
        except GraphifyError:
            raise
        except ImportError as error:
            return f"{NOT_THE_FILE}{_install(_NEEDS[item[0]][0])} ({error})"
        except MemoryError:
            return "needs too much memory: split it, or list it in .graphifyignore"
        except Exception:  # A library meets a broken file with any error at all.
            return DAMAGED
        return text.stored() if text else "no text: list it in .graphifyignore"

    return handle


def _convert(
    language: str, file: str, text: Text, timeout: float, model: str, names: Sequence[str]
) -> None:
    if language == RECORDING:
        from graphify.features.documents import speech

        with deadline(timeout + _PER_SECOND * (speech.seconds_of(file) or _UNKNOWN_SECONDS)):
            speech.convert(file, text, model, names)
    elif language == "pdf":
        from graphify.features.documents import pdf

        pdf.convert(file, text)
    else:
        from graphify.features.documents import office

        (office.convert_docx if language == "docx" else office.convert_xlsx)(file, text)


def _install(extra: str) -> str:
    return f"needs an extra: {install_command(extra)}"


def _limit_memory() -> None:
    """A few kilobytes of PDF can unpack to gigabytes. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as status, suppress(ValueError):
            limit = int(status.read().split()[0]) * resource.getpagesize() + _DOCUMENT_MEMORY
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
