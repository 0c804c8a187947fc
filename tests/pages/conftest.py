import shutil

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)


@pytest.fixture
def page():
    """A browser's tab with a touch screen. An error in a page, or a request, fails the test."""
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        tab, faults = browser.new_page(has_touch=True, offline=True), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda line: line.type == "error" and faults.append(line.text))
        tab.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))
        yield tab
        assert faults == []
