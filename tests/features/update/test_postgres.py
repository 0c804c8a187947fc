"""`extract --postgres`, against a server that these tests start on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from glob import glob
from pathlib import Path

import pytest

psycopg = pytest.importorskip("psycopg")

STORED = "graphify-out/semantic/postgres/postgres.sql"
PASSWORD = "pw-of-the-reader"
SCHEMA = f"""
CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}';
CREATE SCHEMA audit;
CREATE TABLE members (id serial PRIMARY KEY, "Full Name" text, token text DEFAULT 'secret-1');
CREATE TABLE loans (member_id int REFERENCES members, day date) PARTITION BY RANGE (day);
CREATE TABLE loans_rest PARTITION OF loans DEFAULT;
CREATE TABLE audit.log (what text);
CREATE INDEX by_day ON loans (day);
CREATE VIEW names AS SELECT "Full Name" FROM members WHERE token <> 'secret-2';
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN -- secret-3
    INSERT INTO audit.log (what) VALUES ('secret-4' || $q$secret-5$q$); RETURN NEW; END $$;
CREATE TRIGGER noted AFTER INSERT ON members FOR EACH ROW EXECUTE FUNCTION note('secret-6');
INSERT INTO members (token) VALUES ('secret-7');
"""


@pytest.fixture(scope="module")
def port():
    initdb = shutil.which("initdb") or max(glob("/usr/lib/postgresql/*/bin/initdb"), default="")
    if not initdb or os.name == "nt":
        pytest.skip("PostgreSQL is not installed")
    user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        number = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [Path(initdb).resolve().with_name(program), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "owner", "-A", "trust")
        rules = "host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        Path(folder, "data/pg_hba.conf").write_text(rules)
        options = f"-h 127.0.0.1 -p {number} -c unix_socket_directories= -F"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", options)
        try:
            with psycopg.connect(dsn(number, "owner")) as connection:
                connection.execute(SCHEMA)
            yield number
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def dsn(port, login=f"reader:{PASSWORD}"):
    return f"postgresql://{login}@127.0.0.1:{port}/postgres"


def test_a_role_without_privileges_stores_the_schema_and_no_secret(repo, port):
    repo.commit({"a.py": 'def late(): run("SELECT day FROM loans")\n'})
    said = repo.graphify("extract", "--postgres", dsn(port), "--no-cluster").stdout
    assert f"Stored {STORED} (tables: 3)." in said
    links = {
        (link["source"].partition("::")[2], link["relation"], link["target"].partition("::")[2])
        for link in repo.graph()["links"]
    }
    assert links >= {
        ("late", "reads_from", "loans.day"),
        ("loans.member_id", "references", "members.id"),
        ("names", "reads_from", "members.Full Name"),
        ("by_day", "indexes", "loans"),
        ("members.noted", "executes", "note"),
        ("note", "writes_to", "audit.log.what"),
    }
    assert "Every file in scope was parsed" in repo.graphify("stats").stdout
    for file in filter(Path.is_file, repo.path.rglob("*")):
        content = file.read_bytes()
        assert not any(word.encode() in content for word in (PASSWORD, "secret-", "127.0.0.1"))


def test_a_tracked_schema_is_staged_and_outlives_a_failed_read(repo, port):
    repo.commit({"a.py": "x = 1\n"})
    repo.graphify("init")
    repo.graphify("extract", "--postgres", dsn(port), "--no-cluster")
    repo.git("commit", "-qm", "Track the graph")
    assert repo.git("ls-files", STORED) == STORED
    repo.graphify("extract", "--postgres", dsn(port), "--no-cluster")
    for wrong, status, cause in (
        (dsn(port, "reader:not-the-word"), 1, "password authentication failed"),
        (f"host=127.0.0.1 port={port} password=not-the-word oops", 2, "--postgres takes"),
        (f"host=127.0.0.1 port={port}not-the-word", 2, "--postgres takes"),
    ):
        failed = repo.graphify("extract", "--postgres", wrong, check=False)
        assert (failed.returncode, cause in failed.stderr) == (status, True)
        assert "not-the-word" not in failed.stderr
    assert repo.git("status", "--porcelain") == ""
