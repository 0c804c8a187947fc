"""Rewrites the valid C and C++ that tree-sitter's grammars reject."""

from __future__ import annotations

import re

from graphify.languages.cfamily.attributes import ARGUMENTS
from graphify.languages.cfamily.draft import Draft

#: Stands before the braces of a default argument, where the grammar needs a type.
ANY_TYPE = b"_"

_NEXT_PARAMETER = rb",\s*[\w:][^{};()]*(?:[\w&*>] \w+|[&*]) ?[=,)]"
_STRING_MACRO = rb"(?:PRI|SCN|_*[A-Z][A-Z0-9]*_|[A-Z]{2})\w*+(?:%s)?" % ARGUMENTS
# Each named group becomes the text, padded with spaces. At an empty group, the text is inserted.
_GAPS = [
    (re.compile(pattern), text)
    for pattern, text in (
        # case 1 ... 5:
        (rb"case [^:;\n]*?(?P<at> \.\.\. [^:;\n]*):", b""),
        # A label before a declaration, a preprocessor line or the end of a block.
        (rb"\n(?!public|private|protected|signals|Q_)\w+:(?P<at>)(?=[ \t]*\n(?:\s*\}| *\n))", b";"),
        # void f(Options options = {})
        (rb"=(?<= =)\s*(?P<at>)(?=\{[^{};]*\}\s*(?:\)|%s))" % _NEXT_PARAMETER, ANY_TYPE),
        # using typename Base<T>::Item;
        (rb"using (?P<at>typename)", b""),
        # (key = Key(text), &key)
        (rb"\((?<=[?:] \()\w+ = [\w:]+%s(?P<at>,)" % ARGUMENTS, b"|"),
        # unsigned{1}
        (rb"(?P<at>unsigned)\{", b"int"),
        # namespace short = ::long;
        (rb"namespace \w+ =\s*(?P<at>::)", b""),
        # return typename T::Item(a);
        (rb"(?P<at>typename)(?<=[(,nt] typename|.[({]typename) (?=[\w:]+::\w+[({,])", b""),
        # template class Box<int>;
        (rb"\n(?P<at>(?:extern )?template)(?=\s+\w[^;{}]*;)", b""),
        # enum : int {
        (rb"enum (?P<at>: [\w: ]+)\{", b""),
        # void f(Item* = nullptr)
        (rb"[*&](?:\s*const)?(?P<at>)(?=\s+=[^=])", b" _"),
        # offsetof(struct box, lid.size)
        (rb"offsetof\([^,()]*,\s*\w+(?P<at>[.\[][^()]*)\)", b""),
        # item->*member
        (rb"(?P<at>->)\*(?![(&])", b" ."),
        (rb"(?P<at>->\*)(?=[(&])", b"+"),
        # unique_ptr<Item*[]>, and template <class T = Item*>
        (rb"(?P<at>\*)\[\]>", b""),
        (rb"= \w+(?P<at>\*+)[>,]", b""),
        # new (Item);
        (rb"new (?P<at>\()\w+(?P<also>\));", b""),
        # void* memory = ::operator new(size);
        (rb"operator(?:(?<=[:?=] operator)|(?<=[ (]::operator))(?P<at> )(?=new|delete)", b"_"),
        # __alignof__(expression)
        (rb"(?P<at>__alignof__)(?=\()", b"sizeof"),
    )
]
#: void (Box::*open)(). It is slow to search for.
_MEMBER_POINTER = re.compile(rb"[( ](\w++(?:::\w++)*+(?:<[\w:, ]*>)?::)\*")
_NEW_POINTER = re.compile(rb"new(?<!\wnew) [\w:<> *]+\*(?=\s*[\[(;])")
_BARE_CONDITION = re.compile(rb"if(?<=\sif) ([A-Z_]+\s*%s)" % ARGUMENTS)
#: The grammar of C++ fails at a macro among adjacent strings, as in `"%" PRIu64 "\n"`.
_AFTER_STRING = re.compile(rb'"(?<!extern " ")(?=\s+%s)' % _STRING_MACRO)
_NEXT_MACRO = re.compile(rb"\s+%s" % _STRING_MACRO)
_NEXT_STRING = re.compile(rb'\s+"')
_ONLY_STRINGS = re.compile(rb"\b(?:_*asm_*|static_assert|_Static_assert|deprecated)\b[^;{}]*\Z")


def mend(draft: Draft) -> None:
    for pattern, text in _GAPS:
        matches = pattern.finditer(draft.code)
        for start, end in [m.span(group) for m in matches for group in pattern.groupindex]:
            if start == end:
                draft.insert(start, text)
            else:
                draft.write(start, end, text)
    for match in list(_MEMBER_POINTER.finditer(draft.code)) if b"::*" in draft.code else ():
        draft.blank(*match.span(1))
    for match in list(_NEW_POINTER.finditer(draft.code)):  # new Item*[size]
        draft.hide(match.start(), match.start() + 3)
        draft.text[match.start() : match.start() + 3] = b"(  "
        draft.insert(match.end(), b"*) new int")
    for condition in list(_BARE_CONDITION.finditer(draft.code)):
        draft.insert(condition.start(1), b"(")
        draft.insert(condition.end(1), b")")
    for string in list(_AFTER_STRING.finditer(draft.code)):
        _join(draft, string.end())


def _join(draft: Draft, position: int) -> None:
    """Make a sum of a string and the macros after it, which keeps them as references."""
    only_strings = _ONLY_STRINGS.search(draft.before(position, 400))
    while macro := _NEXT_MACRO.match(draft.code, position):
        if only_strings:
            draft.blank(*macro.span())
        else:
            draft.insert(position, b" +")
        position = macro.end()
    if not only_strings and _NEXT_STRING.match(draft.code, position):
        draft.insert(position, b" +")
