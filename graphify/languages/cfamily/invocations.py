"""Rewrites the uses of macros that are no calls to the grammar, so that it reads them as calls.

list_for_each(p, head) {        list_for_each(p, head); {
static DEFINE_LOCK(lock);       DEFINE_LOCK(lock);
"""

from __future__ import annotations

import re
from typing import NamedTuple

from graphify.languages.cfamily import arguments, dialects
from graphify.languages.cfamily.attributes import ARGUMENTS, MACRO
from graphify.languages.cfamily.draft import Draft
from graphify.languages.cfamily.names import NOT_CALLED

# What a bracket holds.
_FILE, _CLASS, _CODE, _LIST, _PARENTHESES = range(5)

_TOKEN = re.compile(rb"\b([A-Za-z_]\w*+)\s*+\(|[(){};]")
_IS_MACRO = re.compile(MACRO + rb"|\w*[A-Z]{3}\w*_")
_OPENS_NAMESPACE = re.compile(rb'(?:\bnamespace\b[\w\s:]*|extern\s*"\s*")\s*\Z')
_OPENS_RECORD = re.compile(rb"\b(?:(enum)|struct|class|union)\b[^=()]*\Z")
_LEAD = rb"(?:\s*+(?:(?:case\b[^:]*+|\w++\s*+):(?!:)|else\b|do\b))*+"
_STORAGE = re.compile(_LEAD + rb"((?:\s*(?:static|extern|const|inline)\b)*)\s*")
_DECLARES = re.compile(rb"\s*(?!return|else)\w[\w\s]*\*+\s*")
_NEXT = re.compile(rb"(\s*+)(\w+|.?)")
_TRAILING = re.compile(
    rb"(?:\s*(?:const|noexcept|override|final|&+))*+\s*((?:%s(?:\s*%s)?\s*)+)"
    rb"(?=[;{=:]|->|override|const)" % (MACRO, ARGUMENTS)
)
_NAME_IN_PARENTHESES = re.compile(rb"\(\w+\)\s*\(")
#: In `DEFINE_HANDLER(name)(int code) {`.
_PARAMETERS = re.compile(rb"\s*(%s(?:\s*const)?)\s*\{" % ARGUMENTS)
_ONLY_VALUE = re.compile(rb"->|\w\.\w|\(\s*(?:new\b|&|nullptr)|_cast<")
_PLAIN_WORD = re.compile(rb"\s*[A-Za-z_]\w*\s*")


class _Bracket(NamedTuple):
    holds: int
    #: Where the statement around it starts.
    statement: int
    #: The name before a parenthesis, if there is one, and the parenthesis.
    token: re.Match[bytes] | None = None


def mend(draft: Draft) -> None:
    _Scanner(draft).run()


