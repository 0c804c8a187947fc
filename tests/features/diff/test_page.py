"""`diff --format html`."""

import base64
import json
import re
import shutil
import zlib

import pytest

from graphify.features.diff.views.masking import masked_lines

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
BASE = {
    ".graphifyrc": "forbid=shop.py -> main.py\n",
    "shop.py": 'DB = "hunter2"\n\ndef total():\n    return 1\n\ndef pay(x):\n    return x\n',
    "main.py": "import shop\n\ndef main():\n    shop.total()  # <img src=x>\n",
}
HEAD = {
    "shop.py": 'import main\nDB = "hunter3"\n\ndef price():\n    return 1\n\n'
    "def pay(x, y=0):\n    return x\n"
}


def data_of(page):
    packed = re.search(r'id="data"[^>]*>([^<]*)', page)[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def test_it_says_what_the_text_says_and_holds_no_secret(repo):
    repo.commit(BASE)
    unchanged = data_of(repo.graphify("diff", "--format", "html").stdout)["review"]
    assert (unchanged["grade"], unchanged["verdict"]) == ("clear", "No change to the graph.")
    repo.write(HEAD)
    data = data_of(repo.graphify("diff", "--format", "html").stdout)
    review = data["review"]

    def words(pieces):
        return "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces)

    said = [review["verdict"], words(review["summary"])]
    for section in review["sections"]:
        said += [section["title"], *(words(row["pieces"]) for row in section["rows"])]
    assert " ".join(said).split() == repo.graphify("diff").stdout.split()
    lines = [line for excerpt in review["excerpts"] for line in excerpt["lines"]]
    assert [1, 0, 'DB = "…"'] in lines and [0, 2, 'DB = "…"'] in lines
    assert "hunter" not in json.dumps(data)
    assert {"broken", "forbidden", "cyclic"} <= {*data["edges"]["mark"].values()}


@pytest.mark.parametrize(
    ("path", "text", "kept"),
    [
        ("a.py", "token = fetch(f'hunter2')  # it's 'hunter2'", "token = fetch("),
        ("a.py", 'X = """\n  hunter2\n"""\n@app.get("/v1/users/{id}")', '"/v1/users/{id}"'),
        ("a.py", "# password: hunter2\ndef f(password: str): ...", "f(password: str)"),
        ("a.ts", 'import a from "left-pad"\nconst b = `\nhunter2`', '"left-pad"'),
        ("a.js", 'split(/"/)\nuse("hunter2")\nnext()', "next()"),
        ("a.rs", "fn f<'a>(x: &'a str) {\n  g(\"a\n  hunter2\");\n}", "fn f<'a>(x: &'a str)"),
        ("a.go", "/* password: hunter2 */\n//token=hunter2\nrun()", "run()"),
        ("a.rb", "x = <<~TEXT\n  hunter2\nTEXT\ngo", "go"),
        ("a.rb", "x = %q(hunter2).strip", "strip"),
        ("a.lua", "x = [[\nhunter2]] go()", "go()"),
        ("a.sh", "DB=hunter2 run", "run"),
        (".env", "DB=hunter2", "DB="),
        ("application.properties", "db.url=hunter2", "db.url"),
        ("compose.yml", "db: hunter2", ""),
    ],
)
def test_source_is_masked_with_each_line_in_place(path, text, kept):
    lines = masked_lines(path, text)
    assert len(lines) == text.count("\n") + 1
    assert "hunter2" not in "".join(lines) and kept in "".join(lines)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_verdict_leads_to_the_source_and_the_picture_on_a_phone(repo, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    repo.commit(BASE)
    repo.write(HEAD)
    repo.graphify("diff", "--format", "html", "--out", str(tmp_path / "diff.html"))
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        phone = {"has_touch": True, "viewport": {"width": 390, "height": 800}}
        page = browser.new_page(offline=True, **phone)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto((tmp_path / "diff.html").as_uri())
        expect(page.locator(".grade h1")).to_contain_text("1 broken reference, 1 new import cycle")
        first = page.locator(".finding").first
        expect(first.locator(".here")).to_contain_text("shop.total()  # <img src=x>")
        expect(first.locator(".gone")).to_contain_text("def total():")
        expect(first.locator(".new", has_text="def price():")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        first.locator("button").press("Enter")
        expect(first.locator(".here")).to_be_hidden()

        first.locator("a").first.tap()
        expect(page.locator(".head .kind")).to_have_text("broken function")
        expect(page.locator("#status")).to_contain_text("forbidden")
        page.locator("#panel a.name", has_text="price").tap()
        expect(page.locator(".told").first).to_have_text("Was shop.py::total")
        page.get_by_role("link", name="Verdict").tap()
        expect(first).to_be_visible()
    assert faults == []
