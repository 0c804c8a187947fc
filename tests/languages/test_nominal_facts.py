"""Java, Kotlin and C# record the same facts of the same program."""

import pytest

from graphify.extract import extract
from graphify.languages.registry import LANGUAGES
from graphify.model import expressions as ex

SOURCES = {
    "java": """
        @Route(value = "/a", order = 2) abstract class Shop extends Base {
            static final String ROOT = "/api";
            @Column("sum") private int total;
            @Override protected abstract void close();
            void open(int id) { send("/x/" + id, true); total = 1; int n = this.total; }
        }""",
    "kotlin": """
        @Route(value = "/a", order = 2) abstract class Shop : Base() {
            const val ROOT: String = "/api"
            @Column("sum") private var total = 0
            protected abstract override fun close()
            fun open(id: Int) { send("/x/$id", true); total = 1; val n = this.total }
        }""",
    "csharp": """
        [Route(value: "/a", order = 2)] abstract class Shop : Base {
            const string ROOT = "/api";
            [Column("sum")] int total;
            protected abstract override void close();
            void open(int id) { send($"/x/{id}", true); total = 1; var n = this.total; }
        }""",
}


@pytest.mark.parametrize("language", SOURCES)
def test_annotations_modifiers_literals_and_writes(language):
    facts = extract(LANGUAGES[language], SOURCES[language].encode())
    shop, root, total, close = (
        facts.interface[f"Shop{member}"][0] for member in ("", ".ROOT", ".total", ".close")
    )
    (route,), (column,) = shop.decorators, total.decorators
    assert ex.last_name(route[1]) == "Route"
    assert {name: value[1] for name, value in ex.placed(route[2])} == {"value": "/a", "order": 2}
    assert (column[2][0][1], root.value[1]) == ("sum", "/api")
    assert (total.node, total.visibility, close.visibility) == (
        "Shop.total",
        "private",
        "protected",
    )
    assert {*close.flags} == {"abstract", "override"}

    uses = [each for each in facts.references if each.source == "Shop.open"]
    ((url, flag),) = (each.target[2] for each in uses if each.relation == "calls")
    assert (url[0], url[1][0][1], len(url[1]), flag[1]) == (ex.JOINED, "/x/", 2, True)
    contexts = [each.context for each in uses if ex.last_name(each.target) == "total"]
    assert sorted(contexts) == ["", "write"]


def test_a_top_level_kotlin_function_keeps_its_annotations():
    source = b'@Bean\n@Named("a")\nfun f() {}\n\n@Module\nobject S\n'
    bean, named = extract(LANGUAGES["kotlin"], source).interface["f"][0].decorators
    assert (ex.last_name(bean), ex.last_name(named[1]), named[2][0][1]) == ("Bean", "Named", "a")
