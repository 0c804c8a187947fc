"""What each kind of file is stored as."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from support.documents import pdf, saved, xlsx

from graphify.features.documents import job, text
from graphify.index.pool import Pool
from graphify.languages.prose import extracted

BODY = "The body of the text goes on and on."


@pytest.fixture
def convert(tmp_path):
    def convert(language, content):
        file = tmp_path / f"file.{language}"
        file.write_bytes(content)
        with Pool(job.conversion, (job.TIMEOUT, "", ()), 1) as pool:
            ((_, result),) = pool.map([[(0, (language, str(file)))]])
        return [*filter(None, result.decode().split("\n"))] if isinstance(result, bytes) else result

    return convert


def test_a_pdf_without_headings_has_its_pages(convert):
    lines = convert("pdf", pdf(["One", "# no heading"], [], ["Three"]))
    assert lines == ["# Page 1", "One", "\\# no heading", "# Page 3", "Three"]


def test_bookmarks_are_headings_where_their_titles_stand(convert):
    pages = [("1 Design", 12), BODY], [("Design", 8), "More", "1.1 Retries,", "and why", "Thrice"]
    marks = ("Design", 0, 1), ("Retries, and why", 1, 2), ("Unseen", 0, 3)
    assert convert("pdf", pdf(*pages, ["End"], bookmarks=marks)) == [
        *("# Design {page=1}", BODY, "###### Page 2", "Design", "More"),
        *("## Retries, and why {page=2}", "Thrice", "# Unseen {page=3}", "End"),
    ]


def test_without_bookmarks_larger_lines_are_headings(convert):
    page = [("A title in", 20), ("two lines", 20), BODY, ("42", 30), BODY, ("Part", 14), BODY]
    assert convert("pdf", pdf(page)) == [
        *("# A title in two lines {page=1}", BODY, "42", BODY, "## Part {page=1}", BODY)
    ]


def test_scanned_pages_among_others_are_reported(convert):
    facts = extracted.read("\n".join(convert("pdf", pdf([BODY], None, None))) + "\n")
    assert facts.status == "partial"
    assert facts.problem.startswith("pages without text: 2, from page 2; add a text layer")


def test_word_has_headings_tables_controls_and_tracked_changes(convert):
    document = docx.Document()
    document.add_heading("Design", 1)
    document.styles.add_style("Ours", 1).base_style = document.styles["Heading 2"]
    document.add_paragraph("Limits", "Ours")
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = words
    control = (
        f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p><w:moveFrom><w:r><w:t>old</w:t></w:r>"
        "</w:moveFrom><w:ins><w:r><w:t>new</w:t></w:r></w:ins></w:p></w:sdtContent></w:sdt>"
    )
    document.element.body.append(parse_xml(control))
    assert convert("docx", saved(document)) == ["# Design", "## Limits", "a | b", "new"]


def test_excel_has_a_heading_for_each_sheet(convert):
    book = xlsx(Rates=[["name", None, "rate"], [], ["two\nlines", 1, 0.5]], Empty=[])
    assert convert("xlsx", book) == ["# Rates", "name |  | rate", "two lines | 1 | 0.5", "# Empty"]


def test_a_long_text_is_cut_and_says_so(convert):
    lines = convert("xlsx", xlsx(Data=[["é" * 30_000]] * 40))
    assert text.MAX_BYTES - 10 < len("\n".join(lines).encode()) < 2 << 20
    assert lines[-1] == f"<!-- partial: {text.CUT} -->"


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(26):
            archive.writestr(f"xl/{number}.xml", bytes(10 << 20))
    return file.getvalue()


@pytest.mark.parametrize(
    ("language", "make", "cause"),
    [
        ("pdf", lambda: pdf(None), "scanned"),
        ("pdf", lambda: pdf([BODY], password="secret"), "encrypted"),
        ("pdf", lambda: pdf([BODY])[:300], "corrupt"),
        ("pdf", bytes, "corrupt"),
        ("docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("docx", lambda: xlsx(A=[[1]]), "corrupt"),
        ("docx", lambda: saved(docx.Document()), "no text"),
        ("xlsx", lambda: b"a,b\n", "corrupt"),
        ("xlsx", bomb, "unpacks to over 256 MiB"),
    ],
)
def test_a_file_without_text_gets_a_cause_and_a_mend(convert, language, make, cause):
    said, _, mend = convert(language, make()).partition(": ")
    assert said.startswith(cause)
    assert mend
