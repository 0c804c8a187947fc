"""What Ruby, Go and Rust record of calls, declarations and fields."""

from graphify.extract import extract
from graphify.languages.registry import LANGUAGES
from graphify.model import expressions as ex


def plain(value):
    """Return an expression as the Python value that it spells, or else as its last name."""
    tag = value and value[0]
    if tag == ex.KEYWORD:
        return {value[1]: plain(value[2])}
    if tag == ex.SPREAD:
        return "**" if value[2] else "*"
    if tag == ex.CALL:
        return (ex.last_name(value[1]), *map(plain, value[2]))
    if tag in (ex.LITERAL, ex.JOINED):
        return [*map(plain, value[1])] if isinstance(value[1], tuple) else value[1]
    return ex.last_name(value)


def read(language, source):
    facts = extract(LANGUAGES[language], source.encode())
    calls = [plain(each.target) for each in facts.references if each.relation == "calls"]
    writes = [ex.last_name(each.target) for each in facts.references if each.context == "write"]
    return {key: row[-1] for key, row in facts.interface.items()}, calls, sorted(writes)


def test_ruby():
    declared, calls, writes = read(
        "ruby",
        """
        class Shop
          def open(id, rate = 1, *rest, by:, **options, &block)
            get "/x/#{id}", :a, 2, *rest, only: %i[b c], 'to' => { on: false }, **options, &block
            @total = 1
          end
          private attr_reader :total
          protected
          def close = super(1)
        end""",
    )
    options = ({"only": ["b", "c"]}, {"to": [{"on": False}]}, "**")
    assert calls[0] == ("get", ["/x/", "id"], "a", 2, "*", *options)
    assert ("close", 1) in calls
    kinds = [(each.arity, each.passed) for each in declared["Shop.open()"].parameters]
    assert kinds == [("", "position"), ("?", "position"), ("*", ""), ("", "keyword"), ("**", "")]
    visibilities = [declared[f"Shop.{name}()"].visibility for name in ("open", "total", "close")]
    assert visibilities == ["", "private", "protected"]
    assert (declared["Shop.@total"].node, writes) == ("Shop.@total", ["@total"])


def test_go():
    declared, calls, writes = read(
        "go",
        """package shop
        type Till interface { Close() }
        type Shop struct { total int `json:"sum,omitempty"`; Name string }
        func open(s *Shop, id string) {
            send("/x/"+id, true, &Shop{Name: "a"}, []int{1, 2}, rest...)
            s.total++
            pick(1)(2)
        }""",
    )
    assert calls[0] == ("send", ["/x/", "id"], True, [{"Name": "a"}], [1, 2], "*")
    assert ("pick", 1) in calls
    total = declared["Shop.total"]
    assert (total.visibility, plain(total.decorators[0])) == ("package", ("json", "sum,omitempty"))
    assert (declared["Till.Close"].flags, writes) == (("abstract",), ["Name", "total"])


def test_rust():
    declared, calls, writes = read(
        "rust",
        """
        trait Till { fn close(&self); fn count(&self) {} }
        enum State { Open, Shut(u8) }
        struct Shop { #[serde(rename = "sum")] pub(crate) total: u8, name: u8 }
        #[web::get("/a", guard(any), order = 2)]
        pub fn open(shop: Shop, id: Id) {
            send(format!("/x/{}", id), true, Shop { name: 1, ..shop }, &["a"], vec![1]);
            shop.total += 1;
        }""",
    )
    assert calls[0] == ("send", ["/x/", "Id"], True, [{"name": 1}, "**"], ["a"], [1])
    assert plain(declared["open"].decorators[0]) == ("get", "/a", ("guard", "any"), {"order": 2})
    assert plain(declared["Shop.total"].decorators[0]) == ("serde", {"rename": "sum"})
    visibilities = [declared[key].visibility for key in ("open", "Shop.total", "Shop.name")]
    assert visibilities == ["", "crate", "private"]
    assert ["abstract" in declared[f"Till.{name}"].flags for name in ("close", "count")] == [1, 0]
    assert (declared["State.Shut"].node, writes) == ("State.Shut", ["name", "total"])
