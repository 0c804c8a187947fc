"""The definitions and uses in Lisp forms. An unknown macro's arguments are taken for code."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from graphify.languages.lisp import tags
from graphify.languages.lisp.forms import Form, parse
from graphify.languages.shared.outline import Outline
from graphify.model import expressions as ex
from graphify.model.expressions import Expr
from graphify.model.facts import Facts

_ROUTINES = ("defun", "defmacro", "defgeneric", "defmethod", "define-compiler-macro")
_VARIABLES = ("defvar", "defparameter", "defconstant", "define-constant", "define-symbol-macro")
_BINDERS = ("let", "let*", "do", "do*", "prog", "prog*", "symbol-macrolet")
_SELECTORS = ("case", "ecase", "ccase", "typecase", "etypecase", "ctypecase")
_DESTRUCTURING = ("destructuring-bind", "multiple-value-bind", "with-slots", "with-accessors")
_NO_CODE = ("quote", "declare", "declaim", "go", "deftype", "defsetf")
#: Operators whose first argument is not evaluated.
_LABELLED = ("block", "return-from", "the", "eval-when")
_LOOP_VARIABLES = ("for", "as", "with", "and", "into")
_LOOP_WORDS = frozenset(
    """= above across always append appending being below by collect collecting count counting do
    doing downfrom downto each else end finally from hash-key hash-keys hash-value hash-values if
    in initially maximize maximizing minimize minimizing named nconc nconcing never of of-type on
    repeat return sum summing the then thereis to unless until upfrom upto using when
    while""".split()  # noqa: SIM905
)


class Place(NamedTuple):
    """The node that code belongs to, and the (namespace, symbol)s that are bound around it."""

    source: str = ""
    bound: frozenset[tuple[str, str]] = frozenset()

    def binding(self, namespace: str, symbols: Iterable[str]) -> Place:
        return Place(self.source, self.bound | {(namespace, symbol) for symbol in symbols})


def read(text: str) -> Facts:
    forms, error = parse(text)
    reader = _Reader(text)
    reader.walk_all(forms, Place())
    return reader.outline.facts(f"syntax error: line {error}" if error else "")


class _Reader:
    def __init__(self, text: str) -> None:
        self.outline = Outline(text)
        self.package = "cl-user"
        #: (package, name, namespace) -> key. The methods of one function share a node.
        self.keys: dict[tuple[str, str, str], str] = {}

    def walk_all(self, forms: Iterable[Form], at: Place) -> None:
        for form in forms:
            self.walk(form, at)

    def walk(self, form: Form, at: Place) -> None:
        if form.kind == "list" and form.items:
            self._list(form, at)
        elif form.kind == "symbol":
            self._use(form, tags.VARIABLE, "references", at)
        elif form.kind == "#'" and form.at(0).head != "lambda":
            self._use(form.at(0), tags.FUNCTION, "references", at)
        elif form.kind == "`":
            self._template(form.at(0), at)
        elif form.kind in ("#'", "#."):
            self.walk(form.at(0), at)

    def _list(self, form: Form, at: Place) -> None:
        head, second, rest = form.head, form.at(1), form.items[2:]
        word = head.rpartition(":")[2]
        if head == "in-package":
            self.package = second.designated
        elif word in ("defpackage", "define-package"):
            self._package(form)
        elif word == "defsystem":
            self._system(form)
        elif head in _ROUTINES:
            self._routine(form, at)
        elif word in _VARIABLES and second.symbol:
            self.walk_all(rest, self._define(form, second, "variable", tags.VARIABLE, at))
        elif head in ("defclass", "define-condition") and second.symbol:
            self._class(form, at)
        elif head == "defstruct" and (second.symbol or second.head):
            self._structure(form, at)
        elif head == "export" and second.kind == "'":
            names = [item.designated for item in second.at(0).items or second.items]
            self.outline.note("export", (form.at(2).designated or self.package, tuple(names)))
        elif head == "lambda":
            self.walk_all(rest, self._parameters(second, at))
        elif head in _BINDERS:
            inner = at
            for binding in second.items:
                self.walk_all(binding.items[1:2], at if head == "let" else inner)
                inner = inner.binding(tags.VARIABLE, [binding.symbol or binding.head])
            self.walk_all([step for binding in second.items for step in binding.items[2:]], inner)
            self.walk_all([*rest[0].items, *rest[1:]] if rest and head[:2] == "do" else rest, inner)
        elif head in ("flet", "labels", "macrolet"):
            inner = at.binding(tags.FUNCTION, [_name(local.at(0)) for local in second.items])
            for local in second.items:
                seen = self._parameters(local.at(1), inner if head == "labels" else at)
                self.walk_all(local.items[2:], seen)
            self.walk_all(rest, inner)
        elif head in _DESTRUCTURING:
            self.walk_all(rest[:1], at)
            self.walk_all(rest[1:], at.binding(tags.VARIABLE, _symbols(second)))
        elif head == "cond":
            self.walk_all([part for clause in form.items[1:] for part in clause.items], at)
        elif head in (*_SELECTORS, "handler-case", "restart-case"):
            self.walk(second, at)
            for clause in rest:
                if head == "handler-case":
                    self._use(clause.at(0), tags.CLASS, "references", at)
                inner = at if head in _SELECTORS else self._parameters(clause.at(1), at)
                self.walk_all(clause.items[1 if head in _SELECTORS else 2 :], inner)
        elif head in ("handler-bind", "restart-bind"):
            self.walk_all([*(binding.at(1) for binding in second.items), *rest], at)
        elif head == "loop":
            self._loop(form.items[1:], at)
        elif head == "function":
            self.walk(Form("#'", form.line, form.end_line, items=[second]), at)
        elif head in _LABELLED:
            self.walk_all(rest, at)
        elif head not in _NO_CODE:
            self._call(form, word, at)

    def _call(self, form: Form, word: str, at: Place) -> None:
        head, second, arguments = form.head, form.at(1), form.items[1:]
        if not head:
            self.walk_all(form.items if form.at(0).head == "lambda" else arguments, at)
            return
        self._use(form.at(0), tags.FUNCTION, "calls", at)
        if head in ("funcall", "apply") and second.kind in ("'", "#'") and second.at(0).symbol:
            self._use(arguments.pop(0).at(0), tags.FUNCTION, "calls", at)
        elif head in ("make-instance", "make-condition", "error", "signal") and second.kind == "'":
            self._use(second.at(0), tags.CLASS, "instantiates", at)
        elif head == "setf":
            arguments = form.items[2::2]
            for place in form.items[1::2]:
                arguments += place.items[1:] if place.head else [place]
                if place.head and (tags.FUNCTION, place.head) not in at.bound:
                    setter = Form("symbol", place.line, place.line, f"(setf {place.head})")
                    self._use(setter, tags.FUNCTION, "calls", at)
        elif word.startswith("def") and not at.source:
            # By custom, it defines its first argument, though as what is only plain for `*this*`.
            if name := second if second.symbol else second.at(0) if second.head else None:
                is_variable = name.symbol[0] == name.symbol[-1] in "*+"
                namespace = tags.VARIABLE if is_variable else ""
                at = self._define(form, name, namespace or "function", namespace, at)
            arguments = arguments[1:]
        elif word.startswith(("with-", "do-", "dolist", "dotimes")) or "let" in word.split("-"):
            # By custom, these bind: `(name value)`, or a list of such.
            for binding in second.items if second.at(0).items else [second]:
                self.walk_all(binding.items[1:], at)
                at = at.binding(tags.VARIABLE, [binding.head])
            arguments = arguments[1:] if second.items else arguments
        self.walk_all(arguments, at)

    def _loop(self, items: list[Form], at: Place) -> None:
        previous = ""
        for item in items:
            word = item.symbol.lstrip(":")
            if previous in _LOOP_VARIABLES and word not in _LOOP_WORDS:
                at = at.binding(tags.VARIABLE, _symbols(item))
            elif word not in _LOOP_WORDS and word not in _LOOP_VARIABLES and previous != "using":
                self.walk(item, at)
            previous = word

    def _template(self, form: Form, at: Place) -> None:
        """What a backquote unquotes is code. The rest will be, so its operators are mentioned."""
        if form.kind.startswith(","):
            self.walk(form.at(0), at)
        elif form.head in (*_BINDERS, "flet", "labels"):
            bound = [part for binding in form.at(1).items for part in binding.items[1:]]
            for item in (*(bound if form.at(1).kind == "list" else [form.at(1)]), *form.items[2:]):
                self._template(item, at)
        else:
            if form.head:
                self._use(form.at(0), tags.FUNCTION, "references", at)
            for item in form.items:
                self._template(item, at)

    def _routine(self, form: Form, at: Place) -> None:
        name, rest = form.at(1), form.items[2:]
        while rest and rest[0].symbol not in ("", "nil"):  # A method's qualifiers.
            rest = rest[1:]
        if not rest or not _name(name):
            return
        kind = "macro" if "macro" in form.head else "function"
        signature = f"({form.head} {name} {rest[0]})"
        at = self._define(form, name, kind, tags.FUNCTION, at, signature)
        if form.head == "defgeneric":
            for method in (option for option in rest[1:] if option.head == ":method"):
                parts = [part for part in method.items[1:] if not part.symbol.startswith(":")]
                if parts:
                    self.walk_all(parts[1:], self._parameters(parts[0], at))
        else:
            self.walk_all(rest[1:], self._parameters(rest[0], at))

    def _parameters(self, listed: Form, at: Place) -> Place:
        required = True
        for parameter in listed.items:
            required = required and not parameter.symbol.startswith("&")
            if required and len(parameter.items) == 2 and parameter.at(1).symbol:
                self._use(parameter.at(1), tags.CLASS, "references", at)
            elif not required:
                self.walk_all(parameter.items[1:2], at)
            named = [parameter] if required else [parameter.at(0), parameter.at(2)]
            at = at.binding(
                tags.VARIABLE, [parameter.symbol, *(s for n in named for s in _symbols(n))]
            )
        return at

    def _class(self, form: Form, at: Place) -> None:
        at = self._define(form, form.at(1), "class", tags.CLASS, at)
        for parent in form.at(2).items:
            self._use(parent, tags.CLASS, "inherits", at)
        for slot in form.at(3).items:
            for option, value in zip(slot.items[1::2], slot.items[2::2], strict=False):
                if option.symbol in (":reader", ":writer", ":accessor"):
                    self._generated(_name(value), slot, at, "method")
                elif option.symbol == ":initform":
                    self.walk(value, at)

    def _structure(self, form: Form, at: Place) -> None:
        written = form.at(1)
        name = written if written.symbol else written.at(0)
        at = self._define(form, name, "struct", tags.CLASS, at)
        options = {option.head or option.symbol: option.at(1) for option in written.items[1:]}
        if ":include" in options:
            self._use(options[":include"], tags.CLASS, "inherits", at)
        prefix = options[":conc-name"].designated if ":conc-name" in options else f"{name}-"
        for option, usual in ((":predicate", f"{name}-p"), (":copier", f"copy-{name}")):
            self._generated(options[option].symbol if option in options else usual, name, at)
        makers = [option.at(1).symbol for option in written.items if option.head == ":constructor"]
        for maker in makers or [f"make-{name}"]:
            self._generated(maker, None, at)
        for slot in form.items[2:]:
            if slot.symbol or slot.head:
                self._generated(
                    ("" if prefix == "nil" else prefix) + (slot.symbol or slot.head), slot, at
                )
                self.walk_all(slot.items[1:2], at)

    def _package(self, form: Form) -> None:
        package = form.at(1).designated
        key = self.outline.define(f":{package}", "namespace", form.line, form.end_line)
        self.outline.note("package", (package, package, key))
        for option in form.items[2:]:
            word, names = option.head, [item.designated for item in option.items[1:]]
            used = word in (":use", ":mix", ":use-reexport", ":mix-reexport")
            imports = word.endswith("import-from")
            for other in option.items[1:] if used else option.items[1:2] if imports else ():
                self.outline.use(key, "imports", ex.module(other.designated), other.line)
            if word == ":nicknames":
                for name in names:
                    self.outline.note("package", (name, package, key))
            elif word == ":local-nicknames":
                pairs = [
                    (pair.at(0).designated, pair.at(1).designated) for pair in option.items[1:]
                ]
                self.outline.note("nickname", (package, tuple(pairs)))
            elif imports and names:
                self.outline.note("import", (package, tuple((n, names[0]) for n in names[1:])))
            elif word in (":export", ":shadow"):
                self.outline.note(word[1:], (package, tuple(names)))
            if used:
                self.outline.note("use", (package, tuple(names)))
            if word.endswith("reexport"):
                self.outline.note("reexport", (package, tuple(names)))

    def _system(self, form: Form, folder: str = "") -> None:
        """An ASDF system, or a module of one, includes its components' files."""
        pairs = zip(form.items[2::2], form.items[3::2], strict=False)
        options = {key.symbol: value for key, value in pairs}
        name = options.get(":pathname") or (form.at(1) if form.head.startswith(":") else None)
        path = "/".join(filter(None, (folder, name.text.lstrip("#:") if name else "")))
        if form.head == ":file":
            self.outline.use("", "includes", ex.module((f"{path}.lisp",)), form.line)
        for component in options[":components"].items if ":components" in options else ():
            self._system(component, path)

    def _define(
        self, form: Form, name: Form, kind: str, namespace: str, at: Place, signature: str = ""
    ) -> Place:
        package, text = self._split(_name(name))
        place = (package, text, namespace)
        if (key := self.keys.get(place)) is None:
            span = (form.line, form.end_line)
            key = self.outline.define(text, kind, *span, signature=signature[:240], distinct=True)
            self.keys[place] = key
        role = "method" if form.head in ("defmethod", "define-compiler-macro") else "own"
        if namespace:
            self.outline.note("symbol", (namespace, text, package, key, role))
        return Place(key, at.bound)

    def _generated(self, name: str, form: Form | None, at: Place, role: str = "own") -> None:
        """A function that a type brings along. Without a form, it is a constructor: the type."""
        if name not in ("", "nil"):
            package, text = self._split(name)
            key = at.source
            if form is not None:
                key = self.outline.define(text, "method", form.line, form.end_line, owner=key)
            self.outline.note("symbol", (tags.FUNCTION, text, package, key, role))

    def _use(self, form: Form, namespace: str, relation: str, at: Place) -> None:
        name = _name(form)
        if name in ("", "t", "nil") or name[0] in ":#&" or (namespace, name) in at.bound:
            return
        package, text = self._split(name)
        target: Expr = (tags.SYMBOL, text, package, namespace, self.package)
        if relation in ("calls", "instantiates"):
            target = ex.call(target)
        self.outline.use(at.source, relation, target, form.line, "call" * (relation == "calls"))

    def _split(self, name: str) -> tuple[str, str]:
        """A function's or a symbol's package and name."""
        if name.startswith("(setf "):
            package, text = self._split(name[6:-1])
            return package, f"(setf {text})"
        package, _, text = name.rpartition(":")
        return package.rstrip(":") or self.package, text


def _name(form: Form) -> str:
    return f"(setf {form.at(1).symbol})" if form.head == "setf" else form.symbol


def _symbols(form: Form) -> list[str]:
    return [form.symbol, *(symbol for item in form.items for symbol in _symbols(item))]
