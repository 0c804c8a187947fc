"""One blob in, its facts out. Opens no file of the project and knows no path.

Imports `model` and `languages` only. A grammar can crash or hang, so call this in a child process.

    source         bytes -> text that is safe to parse
    grammar        parser and queries
    work           the limit on what they may spend on a file
    captures       the vocabulary of the queries
    declarations   first phase: scopes and names
    conversion     second phase: syntax -> expressions, without locals
    scopes         which assignments reach a use
    conventions    routes, SQL in strings, models and environment variables
    output         the finished facts
    standalone     the functions that can be read apart from their file
    reuse          not reading those again in the file's next version
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from graphify.extract.source import Unreadable, decode
from graphify.frameworks.signs import note_hints
from graphify.languages.registry import LANGUAGES, Language
from graphify.model.facts import Facts, skipped

if TYPE_CHECKING:
    from graphify.extract.reuse import Earlier

__all__ = ["extract", "prepare"]

_OWN_RULES = "graphify.frameworks.rules"


def prepare(language: Language) -> None:
    """Load a language's grammar and queries, which `extract` otherwise does on first use."""
    if language.grammar:
        from graphify.extract.grammar import load

        load(language)


def extract(
    language: Language, source: bytes, concepts: bytes | None = None, earlier: Earlier | None = None
) -> Facts:
    """Read one file. Broken source is ordinary input: the facts say what could not be read.

    `concepts` is a model's stored reading of it. `earlier` changes no result, but saves time if
    the versions of a file are read one after another.
    """
    facts = _extract(language, source, earlier)
    facts.interface.pop("", None)  # Half-written code can declare something without a name.
    note_hints(facts, language, source)
    if concepts is None or not language.is_prose or not facts.definitions:
        return facts
    from graphify.languages.prose.concepts import with_concepts

    return with_concepts(facts, concepts)


def _extract(language: Language, source: bytes, earlier: Earlier | None) -> Facts:
    try:
        if language.host:
            return _hosted(language, source)
        if language.grammar:
            from graphify.extract.grammar import load

            return _with_templates(language, source, load(language).read(source, earlier))
        module = f"graphify.languages.{language.folder}.{language.reader}"
        reader = import_module(_OWN_RULES if language.name == "framework" else module)
        text, _ = decode(source)
        try:
            facts: Facts = reader.read(text)
        except ValueError as error:
            return Facts({}, status="partial", problem=f"syntax error: {error}")
        return facts
    except Unreadable as reason:
        return skipped(str(reason))
    except RecursionError:
        return skipped("nested too deeply")


def _with_templates(language: Language, source: bytes, facts: Facts) -> Facts:
    if language.name != "typescript" or b"@Component" not in source.replace(b"\0", b""):
        return facts
    from graphify.languages.templates.angular import with_inline

    return with_inline(facts, decode(source)[0])


def _hosted(language: Language, source: bytes) -> Facts:
    module = language.host if "." in language.host else f"embedded.{language.host}"
    host = import_module(f"graphify.languages.{module}")
    text, problem = decode(source)
    try:
        facts: Facts = host.read(text, _parse)
    except ValueError as error:
        return Facts({}, status="partial", problem=f"syntax error: {error}")
    # A document may declare any encoding, and loses little if that is misread.
    if problem and facts.status == "parsed" and not language.is_prose:
        return facts._replace(status="partial", problem=problem)
    return facts


def _parse(language: str, text: str) -> Facts:
    from graphify.extract.grammar import load

    try:
        return load(LANGUAGES[language]).read(text.encode(errors="replace"))
    except Unreadable as reason:
        return skipped(str(reason))
