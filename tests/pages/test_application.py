"""The pages of a small application, used as a newcomer would."""

import base64
import json
import re
import zlib

from playwright.sync_api import expect

SHOP = {
    ".graphifyrc": "forbid=core/ -> web/\n",
    "schema.sql": "CREATE TABLE orders (id int);\nCREATE TABLE audit (id int);\n",
    "web/views.py": """\
from fastapi import APIRouter, FastAPI
from core.orders import place_an_order_for_a_customer

app, router = FastAPI(), APIRouter()
CURRENCY = "EUR"

@router.post("/orders")
def create_order(db):
    return place_an_order_for_a_customer(db)

app.include_router(router, prefix="/api")
""",
    "core/orders.py": """\
import requests
from web.views import CURRENCY

def place_an_order_for_a_customer(db):
    db.execute("INSERT INTO orders (id) VALUES (1)")
    charge()
    charge()
    return charge

def charge():
    requests.post("https://pay.test/charges", json=CURRENCY)
    place_an_order_for_a_customer(None)

class Cart:
    def total(self): ...
""",
    "core/tasks.py": """\
import click
from celery import shared_task

@shared_task
def prune(db):
    db.execute("DELETE FROM audit")

@click.command()
def report(thing):
    return thing.total()
""",
    "core/api_pb2.py": "class Message: ...\n",
    "tests/test_orders.py": "from core.orders import charge\n\ndef test_charge():\n    charge()\n",
    "NOTES.md": "# Version 1.2.3\n\nText.\n",
}
ORDER = "core/orders.py::place_an_order_for_a_customer"


def test_a_newcomer_finds_the_way(repo, page):
    commit = repo.commit(SHOP)
    repo.git("remote", "add", "origin", "https://me:hunter2@github.com/acme/shop.git")
    repo.write({"core/tasks.py": SHOP["core/tasks.py"] + "# not pushed\n"})
    repo.graphify("extract", ".")
    viewer = repo.path / "graphify-out/graph.html"
    data = zlib.decompress(
        base64.b64decode(re.search(r'id="data".*?>(.*?)<', viewer.read_text())[1])
    )
    assert b"hunter2" not in data
    assert str(repo.path).encode() not in data
    page.goto(viewer.as_uri())
    expect(page.locator("h1")).to_have_text("repo")
    check_switches(page)
    check_entry_points(page)
    check_folders(page)
    check_uses(repo, page, f"https://github.com/acme/shop/blob/{commit}")
    check_a_phone(page)
    check_other_pages(repo, page)


def go(page, address, title):
    page.evaluate("address => void (location.hash = address)", address)
    expect(page.locator("h1")).to_have_text(title)


def section(page, title):
    return page.locator("section", has=page.locator("h2", has_text=title))


def check_switches(page):
    def drawn():
        return set(page.evaluate("viewer.stage.scene.inner.map((part) => part.name)"))

    product = {"views.py", "orders.py", "tasks.py", "schema.sql"}
    assert drawn() == product
    page.get_by_label("Tests").check()
    page.get_by_label("Generated").check()
    assert drawn() == product | {"test_orders.py", "api_pb2.py"}
    page.locator("aside .row").first.click()
    expect(page).to_have_url(re.compile(r"#community=\d+&show=generated,tests$"))
    go(page, "#show=docs", "repo")
    expect(page.get_by_label("Docs")).to_be_checked()
    assert drawn() == product | {"NOTES.md"}
    page.get_by_label("Docs").uncheck()


def check_entry_points(page):
    page.keyboard.press("2")
    layers = page.locator(".layer")
    expect(layers.nth(0).locator(".name")).to_have_text(["POST /api/orders", "prune", "report"])
    expect(layers.nth(2).locator(".name")).to_have_text(["orders", "requests", "audit"])
    page.locator(".box").first.focus()
    reached = page.locator(".box:not(.dim) .name")
    expect(reached).to_have_text(["POST /api/orders", "create_order", "orders", "requests"])
    page.keyboard.press("Enter")
    expect(section(page, "Tables").locator(".name")).to_have_text(["orders"])
    expect(page.locator(".box", has_text="charge")).to_be_visible()


def check_folders(page):
    page.keyboard.press("3")
    expect(section(page, "Forbidden")).to_contain_text("core/orders.py:2")
    expect(section(page, "Import cycles")).to_contain_text("orders.py → views.py → orders.py")
    expect(page.locator("g.forbidden")).to_have_count(1)
    section(page, "Close a cycle").locator(".row").click()
    expect(page.locator(".head p")).to_contain_text("leads back")


def check_uses(repo, page, forge):
    go(page, "#node=core/orders.py::charge", "charge")
    expect(page.locator(".head a")).to_have_attribute("href", f"{forge}/core/orders.py#L10")
    second = section(page, "Incoming: calls").locator("a.line").nth(1)
    expect(second).to_have_attribute("href", f"{forge}/core/orders.py#L7")
    page.get_by_text("Show 2 uses in tests").click()
    expect(section(page, "Incoming: calls")).to_contain_text("tests/test_orders.py:4")

    go(page, "#node=core/orders.py::Cart", "Cart")
    answer = json.loads(repo.graphify("affected", "Cart", "--json").stdout)
    assert len(answer["possible"]) == 1
    possible = section(page, "Possible uses").locator("a.line")
    expect(possible).to_have_attribute("href", f"vscode://file{repo.path}/core/tasks.py:10")
    go(page, "#node=core/tasks.py::prune", "prune")
    expect(page.locator("aside")).to_contain_text("No known or possible use")


def check_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    go(page, "#", "repo")
    page.wait_for_function("() => viewer.stage.sigma.getDimensions().width === 390")
    page.evaluate("viewer.stage.paint()")
    at = page.evaluate("viewer.stage.project(viewer.atlas.communities[0])")
    page.locator("#stage").tap(position={"x": at["x"], "y": at["y"]})
    expect(page.locator(".head .kind")).to_have_text("community")
    go(page, "#node=core/orders.py::charge", "charge")
    labels = page.evaluate("viewer.stage.labels.map((box) => [box.left, box.right])")
    assert len(labels) > 3
    assert all(0 <= left <= right <= 390 for left, right in labels)
    go(page, f"#node={ORDER}", "place_an_order_for_a_customer")
    fits = "(each) => each.scrollWidth <= each.clientWidth && each.clientWidth <= 390"
    assert all(page.locator(part).evaluate(fits) for part in ("html", "header", "#trail"))


def check_other_pages(repo, page):
    repo.graphify("export", "callflow-html")
    flows = (repo.path / "graphify-out/repo-callflow.html").read_text()
    assert "Also calls place_an_order_for_a_customer" in flows
    repo.graphify("tree")
    page.goto((repo.path / "graphify-out/GRAPH_TREE.html").as_uri())
    page.locator("summary .name", has_text="NOTES.md").click()
    expect(page.locator("details details .name")).to_have_text(["Version 1.2.3"])
    page.fill("#search", ORDER)
    page.locator("summary .name").click()
    page.get_by_text("Uses (").click()
    # Called twice and then returned: one row, with the lines of the uses.
    charge = page.locator("summary", has_text="charge")
    expect(charge.locator(".detail")).to_have_text("core/orders.py:6, 7, 8")
