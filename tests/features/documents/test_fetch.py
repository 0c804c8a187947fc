"""`add` and `clone`. Every server is the test's own, and every name resolves to one of them."""

import gzip
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.documents import pdf

from graphify.features.documents import web

#: A loopback address that the tests pass off as a public one.
OUTSIDE = "127.0.0.2"
HTML = {"Content-Type": "text/html; charset=iso-8859-1"}
PAGE = """<title>Caf\xe9 "notes"</title><nav>Menu</nav><script>track()</script>
<h2>Refunds<a class="headerlink" href="#r">#</a></h2>
<p>Call <code>add_item</code>, or <a href="shop.py">read on</a>.""".encode("latin-1")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.headers["Host"].partition(":")[0], self.path))
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        for block in [body] if isinstance(body, bytes) else body:
            self.wfile.write(block)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Start a server. `serve.names` gives each host the answers to its lookups, in turn."""
    servers, reach = [], web.reach

    def serve(pages, address="127.0.0.1"):
        try:
            server = ThreadingHTTPServer((address, 0), Handler)
        except OSError:
            pytest.skip(f"needs the address {address}")
        server.pages, server.asked, server.daemon_threads = pages, [], False
        server.handle_error = lambda *_: None
        server.url = lambda path, host="wiki.test": f"http://{host}:{server.server_port}{path}"
        servers.append((server, threading.Thread(target=server.serve_forever, args=(0.01,))))
        servers[-1][1].start()
        return server

    def resolve(host, port, **_):
        if host not in serve.names:
            raise socket.gaierror(socket.EAI_NONAME, "Name not known")
        answers = serve.names[host]
        return [(0, 0, 0, "", (answers.pop(0) if len(answers) > 1 else answers[0], port))]

    serve.names = {"wiki.test": ["127.0.0.1"], "public.test": [OUTSIDE]}
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket, "getfqdn", str)
    monkeypatch.setattr(web, "reach", lambda ip: web.PUBLIC if ip == OUTSIDE else reach(ip))
    yield serve
    for server, thread in servers:
        server.shutdown()
        server.server_close()
        thread.join()


def test_a_page_is_saved_as_markdown_that_names_the_code(shop, serve):
    site = serve({"/a/Notes.html": (200, HTML, PAGE)})
    url = site.url("/a/Notes.html")
    assert shop.say("add", url, "--author", "A: B").startswith("Saved raw/wiki-test-a-notes.md")
    _, head, text = (shop.path / "raw/wiki-test-a-notes.md").read_text("utf-8").split("---\n")
    assert head.startswith(f'source_url: "{url}"\ntitle: "Café \\"notes\\""\nauthor: "A: B"\n')
    link = site.url("/a/shop.py")
    assert text == f'\n# Café "notes"\n\n## Refunds\n\nCall `add_item`, or [read on]({link}).\n'
    assert "Refunds" in shop.say("affected", "add_item")
    assert "Already saved" in shop.say("add", url)
    site.pages["/a/Notes.html"] = (200, HTML, b"<h1>New</h1>")
    assert "Saved raw/wiki-test-a-notes-2.md" in shop.say("add", url)


def test_a_pdf_is_known_by_its_content_behind_a_redirect(shop, serve):
    paper = pdf(["About add_item."])
    packed = {"Content-Type": "application/octet-stream", "Content-Encoding": "gzip"}
    pages = {"/%C3%A9": (302, {"Location": "get?id=1"}, b"")}
    site = serve(pages | {"/get?id=1": (200, packed, gzip.compress(paper))})
    shop.write({".gitignore": "hidden/\n"})
    assert "will not have it" in shop.say("add", site.url("/é"), "--dir", "hidden")
    assert "Run `graphify update`" in shop.say("add", site.url("/é"), "--dir", "papers")
    assert (shop.path / "papers/wiki-test-é.pdf").read_bytes() == paper


def drip():
    for _ in range(100):
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, {}, b""), "answered 404"),
        ((302, {"Location": "/"}, b""), "redirects over 10 times"),
        ((302, {"Location": "file:///shop.py"}, b""), "is no web address"),
        ((302, {"Location": "http://unknown.test/"}, b""), "Name not known"),
        ((200, {**HTML, "Content-Length": "2001"}, b""), "has over"),
        ((200, HTML, b"x" * 2001), "has over"),
        ((200, {**HTML, "Content-Encoding": "gzip"}, gzip.compress(bytes(9000))), "has over"),
        ((200, {**HTML, "Content-Length": "100"}, b"short"), "broke off"),
        ((200, HTML, drip), "took too long"),
        ((200, HTML, b"<script>draw()</script>"), "without JavaScript"),
        ((200, {"Content-Type": "application/zip"}, b"PK"), "gave application/zip"),
    ],
)
def test_a_bad_reply_saves_nothing(shop, serve, monkeypatch, reply, message):
    monkeypatch.setattr(web, "MAX_BYTES", 2000)
    if reply[2] is drip:
        monkeypatch.setattr(web, "SECONDS", 0.2)
        reply = (*reply[:2], drip())
    assert message in shop.say("add", serve({"/": reply}).url("/"), code=1)
    assert shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "url", ["shop.py", "ftp://wiki.test/", "http://a:b@wiki.test/", "http://["]
)
def test_a_bad_address_is_an_error(shop, serve, url):
    assert shop.say("add", url, code=1).startswith("graphify: ")


def test_no_redirect_leads_from_a_public_to_a_private_address(shop, serve):
    inside = serve({"/": (200, HTML, PAGE)})
    outside = serve({"/": (302, {"Location": inside.url("/")}, b"")}, OUTSIDE)
    assert "private address" in shop.say("add", outside.url("/", "public.test"), code=1)
    assert inside.asked == []


def test_the_address_that_was_checked_is_the_one_connected_to(shop, serve):
    outside = serve({"/": (200, HTML, PAGE)}, OUTSIDE)
    serve.names["turncoat.test"] = [OUTSIDE, "127.0.0.1"]
    shop.say("add", outside.url("/", "turncoat.test"))
    assert outside.asked == [("turncoat.test", "/")]


@pytest.mark.parametrize(
    ("reach", "addresses"),
    [
        (web.PUBLIC, "11.0.0.1 2600::1 ::ffff:11.0.0.1 64:ff9b::b00:1"),
        (
            web.PRIVATE,
            "10.0.0.1 192.168.0.1 100.64.0.1 fd00::1 fec0::1 64:ff9b::a00:1 2002:a00:1::",
        ),
        (web.THIS_MACHINE, "127.0.0.1 0.0.0.0 ::1 :: ::ffff:127.0.0.1"),
        (web.NO_SERVER, "169.254.0.1 fe80::1%1 224.0.0.1 ::10.0.0.1"),
    ],
)
def test_addresses_are_told_apart(reach, addresses):
    assert {web.reach(address) for address in addresses.split()} == {reach}


def test_clone_prints_the_folder_and_later_fast_forwards_it(shop, home, tmp_path):
    url, folder = shop.path.as_uri(), home / ".graphify/repos" / tmp_path.name / "repo"
    assert shop.say("clone", url) == f"{folder}\n"
    shop.git("switch", "-qc", "next")
    for name in ("one.py", "two.py"):
        shop.commit({name: ""})
        shop.say("clone", url, "--branch", "next")
        assert (folder / name).exists()
    assert "something else" in shop.say("clone", f"{url}2", "--out", folder, code=1)
    assert "git clone failed" in shop.say("clone", f"{url}2", code=1)
