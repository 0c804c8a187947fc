"""`graphify query` and `graphify benchmark`, from source files to their output."""

import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphify.features.ask import search_text
from graphify.features.ask.ranking import rank
from graphify.features.ask.searching import ask, relevant_files
from graphify.index.text import update_text
from graphify.model.terms import terms
from graphify.project.clusters import partition
from graphify.project.reader import read_graph
from graphify.store.text import TextStore

FILES = {
    "shop/gate.py": "class Auth:\n    def check(self): ...\n",
    "shop/billing.py": (
        "from shop.bank import transfer\n\n\n"
        "# Gives the money back.\ndef refund_order(order):\n    transfer(order)\n\n\n"
        "def unrelated(): ...\n"
    ),
    "shop/bank.py": "def transfer(x):\n    wire(x)\n\n\ndef wire(x): ...\n",
    "tests/test_billing.py": "def test_refund_order():\n    'refund the order'\n",
    "notes.unknown": "Refund an order by telephone.\n",
    "picture.bin": "\0\0\0\0zebra\0\0\0\0",
}


@pytest.fixture
def project(repo):
    repo.commit(FILES)
    return repo


def answer(project, question, at=None, **options):
    with read_graph(project.path, at=at) as reader:
        return ask(reader, question, **options)


def files(project, question, at=None):
    with read_graph(project.path, at=at) as reader:
        return relevant_files(reader, question)


def names(found):
    return [step.node.name for step in found.steps]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("getHTTPResponse", "get http response gethttpresponse"),
        ("__init__(a, URLs)", "init urls"),
        ("größe_ändern", "größe ändern größeändern"),
        ("处理错误", "处 理 错 误 处理错误"),
    ],
)
def test_terms(text, expected):
    assert terms(text).split() == expected.split()


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("how are orders refunded?", "refund_order"),
        ("refundOrder", "refund_order"),
        ("how does authentication work", "Auth"),
        ("transf", "transfer"),
        ("money", "refund_order"),
        ('"money" AND (* NEAR \udcff', "refund_order"),
    ],
)
def test_the_best_symbol(project, question, name):
    assert names(answer(project, question))[0] == name


def test_code_outranks_tests_and_plain_text_which_are_still_found(project):
    assert files(project, "refund order")[0] == "shop/billing.py"
    assert files(project, "tests of refund order")[0] == "tests/test_billing.py"
    assert files(project, "telephone") == ["notes.unknown"]
    assert files(project, "zebra") == []
    assert files(project, "picture") == ["picture.bin"]


def test_a_bare_name_leads_to_its_definition_and_not_its_keenest_users(project):
    uses = "".join(f"def lazy_compile_{n}():\n    lazy_compile()\n" for n in range(9))
    project.write({f"lazy/compile{n}.py": f"from h import lazy_compile\n{uses}" for n in range(12)})
    project.write({"h.py": "def lazy_compile(): ...\n"})
    assert files(project, "lazy_compile")[0] == "h.py"
    assert names(answer(project, "lazy_compile()"))[0] == "lazy_compile"
    assert files(project, "lazy compile")[0].startswith("lazy/")


def test_a_passage_gains_from_the_one_before_it(project):
    turns = ["Nice day.", "Where was your holiday?", "In Peru.", "Bye.", "Hello.", "The end."]
    project.write({"talk.md": "".join(f"## T{n}\n{text}\n" for n, text in enumerate(turns))})
    found = names(answer(project, "holiday"))
    assert found[0] == "T1" and "T2" in found and "T5" not in found


def test_accents_do_not_matter(project):
    project.write({"menu.py": "def a(): 'Café größe'\n\n\ndef b(): 'thé'\n\n\ndef c(): 'milk'\n"})
    assert [names(answer(project, word))[0] for word in ("cafe", "größe", "milk")] == [*"aac"]


def test_workers_make_the_same_index_and_dropped_words_are_cleared(project, monkeypatch):
    monkeypatch.setattr("graphify.index.text._FILES_PER_WORKER", 1)
    index = TextStore(None)
    for word, anew in (("pear ", 7), ("plum", 1), ("fig", 7)):
        project.write({"long.md": word * (200_000 if word == "pear " else 1)})
        with read_graph(project.path) as reader:
            snapshot, alone = reader.project.work_tree(reader.project.settings), TextStore(None)
            assert len(update_text(index, reader.graph, snapshot, workers=2)) == anew
            update_text(alone, reader.graph, snapshot, workers=1)
        assert rank(index, "refund pear fig") == rank(alone, "refund pear fig")


def test_signatures_show_no_default_that_may_be_a_secret(project):
    project.write({"db.py": "def connect(dsn='hunter2'): ...\n"})
    for command in ("query", "explain"):
        for form in ((), ("--json",)):
            assert "(dsn='…')" in project.graphify(command, "connect", *form).stdout


