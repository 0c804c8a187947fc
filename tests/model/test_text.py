import pytest

from graphify.model.text import decode, decode_edited, is_binary

TEXT = "exclude=caf\u00e9/\n# \u20ac\n"


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_line_breaks(line_break):
    assert decode(TEXT.replace("\n", line_break).encode()) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_is_obeyed(encoding):
    assert decode(f"\ufeff{TEXT}".encode(encoding)) == TEXT


def test_a_stray_byte_costs_only_itself():
    assert decode(TEXT.encode() + b"\xa9") == f"{TEXT}\ufffd"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_settings(encoding):
    assert decode_edited(TEXT.encode(encoding)) == TEXT


def test_a_nul_alone_does_not_make_text_binary():
    assert not is_binary('end = "\0"\n')
    assert is_binary(decode(bytes(range(256))))
