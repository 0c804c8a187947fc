"""Real PDFs and Office files, made by other libraries than those that read them where possible."""

import io


def pdf(*pages, bookmarks=(), password=None):
    """A page is a list of lines, each a text or (text, size); None is a scanned page.

    A bookmark is (title, level, page number).
    """
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas = Canvas(file, encrypt=password, invariant=True)
    for number, lines in enumerate(pages, 1):
        canvas.bookmarkPage(str(number))
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0)
        for place, line in enumerate(lines or ()):
            words, size = (line, 10) if isinstance(line, str) else line
            canvas.setFont("Helvetica", size)
            canvas.drawString(40, 800 - 30 * place, words)
        canvas.showPage()
    for place, (title, level, number) in enumerate(bookmarks):
        canvas._destinations[f"mark{place}"] = canvas._destinations[str(number)]
        canvas.addOutlineEntry(title, f"mark{place}", level)
    canvas.save()
    return file.getvalue()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def xlsx(**sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)
