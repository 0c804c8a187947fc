import pytest

from graphify.model.text import decode

TEXT = "exclude=caf\u00e9/\n# \u20ac\n"
WIDE = ["utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", *WIDE])
def test_without_a_mark(encoding, line_break):
    assert decode(TEXT.replace("\n", line_break).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE, "utf-32-le", "utf-32-be"])
def test_with_a_mark(encoding):
    assert decode(f"\ufeff{TEXT}".encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (b"", ""),
        (b"\x81\xe9", "\x81\xe9"),
        (b"\xff\xfea\0b", "a\ufffd"),
        (b"one stray \0 in a line", "one stray \0 in a line"),
    ],
)
def test_anything_decodes(raw, text):
    assert decode(raw) == text
