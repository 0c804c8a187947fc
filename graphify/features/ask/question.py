"""From a question to the words to look for."""

from __future__ import annotations

from graphify.model.terms import terms

#: The spellings of one word of a question -> how much each counts.
Spellings = dict[str, float]

_FILLER = """
    a about an and are as at be been by can could did do does for from get gets happen happens has
    have how if implemented in into is it its me my of on or our should show that the their there
    these this to was we were what when where which who why will with work works would you
"""
#: Words that programs use for one another.
_ALIKE = """
    error exception, database db, directory dir folder, configuration config settings,
    authentication auth login, context ctx, message msg, delete remove, argument arg,
    environment env, application app, entry main, function func
"""
_LOOSE = 0.5
_SHORTEST_PREFIX = 4
_LONGEST_PREFIX = 6
_MOST_WORDS = 32


def words(question: str) -> list[str]:
    """Return the words that say what is asked about; failing that, all of them."""
    found = list(dict.fromkeys(terms(question).split()))
    filler = set(_FILLER.split())
    return ([word for word in found if word not in filler] or found)[:_MOST_WORDS]


def spellings(word: str) -> Spellings:
    """Return the word, and at a discount what it may be short for, shortened to, or called."""
    loose = [f"{word}*"] if len(word) >= _SHORTEST_PREFIX else []
    # An abbreviation drops much of its word: `auth` is one, and the `hand` of "handled" is not.
    longest = min(len(word) - _SHORTEST_PREFIX, _LONGEST_PREFIX)
    loose += [word[:length] for length in range(_SHORTEST_PREFIX, longest + 1)]
    for group in map(str.split, _ALIKE.split(",")):
        if word in group or word.removesuffix("s") in group:
            loose += group
    return {**dict.fromkeys(loose, _LOOSE), word: 1.0}
