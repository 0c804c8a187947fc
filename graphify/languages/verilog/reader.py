"""Design units, classes and routines; instances, imports, includes, macros and calls."""

from __future__ import annotations

import re
from collections.abc import Sequence

from graphify.languages.shared.blocks import MAX_STEPS, Blocks
from graphify.languages.shared.tokens import Token, Tokens, read_branches, scan
from graphify.model import expressions as ex
from graphify.model import kinds
from graphify.model.expressions import Expr
from graphify.model.facts import Facts, skipped

#: (TYPE_OF, name, variable): the class that `variable = new` makes an object of.
TYPE_OF = "verilog type of"

_TOKEN = re.compile(
    r"""(?P<skip>//.*|/\*(?s:.*?)(?:\*/|\Z)|\(\*(?!\s*\))[^;]{0,500}?\*\)
      |`undef\s+\w+|`(?:resetall|(?:end)?celldefine)\b
      |`(?:timescale|default_nettype|pragma|line|(?:begin|end)_keywords)\b.*)
    |(?P<if>`ifn?def\s+\w+)|(?P<else>`else\b|`elsif\s+\w+)|(?P<endif>`endif\b)
    |(?P<define>`define[ \t]+\w+(?:\\\n|.)*)
    |(?P<macro>`\w+)
    |(?P<string>"(?:\\(?s:.)|[^"\\\n])*")
    |(?P<number>\d[\w.]*|'[sS]?[bodhBODH]\s*[\w?]+|\$[\w$]+)
    |(?P<name>[A-Za-z_][\w$]*|\\\S+)
    |(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<mark>::|[<>=!]=+|\S)""",
    re.VERBOSE,
)
_COQ_OR_V = re.compile(
    r"^(?:(?:From \S+ )?Require|Definition|Inductive|Lemma|Theorem|(?:pub )?fn) ", re.MULTILINE
)
_UNITS = {
    **dict.fromkeys(("module", "macromodule", "program", "primitive", "checker"), "module"),
    "interface": "module",
    "package": "namespace",
    "class": "class",
}
_ENDS = {
    **{f"end{word}": (kind,) for word, kind in _UNITS.items()},
    **dict.fromkeys(("endfunction", "endtask"), ("function", "method", "constructor")),
}
#: Regions with a syntax of their own, in which nothing is looked for.
_OPAQUE = {"covergroup": "endgroup", "specify": "endspecify", "table": "endtable"}
_KEYWORDS = frozenset(
    """alias always always_comb always_ff always_latch and assert assign assume automatic before
    begin bind bit break buf bufif0 bufif1 byte case casex casez chandle clocking cmos const
    constraint context continue cover deassign default defparam disable dist do edge else end
    endcase endclocking endgenerate endproperty endsequence enum event expect export extends extern
    final first_match for force foreach forever fork generate genvar if iff implements implies
    import initial inout input inside int integer intersect join join_any join_none let local
    localparam logic longint modport nand negedge new nmos nor not notif0 notif1 null or output
    packed parameter pmos posedge priority property protected pulldown pullup pure rand randc
    randcase real realtime ref reg release repeat restrict return s_eventually s_until sequence
    shortint shortreal signed soft solve static string strong struct supply0 supply1 throughout time
    timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 type typedef union unique unique0
    unsigned until until_with uwire var virtual void wait wand weak while wire with within wor xnor
    xor bins binsof covergroup coverpoint cross function ignore_bins illegal_bins task""".split()  # noqa: SIM905
)
_BUILT_IN = ("bit", "byte", "int", "logic", "string")
_BEFORE_STATEMENT = (";", ")", "begin", "end", "else", "fork", "initial")


def read(text: str) -> Facts:
    if _COQ_OR_V.search(text) and "endmodule" not in text:
        return skipped("another language: it looks like Coq or V")
    return read_branches([*scan(_TOKEN, text)], lambda tokens: _Reader(text, tokens).read())


