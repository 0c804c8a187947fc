"""`graphify context`, from source files to its output."""

import json

import pytest

from graphify.__main__ import main

FILES = {
    "requirements.txt": "flask\ncelery\n",
    "shop/billing.py": """\
from shop.bank import transfer


# Gives the money back.
def refund(order, password="hunter2"):
    return transfer(order.total)


class Ledger:
    rate = 3

    def post(self):
"""
    + "".join(f"        self.step({n}, 'an entry in the ledger')\n" for n in range(60))
    + "        self.reconcile()\n\n    def close(self):\n        return self.rate\n",
    "shop/bank.py": 'def transfer(x):\n    """Wire it.\n\n    At length.\n    """\n    return x\n',
    "shop/web.py": """\
from celery import shared_task
from flask import Flask
from shop.billing import refund

app = Flask(__name__)


@app.route("/refunds", methods=["POST"])
def create():
    nightly.delay()
    return refund(1)


@shared_task
def nightly():
    refund(2)
""",
    "shop/hooks.yaml": "on_cancel: shop.billing.refund\n",
    "tests/test_bank.py": "from shop.billing import refund\n\n\ndef test_back():\n    refund(0)\n",
}


@pytest.fixture
def context(repo, monkeypatch, capsys):
    repo.commit(FILES)
    monkeypatch.chdir(repo.path)

    def run(*words, code=0):
        assert main(["context", *words]) == code
        return "".join(capsys.readouterr())

    return run


def test_a_name_brings_all_that_an_edit_needs(context):
    lines = context("refund").splitlines()
    assert lines[:4] == [
        "## shop/billing.py:L5-L6 refund()",
        "4\t# Gives the money back.",
        '5\tdef refund(order, password="…"):',
        "6\t    return transfer(order.total)",
    ]
    assert {
        '2\t    """Wire it.',
        "6\t    return x",
        "- refund() -> transfer() L6",
        "  L11 create(): return refund(1)",
        "  L1: on_cancel: shop.billing.refund",
        "- POST /refunds shop/web.py:L8 -> create() -> refund()",
        "- job nightly() shop/web.py:L15 -> refund()",
        "- tests/test_bank.py: test_back L4",
    } <= {*lines}
    assert "- tests/test_bank.py, through refund(): test_back L4" in context("transfer")
    assert "11\t    return refund(1)" in context("POST /refunds")


def test_a_question_may_lack_its_quotes(context):
    answer = context("who gives the money back")
    assert answer.startswith("## shop/billing.py:L5-L6 refund()")
    assert context("who", "gives", "the", "money", "back") == answer
    assert context("unicorn").startswith("No symbol matches")
    assert "Did you mean" in context("Ledger.pots", code=4)
    assert "Name a symbol" in context(" ", code=2)


def test_what_is_too_long_is_shown_in_part(context):
    outline = context("Ledger", "--budget=300")
    assert "Ledger (in part)" in outline and "def close" in outline and "Raise --budget" in outline
    assert "73\t        self.reconcile()" in context("where is it reconciled", "Ledger.post")
    assert "73\t        self.reconcile()" in context("who will reconcile", "--budget=300")


@pytest.mark.parametrize("asked", ["refund", "Ledger", "shop/web.py", "refund of a ledger entry"])
def test_the_budget_is_kept(context, asked):
    for budget in (50, 120, 300, 700):
        assert len(context(asked, f"--budget={budget}")) <= 4 * budget


def test_json_and_a_revision(context, repo):
    repo.write({"shop/bank.py": "def transfer(x):\n    return -x\n"})
    assert "return -x" in context("transfer")
    found = json.loads(context("transfer", "--at", "HEAD", "--json"))
    assert found["source"][0]["lines"][-1] == {"line": 6, "text": "    return x"}
    assert [node["label"] for node in found["jobs"][0]] == ["nightly()", "refund()", "transfer()"]
    assert found["uses"][0]["dependants"][0]["source_file"] == "shop/billing.py"
    assert "hunter2" not in json.dumps(found)
