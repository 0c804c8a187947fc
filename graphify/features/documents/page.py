"""A web page as Markdown, so that neither its menus nor its scripts end up in the graph."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

_UNREAD = "title, script, style, template, noscript, nav, svg, iframe, img, button, [hidden]"
#: What generators put beside each heading, to link to it.
_PERMALINKS = "a.headerlink, a.anchor, a.hash-link, a.header-anchor"


def as_markdown(html: bytes, charset: str | None, url: str) -> tuple[str, str]:
    """Return the title and the text."""
    page = BeautifulSoup(html, "html.parser", from_encoding=charset)
    title = " ".join(page.title.get_text().split()) if page.title else ""
    for element in page.select(f"{_UNREAD}, {_PERMALINKS}"):
        element.extract()
    content = page.select_one("main, [role=main]") or page
    for link in content.select("a[href]"):  # A relative one would lead into the project.
        with suppress(ValueError):
            link["href"] = urljoin(url, str(link["href"]))
    converter = MarkdownConverter(heading_style="atx", escape_underscores=False, bullets="-")
    text = converter.convert_soup(content).strip()
    if text and title and not content.find("h1"):
        text = f"# {title}\n\n{text}"
    return title, text
