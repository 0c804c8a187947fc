import pytest

from graphify.__main__ import main

SHOP = """\
class PaymentGateway:
    def charge_card(self): ...

def add_item(): PaymentGateway().charge_card()
"""


@pytest.fixture
def shop(repo, monkeypatch, capsys):
    """A repository with some code, whose `say` runs a command in this process."""
    repo.commit({"shop.py": SHOP})
    monkeypatch.chdir(repo.path)

    def say(*arguments, code=0):
        exited = main([*map(str, arguments)])
        printed = "".join(capsys.readouterr())
        assert exited == code, printed
        return printed

    repo.say = say
    repo.update = lambda *flags, code=0: say("update", "--no-cluster", *flags, code=code)
    repo.ids = lambda path: [n["id"] for n in repo.graph()["nodes"] if n["source_file"] == path]
    repo.texts = lambda: sorted(repo.path.glob("graphify-out/semantic/text/*"))
    return repo