class _Reader:
    def __init__(self, text: str, tokens: Sequence[Token]) -> None:
        self.text = text
        self.out = Blocks(text)
        self.t = Tokens(tokens)
        #: The positions of names that are declared there, and so are no uses.
        self.declared: set[int] = set()

    def read(self) -> Facts:
        at = 0
        while at < len(self.t):
            at = self._step(at)
        for line in self.t.unpaired:
            self.out.stumble(line)
        return self.out.finish()

    def _is_name(self, at: int) -> bool:
        word = self.t.word(at)
        special = word in _KEYWORDS or word in _UNITS or word in _ENDS
        return self.t[at].kind == "name" and not special

    def _step(self, at: int) -> int:
        t, out = self.t, self.out
        kind, word, line = t[at][:3]
        if kind in ("define", "macro"):
            self._directive(at)
        elif kind != "name" or t.word(at - 1) in (".", "::", "#", "@") or at in self.declared:
            pass
        elif word in _ENDS:
            self._close(_ENDS[word], line)
        elif word in _UNITS:
            return self._unit(at)
        elif word in ("function", "task"):
            return self._routine(at)
        elif word in _OPAQUE:
            out.declare(t.word(at + 1), "field", ex.OUTSIDE)
            return t.find(at, _OPAQUE[word]) + 1
        elif word == "typedef":
            self._typedef(at)
        elif word in ("import", "export") and t.word(at + 2) == "::":
            return self._import(at)
        elif word == "bind":
            return at + 2
        elif word in ("property", "sequence", "let") and self._is_name(at + 1):
            out.declare(t.word(at + 1), "variable")
            return at + 2
        elif word in _BUILT_IN and out.block.kind != "module":
            self._variables(self._past_ranges(at + 1), ex.OUTSIDE)
        elif self._is_name(at) and not self._declaration(at):
            self._chain(at)
        is_block = kind == "name" and word.startswith(("begin", "end", "fork", "join"))
        is_labelled = is_block and not self._is_name(at) and t.word(at + 1) == ":"
        return at + 3 if is_labelled else at + 1

    def _close(self, closed: tuple[str, ...], line: int) -> None:
        out = self.out
        if out.block.kind not in closed:
            out.stumble(line)
        if any(block.kind in closed for block in out.block.outwards()):
            while out.block.kind not in closed:
                out.close(line)
            out.close(line)

    def _directive(self, at: int) -> None:
        out, token = self.out, self.t[at]
        if token.kind == "define":
            name = re.split(r"\W+", token.text)[2]
            out.open(f"`{name}", "macro", token.line, parent=out.top)
            out.close(token.line + token.text.count("\n"))
        elif token.text == "`include" and self.t[at + 1].kind == "string":
            path = self.t.word(at + 1).strip('"')
            out.note("include", (out.block.key, path))
            out.refer("includes", ex.module(path), token.line, "import")
        elif not token.text.startswith(("`__", "`include")):
            relation = "calls" if self.t.word(at + 1) == "(" else "references"
            out.refer(relation, ex.name(token.text), token.line, "macro")
            name = self._scoped(at)[1]
            if self._is_name(name) and self.t[name].line == self.t[name - 1].line:
                self.declared.add(name)  # The macro names a module, and this is its instance.

    def _unit(self, at: int) -> int:
        t, out = self.t, self.out
        name = at + 1 + (t.word(at + 1) in ("automatic", "static"))
        if not self._is_name(name) or t.word(at - 1) in ("typedef", "extern", "(", ","):
            return at + 1
        if t.word(at) == "interface" and t.word(at - 1) == "virtual":
            return at + 1
        if t.word(at) != "class" and out.block.name == t.word(name):
            return name + 1  # The same header, for another branch of an `ifdef.
        kind = _UNITS[t.word(at)]
        signature = f"{t.word(at)} {t.word(name)}"
        outer = out.block.key
        out.open(t.word(name), kind, t[name].line, signature=signature)
        relation, base, end = "", name + 1, t.find(name, ";")
        while kind == "class" and base < end:
            relation = {"extends": "inherits", "implements": "implements"}.get(
                t.word(base), relation
            )
            if relation and self._is_name(base):
                self.declared.add(base)
                type, base = self._scoped(base, outer)
                out.inherit(relation, ex.instance(type), t[base - 1].line)
            else:
                base = t.after(base)
        return name + 1

    def _routine(self, at: int) -> int:
        t, out = self.t, self.out
        ports = t.find(at, "(", ";")
        while t.word(ports - 1) == "#":
            ports = t.find(t.after(ports), "(", ";")
        end, name = t.find(ports, ";"), t.word(ports - 1)
        if t[ports - 1].kind != "name" or ports - 1 == at:
            return at + 1
        before = {t.word(at - back) for back in range(1, 5) if t.find(at - back, ";") > at}
        if "export" in before:
            return end
        if out.block.kind in kinds.FUNCTIONS:
            out.stumble(t[at].line)
            out.close(t[at].line)
        owner = out.block
        if t.word(ports - 2) == "::":
            key = ".".join(filter(None, (owner.key, t.word(ports - 3))))
            owner = out.known.get(key, owner)
        kind = "function" if owner.kind != "class" else "constructor" if name == "new" else "method"
        signature = self.text[t[at].start : t[end].start]
        block = out.open(name, kind, t[at].line, parent=owner, signature=signature)
        result = at + 1 + (t.word(at + 1) in ("automatic", "static"))
        if self._is_name(result) and self._is_name((typed := self._scoped(result))[1]):
            block.type = ex.instance(typed[0])
            out.refer("references", block.type, t[at].line, "return_type")
        if before & {"extern", "pure", "import"}:
            block.is_prototype = True
            out.close(t[end].line)
            return end
        return ports

    def _typedef(self, at: int) -> None:
        t, out = self.t, self.out
        end = t.find(at, ";")
        names = [n for n in range(at + 1, end) if self._is_name(n) and t.find(n, ";") == end]
        if not names or t.word(at + 1) in _UNITS or end == at + 2:
            return
        self.declared.add(names[-1])
        block = out.open(t.word(names[-1]), "type", t[at].line)
        out.close(t[end].line)
        block.type = ex.instance(self._scoped(at + 1)[0]) if self._is_name(at + 1) else ex.OUTSIDE

    def _import(self, at: int) -> int:
        t, out = self.t, self.out
        while t.word(at + 2) == "::":
            package = t.word(at + 1)
            out.note("import", (out.block.key, package, t.word(at + 3)))
            out.refer("imports", ex.name(f"{package}::"), t[at].line, "import")
            at += 4
        return at

    def _scoped(self, at: int, scope: str | None = None) -> tuple[Expr, int]:
        """A name like `a::b #(...)`, and the position after it."""
        t = self.t
        found = ex.name(t.word(at), self.out.block.key if scope is None else scope)
        for _ in range(MAX_STEPS):
            at = t.after(at + 2) if t.word(at + 1) == "#" else at + 1
            if t.word(at) != "::":
                break
            at += 1
            found = ex.member(found, t.word(at))
        return found, at

    def _past_ranges(self, at: int) -> int:
        while self.t.word(at) == "[":
            at = self.t.after(at)
        return at

    def _declaration(self, at: int) -> bool:
        """Two names in a row declare an instance, or variables of a named type."""
        t, out = self.t, self.out
        named, name = self._scoped(at)
        if t.word(name) == "." and self._is_name(name + 2):
            name += 2  # An interface's modport.
        name = self._past_ranges(name)
        if not self._is_name(name):
            return False
        type = ex.instance(named)
        if t.word(self._past_ranges(name + 1)) == "(":
            out.refer("instantiates", type, t[at].line, "instance")
        else:
            out.refer("references", type, t[at].line, "type")
        self._variables(name, type)
        return True

    def _variables(self, name: int, type: Expr) -> None:
        t, out = self.t, self.out
        while self._is_name(name) and name not in self.declared:
            self.declared.add(name)
            if out.block.kind in kinds.FUNCTIONS:
                out.block.locals[t.word(name)] = type
            else:
                out.declare(t.word(name), "field", type)
            self._new(type, self._past_ranges(name + 1))
            name = t.find(name, ",", ";")
            if t.word(name) != "," or t.word(name + 2) not in (",", ";", "=", "(", ")"):
                break
            name += 1

    def _new(self, variable: Expr, at: int) -> None:
        t = self.t
        if (t.word(at), t.word(at + 1)) == ("=", "new") and t.word(at + 2) != "[":
            type = variable if variable and variable[0] == ex.INSTANCE else None
            made = ex.call(type or ex.instance((TYPE_OF, ex.last_name(variable), variable)))
            self.out.refer("instantiates", made, t[at].line, "call")

    def _chain(self, start: int) -> None:
        t, out = self.t, self.out
        word = t.word(start)
        value, at = self._scoped(start)
        if word in ("this", "super"):
            key = next((block.key for block in out.block.outwards() if block.kind == "class"), "")
            value = ex.self_(key) if word == "this" else ex.super_(key)
        elif at == start + 1:
            value = out.local(word) or value
        for _ in range(MAX_STEPS):
            at = self._past_ranges(at)
            bare = t.word(at) == ";" and t.word(start - 1) in _BEFORE_STATEMENT
            if t.word(at) == "(" or (bare and t[at - 1].kind == "name"):
                value = ex.call(value)
                out.refer("calls", value, t[at - 1].line, "call")
                at = t.after(at)
            if bare or t.word(at) != "." or t[at + 1].kind != "name":
                break
            value, at = ex.member(value, t.word(at + 1)), at + 2
        self._new(value, at)