def test_the_walk(project):
    assert names(answer(project, "money")) == ["refund_order", "transfer"]
    assert names(answer(project, "money", depth_first=True))[-1] == "wire"
    assert "wire" not in names(answer(project, "money", depth_first=True, depth=1))
    assert names(answer(project, "money", contexts=["inherits"])) == ["refund_order"]
    assert names(answer(project, "money", seeds=["wire"])) == ["wire", "transfer", "refund_order"]


def test_every_budget_is_kept_and_the_files_stay(project):
    whole = answer(project, "refund transfer")
    for budget in range(40, 250):
        cut = search_text.within(whole, budget)
        assert search_text.size(search_text.lines(cut)) <= 4 * budget
        assert (cut.files, len(cut.steps) + cut.omitted) == (whole.files, len(whole.steps))
    project.write({".graphifyrc": "query_budget=1\n"})
    assert answer(project, "money").omitted == 2


def test_the_command(project):
    lines = project.graphify("query", "money unicorn", "--budget=500").stdout.splitlines()
    assert lines[1:3] == ["1. shop/billing.py", "Found nowhere: unicorn."]
    assert lines[4].startswith("NODE refund_order() [src=shop/billing.py loc=L5 community=")
    assert "EDGE refund_order() --calls [EXTRACTED]--> transfer() at=shop/billing.py:L6" in lines
    record = json.loads(project.graphify("query", "money", "--json").stdout)
    assert record["files"] == [{"path": "shop/billing.py", "score": 1}]
    assert record["edges"][0]["target"] == record["nodes"][1]["id"] == "shop/bank.py::transfer"
    assert project.graphify("query", "unicorn").stdout.startswith("No path, name")
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("words", "code"), [([" "], 2), (["a", "--depth", "7"], 2), (["a", "--seed", "nobody"], 4)]
)
def test_bad_input(project, words, code):
    done = project.graphify("query", *words, check=False)
    assert (done.returncode, done.stderr[:9]) == (code, "graphify:")


def test_a_revision_and_the_work_tree_differ(project):
    assert files(project, "money") == ["shop/billing.py"]
    project.write({"shop/billing.py": "", "purse.py": "money = 1\n"})
    for _ in range(2):
        assert files(project, "money") == ["purse.py"]
        assert files(project, "money", at="HEAD") == ["shop/billing.py"]


def test_a_bare_graph_is_searched_by_name(project, tmp_path):
    project.graphify("extract", ".", "--no-cluster")
    copy = shutil.copy(project.path / "graphify-out" / "graph.json", tmp_path / "copy.json")
    with read_graph(graph_file=copy) as reader:
        found = ask(reader, "refunded money")
    assert (names(found)[0], found.missing, found.full_text) == ("refund_order", ["money"], False)


def test_first_queries_at_once_and_a_damaged_index(project):
    with ThreadPoolExecutor(3) as pool:
        outputs = set(pool.map(lambda _: project.graphify("query", "money").stdout, range(3)))
    (project.path / ".git" / "graphify" / "text.db").write_bytes(b"rubbish" * 999)
    assert outputs == {project.graphify("query", "money").stdout}


def test_updates_read_what_changed_and_equal_a_fresh_index(repo):
    chance, words, index = random.Random(1), ["apple", "pear", "plum", "fig"], TextStore(None)
    for step in range(10):
        file = repo.path / f"{chance.choice(words)}.py"
        if file.exists() and chance.random() < 0.4:
            file.unlink()
        else:
            body = " ".join(chance.choices(words, k=step + 1))
            file.write_text(f"def {chance.choice(words)}():\n    '{body}'\n")
        with read_graph(repo.path) as reader:
            snapshot, fresh = reader.project.work_tree(reader.project.settings), TextStore(None)
            assert update_text(index, reader.graph, snapshot) == [file.name] * file.exists()
            update_text(fresh, reader.graph, snapshot)
        assert rank(index, "apple fig") == rank(fresh, "apple fig")


def test_benchmark_counts_the_corpus_and_shows_what_went_unanswered(project):
    questions = ("--question", "money", "--question", "unicorn")
    result = json.loads(project.graphify("benchmark", "--json", *questions).stdout)
    characters = sum(len(text) for path, text in FILES.items() if path.endswith(".py"))
    assert (result["corpus_files"], result["corpus_tokens"]) == (4, -(-characters // 4))
    money, unicorn = result["questions"]
    assert money["answer_tokens"] == -(-len(project.graphify("query", "money").stdout) // 4)
    assert not unicorn["answered"]
    assert result["reading_ratio"] == round(money["reading_tokens"] / money["answer_tokens"], 1)
    output = project.graphify("benchmark").stdout
    assert "how are errors handled (unanswered)" in output
    assert "size, not correctness" in output


def test_communities_are_shown_once_they_are_known(project):
    assert not answer(project, "money").communities
    with read_graph(project.path) as reader:
        community = partition(reader.project, reader.graph).community_of("shop/bank.py::transfer")
    assert answer(project, "money").communities["shop/bank.py::transfer"] == community.name
