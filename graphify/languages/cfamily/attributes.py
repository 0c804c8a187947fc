"""Blanks the macros that stand for attributes, as in `static int __init setup(void)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from graphify.languages.cfamily.draft import Draft

ARGUMENTS = rb"\((?:[^();{}]|\((?:[^();{}]|\([^();{}]*\))*\))*+\)"
#: By convention only a macro, or something of the compiler's, has such a name. The group is atomic,
#: since `__NAME` fits both ways, which would double the time with each macro in a row.
MACRO = rb"(?>__\w+|_*[A-Z][A-Z0-9_]+\b)"

#: Attributes that could be taken for a name or a type where they stand. Each pattern starts with
#: a literal, which makes it quick to search for.
_KNOWN = [
    re.compile(pattern)
    for pattern in (
        rb"__(?<![\w.>]__)(?:user|kernel|iomem|percpu|rcu|force|bitwise|packed|must_check|init|exit"
        rb"|maybe_unused|always_unused|always_inline|randomize_layout|read_mostly"
        rb"|(?:__)?cacheline_\w+)\b(?!\s*(?:\(|->))",
        rb"__(?<!\w__)(?:aligned|printf|scanf|section|acquires|releases|must_hold)\s*" + ARGUMENTS,
        rb"no(?<!\wno)(?:inline\w*|trace|instr|kprobe_inline)(?=\s+[\w*])",
        rb"absl_(?:nonnull|nullable|nullability_unknown)\b",
        rb"_(?<!\w_)(?:_n|N)(?:ullable|onnull)\b",
        rb"asmlinkage(?<!\wasmlinkage)(?=\s+\w)",
        rb"emit(?<=\semit)(?= +\w+[-.(])",  # Qt's `emit changed();`
    )
]
#: More of them, which are slow to search for. Each is tried only in a file that has its word.
_RARE = {
    b"GUARDED_BY": rb" [A-Z_]*GUARDED_BY\s*" + ARGUMENTS,
    b"ACQUIRED_": rb" [A-Z_]*ACQUIRED_(?:AFTER|BEFORE)\s*" + ARGUMENTS,
    **{
        word: rb" [A-Z]+%s(?=\*|\s+[a-zA-Z*(])" % word
        for word in (b"_NULLABLE", b"_NONNULL", b"_RESTRICT", b"_EXPORT")
    },
    b"INLINE": rb"[ \n][A-Z_]+INLINE\w*(?=\s+[a-zA-Z~\[])",
    **{
        word + b":": rb" (?<=public |rivate |tected )%s(?=:)" % word
        for word in (b"slots", b"Q_SLOTS")
    },
}
#: A macro that is a whole statement, as `Q_OBJECT` is, or that stands before `return`.
_ALONE = re.compile(
    rb"\n[ \t]*+(_*[A-Z][A-Za-z0-9]*_[A-Z0-9_]++)"
    rb"(?: +(?=return\b)|[ \t]*\n(?=\s*+(?:[\w~\[}]|\Z))(?!\s*\w+\([^;]*\{))"
)
_AFTER_ARRAY = re.compile(
    rb"\](?<!\]\])(?<!delete\[\])\s*((?:%s(?:%s)?\s*)+)[;=]" % (MACRO, ARGUMENTS)
)
_CLOSING = re.compile(rb"\s*\}")
_WORD = rb"(?:%s%s|(?:::)?[A-Za-z_]\w*+(?:::~?\w++)*+)" % (MACRO, ARGUMENTS)
_WORDS = re.compile(_WORD)
#: Trying a run at each byte is slow, so this first passes what cannot start one.
_RUN = re.compile(
    rb"(?:[^\w:]++|\w++(?![\s:(])|\w++(?=\s++[^\w:~]))*+"
    rb"(?:(?<![\w:@.])(%s(?:\s++~?%s)++)(?=\s*([*&(<]?))|\w++|:|\Z)" % (_WORD, _WORD)
)
_MAY_BE_MACRO = re.compile(MACRO + rb"|inline")
_IS_MACRO = re.compile(MACRO)
#: A constructor or a destructor.
_HAS_NO_TYPE = re.compile(rb"(?:\b(\w+)::\1|~\w+)$")
_IS_TYPE = re.compile(rb"__(?:[usm]|[lb]e|u?int)\d+[id]?$|\w+_t$")

_PRIMITIVES = frozenset(b"void char short int long float double signed unsigned bool auto".split())
_TAGS = frozenset(b"struct union enum class".split())
#: Nobody writes these after the type.
_LEADING = frozenset(b"static extern virtual explicit friend constexpr consteval".split())
_QUALIFIERS = _LEADING | frozenset(
    b"""const volatile inline register restrict typedef typename
    mutable constinit thread_local final override noexcept _Atomic
    _Noreturn __inline __inline__ __restrict __restrict__ __extension__ __thread __volatile__
    __global__ __device__ __host__ __shared__ __constant__ __forceinline__""".split()
)
#: Words that make a run of words no declaration.
_OTHERS = frozenset(
    b"""return else case new delete goto throw sizeof do using namespace template in and or not
    co_return co_await co_yield requires concept asm __asm__ __asm if public private protected
    """.split()
)


def blank_known(draft: Draft) -> None:
    rare = (re.compile(pattern) for word, pattern in _RARE.items() if word in draft.code)
    for match in [match for pattern in (*_KNOWN, *rare) for match in pattern.finditer(draft.code)]:
        draft.blank(*match.span())
    for line in _alone(draft):
        draft.blank(*line)
    for match in list(_AFTER_ARRAY.finditer(draft.code)):
        draft.blank(*match.span(1))


def _alone(draft: Draft) -> Iterator[tuple[int, int]]:
    position = 0
    while match := _ALONE.search(draft.code, position):
        position, before = match.end(1), draft.before(match.start(1), 20)
        is_item = before.endswith(b"{") and _CLOSING.match(draft.code, position)
        if not before or (before.endswith((b";", b"{", b"}", b"c:", b"e:", b"d:")) and not is_item):
            yield match.span(1)


def blank_surplus(draft: Draft) -> None:
    """A declaration has one type and one name. Any further word in a row with them is a macro."""
    for run in [run for run in _RUN.finditer(draft.code) if run[1]]:
        words = run[1].split()
        if len(words) == 2 and (words[0] in _TAGS or not _MAY_BE_MACRO.search(run[1])):
            continue
        if b"operator" in words or _OTHERS.isdisjoint(words):
            for word in _surplus(draft, run):
                draft.blank(*word.span())


def _surplus(draft: Draft, run: re.Match[bytes]) -> list[re.Match[bytes]]:
    names: list[re.Match[bytes]] = []
    surplus: list[re.Match[bytes]] = []
    typed, previous = False, b""
    for word in _WORDS.finditer(draft.code, *run.span(1)):
        text = bytes(word[0])
        if text in _PRIMITIVES or text in _TAGS:
            surplus, names, typed = surplus + names, [], True
        elif text in _LEADING and not typed:
            surplus += [each for each in names if _likeness(each)[0]]
            names = [each for each in names if not _likeness(each)[0]]
        elif text not in _QUALIFIERS and previous not in _TAGS:
            names.append(word)
        if text.endswith(b"operator"):
            return [each for each in (*surplus, *names[:-2]) if _IS_MACRO.match(each[0])]
        previous = text
    typed = typed or bool(_HAS_NO_TYPE.search(run[1]))
    is_pointed_to = run[2] in (b"*", b"&", b"<")
    follows_type = draft.before(run.start(1), 20).endswith((b"*", b"&"))
    room = (1 if is_pointed_to or follows_type else 2) - typed
    candidates = names[:-1] if run[2] in (b"(", b"<") else names
    ranked = sorted(candidates, key=_likeness, reverse=True)
    return surplus + [w for w in ranked[: max(0, len(names) - room)] if _likeness(w)[0]]


def _likeness(word: re.Match[bytes]) -> tuple[int, int]:
    """How much a word looks like an attribute. Of `BOOL WINAPI`, the longer one is."""
    text = bytes(word[0])
    if b"inline" in text:
        return 3, 0
    if not _IS_MACRO.match(text) or _IS_TYPE.match(text):
        return 0, 0
    if text.startswith((b"__typeof", b"__attribute__")):
        return 4 * text.startswith(b"__attribute__"), 0
    if text.startswith(b"__"):
        return 3, word.start()
    return 1 + (b"_" in text), len(text)