class _Scanner:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._code = draft, draft.code
        self._stack = [_Bracket(_FILE, 0)]
        self._statement = 0

    def run(self) -> None:
        stack = self._stack
        for token in _TOKEN.finditer(bytes(self._code)):
            end = token.end()
            mark = chr(self._code[end - 1])  # A space, if it has been blanked since.
            if mark == "(":
                stack.append(_Bracket(_PARENTHESES, self._statement, token))
            elif mark == ")" and (opening := stack[-1].token):
                self._statement = stack.pop().statement
                self._closed(opening, end)
            elif mark == "{":
                stack.append(_Bracket(self._held(end - 1), self._statement))
                self._statement = end
            elif mark == "}" and len(stack) > 1:
                closed = stack.pop()
                self._statement = closed.statement if closed.holds == _LIST else end
            elif mark == ";":
                self._statement = end

    def _held(self, brace: int) -> int:
        header = self._code[max(self._statement, brace - 400) : brace]
        if record := _OPENS_RECORD.search(header):
            return _LIST if record[1] else _CLASS
        if _OPENS_NAMESPACE.search(header):
            return _FILE
        last = self._draft.before(brace, 20)[-1:]
        return _LIST if last == b"=" or (self._stack[-1].holds == _LIST and last != b")") else _CODE

    def _closed(self, opening: re.Match[bytes], end: int) -> None:
        name, start, place = opening[1], opening.start(), self._stack[-1].holds
        if place == _CODE and name in (b"if", b"for", b"while"):
            self._statement = end
            return
        lead = None if place > _CODE else _STORAGE.fullmatch(self._code, self._statement, start)
        if place in (_FILE, _CLASS) and not self._is_in_value(start):
            is_macro = name and (_IS_MACRO.match(name) or (place == _FILE and b"a" <= name < b"{"))
            if lead and is_macro and name not in NOT_CALLED:
                self._declaring_macro(opening, end, lead)
            else:
                self._declarator(opening, end)
        elif name and name not in NOT_CALLED and self._is_call(opening, end, place):
            arguments.mend(self._draft, opening.end(), end - 1)
            self._end_call(opening, end, place, lead)

    def _is_in_value(self, position: int) -> bool:
        head = self._code[self._statement : position]
        return b"=" in head and b"operator" not in head and b"template" not in head

    def _declarator(self, opening: re.Match[bytes], end: int) -> None:
        """Mend `int (name)(void)` and `int name(void) ATTRIBUTE;`."""
        parenthesis = opening.end() - 1
        is_called = opening[1] and (opening[1] in NOT_CALLED or opening[0][-2:-1].isspace())
        if (is_called or not opening[1]) and _NAME_IN_PARENTHESES.match(self._code, parenthesis):
            self._draft.blank(parenthesis, parenthesis + 1)
            self._draft.blank(end - 1, end)
        elif opening[1] not in NOT_CALLED and not _IS_MACRO.match(opening[1] or b""):
            self._blank_trailing(end)

    def _blank_trailing(self, end: int) -> bool:
        if trailing := _TRAILING.match(self._code, end):
            self._draft.blank(*trailing.span(1))
        return bool(trailing)

    def _declaring_macro(self, opening: re.Match[bytes], end: int, lead: re.Match[bytes]) -> None:
        """Mend a macro that starts a declaration, unless it stands for a type or an attribute."""
        draft, in_class = self._draft, self._stack[-1].holds == _CLASS
        if in_class and self._is_constructor(opening[1]):
            return
        if not in_class and (parameters := _PARAMETERS.match(self._code, end)):
            draft.blank(*parameters.span(1))
        if self._following(end)[1].startswith(b"__"):
            self._blank_trailing(end)
        gap, following = self._following(end)
        stands_alone = b"\n" in gap and not lead[1] and following not in (b"*", b"{", b":", b"=")
        if in_class and (following == b";" or stands_alone):
            self._statement = end + len(gap) + 1 if following == b";" else end
            draft.blank(lead.start(1), self._statement)
        elif following == b";" or stands_alone:
            draft.blank(*lead.span(1))
            arguments.mend(draft, opening.end(), end - 1)
            if following != b";":
                self._end_statement(end)
        elif following == b"{" and not in_class:
            self._function_macro(opening, end)
        elif following == b"=":  # It declares a variable, which has no name that can be told.
            draft.blank(*lead.span(1))
            arguments.mend(draft, opening.end(), end - 1)
            draft.write(end + len(gap), end + len(gap) + 1, b",")
            if self._following(end + len(gap) + 1)[1] == b"{":
                draft.insert(end + len(gap) + 1, b"(int)")

    def _function_macro(self, opening: re.Match[bytes], end: int) -> None:
        """Leave `SYSCALL_DEFINE1(close, unsigned int, fd) {` the arguments that can name it."""
        draft, start = self._draft, opening.end()
        if not opening[1].isupper():
            return
        words = bytes(self._code[start : end - 1]).split(b",")
        if opening[1][-1:].isdigit() or not all(map(_PLAIN_WORD.fullmatch, words)):
            first = re.findall(rb"\w+", draft.text[start : start + len(words[0])].split(b"\n")[0])
            draft.write(start, end - 1, b"_".join(first))
        if not dialects.has_cpp(self._code[:20_000]):
            draft.insert(opening.start(), b"void ")

    def _is_constructor(self, name: bytes) -> bool:
        header = self._code[self._stack[-1].statement : self._statement].partition(b"{")[0]
        return name in re.findall(rb"\w+", header)

    def _is_call(self, opening: re.Match[bytes], end: int, place: int) -> bool:
        """Whether `name(...)` is no declarator and no function type."""
        before = self._draft.before(opening.start(), 20)
        if before.endswith((b"static", b"const")):
            return bool(_IS_MACRO.match(opening[1]))
        if before[-1:].isalnum() or before.endswith((b"_", b">", b"<", b"::", b"~")):
            return before.endswith((b"return", b"else", b"case", b" >", b" <", b"<<", b">>"))
        if self._following(end)[1] == b"(" and b"*" in self._code[opening.end() : end][:1]:
            return False
        if place == _CODE and _DECLARES.fullmatch(self._code, self._statement, opening.start()):
            if _ONLY_VALUE.search(self._code, opening.end() - 1, end):
                self._draft.insert(opening.end() - 1, b" = ")  # Item* item(list->first);
            return False
        return self._following(end)[1] != b">" or self._code.startswith(b" ", end)

    def _end_call(
        self, opening: re.Match[bytes], end: int, place: int, lead: re.Match[bytes] | None
    ) -> None:
        """Separate a call from a block, a statement or another call that follows it directly."""
        gap, following = self._following(end)
        on_next_line = b"\n" in gap and (following[:1].isalpha() or following[:1] in b"_}")
        if place == _CODE and lead:
            if lead[1] and following == b";":
                self._draft.blank(*lead.span(1))
            if following == b"{" or on_next_line or (b"\n" in gap and b"each" in opening[1]):
                self._end_statement(end)
        elif place != _CODE and on_next_line and following != b"}" and _IS_MACRO.match(opening[1]):
            self._draft.insert(end, b",")
            self._separate(end)

    def _following(self, position: int) -> tuple[bytes, bytes]:
        found = _NEXT.match(self._code, position)
        assert found is not None
        return bytes(found[1]), bytes(found[2])

    def _end_statement(self, end: int) -> None:
        self._draft.insert(end, b";")
        self._statement = end + self._separate(end)

    def _separate(self, end: int) -> bool:
        """Keep `attributes` from taking a call for a part of the declaration after it."""
        is_spaced = self._code[end : end + 1].isspace()
        if is_spaced:
            self._code[end] = ord("$")
        return is_spaced
