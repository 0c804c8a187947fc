"""Transcripts: a line for each phrase with its time, under a heading for about each minute."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import av
import faster_whisper
import onnxruntime

from graphify.features.documents.text import Text, Unconvertible
from graphify.model.errors import GraphifyError

#: FFmpeg goes by content, and would follow a playlist to other files and hosts.
_CONTAINERS = {"format_whitelist": "mp3,wav,ogg,flac,aac,mov,matroska,avi"}
#: Whisper copies the style of its prompt: after a bare list it puts commas everywhere.
_PROMPT = "The code has {}. Now let us see how all of this works."
_SAMPLES = 16_000
_SECTION_SECONDS = 60
_PAUSE_SECONDS = 2
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


def seconds_of(file: str) -> float:
    """Return how long a recording says it is; 0 if it does not say."""
    with av.open(file, container_options=_CONTAINERS, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise Unconvertible("no sound: list it in .graphifyignore")
        return (container.duration or 0) / av.time_base


def convert(file: str, text: Text, model: str, names: Sequence[str]) -> None:
    """Transcribe a file that `seconds_of` has accepted, expecting to hear these names."""
    with open(file, "rb") as stream:
        sound = faster_whisper.decode_audio(stream, _SAMPLES)
    segments, _ = _load(model).transcribe(
        sound,
        # Unlike `initial_prompt`, these reach every window of the recording.
        hotwords=_PROMPT.format(", ".join(names)) if names else None,
        condition_on_previous_text=False,
        vad_filter=True,  # Whisper invents words for silence and music.
        word_timestamps=True,
        temperature=0,  # Sampling would give each run another text.
    )
    section = -float(_SECTION_SECONDS)
    for start, words in (phrase for segment in segments for phrase in _phrases(segment.words)):
        if start >= section + _SECTION_SECONDS:
            section = start
            text.heading(1, clock(section))
        text.words(f"[{clock(start)}] {spelt(words, names)}")
    if not text:
        raise Unconvertible("no speech: list it in .graphifyignore")


def _phrases(words: Sequence[Any]) -> Iterator[tuple[float, str]]:
    """Split a segment at its pauses, which the model never heard and which may be minutes long."""
    first = 0
    for after, word in enumerate(words, 1):
        if after == len(words) or words[after].start - word.end > _PAUSE_SECONDS:
            if said := "".join(word.word for word in words[first:after]).strip():
                yield words[first].start, said
            first = after


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def spelt(words: str, names: Sequence[str]) -> str:
    """Add the code's spelling to a name of several words, which speech does not join."""
    for name in names:
        if len(parts := _WORD.findall(name)) > 1 and name not in words:
            spoken = re.compile(rf"\b{'[ _-]?'.join(parts)}\b", re.IGNORECASE)
            words = spoken.sub(rf"\g<0> [{name}]", words, count=1)
    return words


@cache
def _load(folder: str) -> faster_whisper.WhisperModel:
    onnxruntime.disable_telemetry_events()
    try:
        return faster_whisper.WhisperModel(folder, device="cpu", compute_type="auto")
    except Exception as error:  # Each of its libraries has errors of its own.
        raise GraphifyError(
            f"Cannot load the Whisper model in {folder}: {error}. Delete it and get it again, "
            "or name another with --whisper-model."
        ) from None
