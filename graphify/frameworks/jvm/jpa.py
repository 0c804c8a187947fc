"""JPA's entities, and Spring Data's repositories of them.

Spring turns names into snake case and plain Hibernate does not, so either spelling is accepted.
"""

from __future__ import annotations

from inflection import underscore

from graphify.frameworks import tables
from graphify.frameworks.file import File
from graphify.frameworks.schema import table_named
from graphify.frameworks.tables import Column, Model
from graphify.frameworks.uses import Use
from graphify.languages.values import Symbol
from graphify.model import kinds
from graphify.model.facts import Definition
from graphify.model.graph import STRONG

_TO_ONE = {"ManyToOne", "OneToOne"}
#: What has no column in its entity's table, or several.
_ELSEWHERE = {
    *("Transient", "OneToMany", "ManyToMany", "ElementCollection", "Embedded", "EmbeddedId"),
    *("Formula", "JoinFormula", "JoinTable", "JoinColumns", "MapsId", "PrimaryKeyJoinColumn"),
}


def link(file: File) -> None:
    if not file.hints_at("jpa"):
        return
    for definition, symbol in tables.classes(file):
        file.linker.begin_reference()
        said = tables.decorators(file, symbol)
        if "MappedSuperclass" in said:
            tables.bequeath(file, symbol, _columns(file, symbol))
        elif "Entity" in said and _is_jpa(said["Entity"]):
            _entity(file, definition, symbol)
    for use in (
        file.subclasses("*") if "interface" in (d.kind for d in file.facts.definitions) else ()
    ):
        if use.name.endswith("Repository") and "springframework" in use.origin.package:
            _repository(file, use)


def _is_jpa(use: Use) -> bool:
    """A name from an import with `*` has no package."""
    return not use.origin.package or "persistence" in use.origin.package


def _entity(file: File, definition: Definition, symbol: Symbol) -> None:
    ancestors = [
        (a.symbol, tables.decorators(file, a.symbol)) for a in file.linker.ancestors(symbol)
    ]
    entities = [(each, said) for each, said in ancestors if "Entity" in said]
    inheritance = entities[-1][1].get("Inheritance")
    strategy = repr(inheritance.call) if inheritance else ""
    owner, said = entities[0 if "JOINED" in strategy or "TABLE_PER_CLASS" in strategy else -1]
    given = said["Table"].text("name") if "Table" in said else ""
    schema = said["Table"].text("schema") if "Table" in said else ""
    names = _spellings(given, said["Entity"].text("name") or owner.name)
    columns = _columns(file, symbol)
    if len(entities) == 1:
        columns = tables.with_inherited(file, symbol, columns)
    if said.keys() & {"AttributeOverride", "AttributeOverrides"}:
        columns = [each for each in columns if each.line]
    candidates = [table_named(name, schema) for name in names]
    tables.map_model(file, Model(symbol.id, definition.line, candidates, columns, bool(given)))
    for field, member in tables.fields(file, symbol):
        for name, use in tables.decorators(file, member).items():
            if name in ("JoinTable", "CollectionTable") and (joint := use.text("name")):
                tables.map_model(file, Model(symbol.id, field.line, [table_named(joint)]))


def _columns(file: File, owner: Symbol) -> list[Column]:
    """Annotations stand either on the fields or on their getters."""
    getters = [
        (definition._replace(name=definition.name.removeprefix("get")), symbol)
        for definition, symbol in file.symbols
        if symbol.key == f"{owner.key}.{definition.name}" and definition.name.startswith("get")
    ]
    by_getter = any("Id" in tables.decorators(file, getter) for _, getter in getters)
    members = getters if by_getter else tables.fields(file, owner)
    return [column for each in members if (column := _column(file, *each))]


def _column(file: File, field: Definition, member: Symbol) -> Column | None:
    said = tables.decorators(file, member)
    relation = next((said[name] for name in said if name in _TO_ONE), None)
    use = said.get("JoinColumn") or said.get("Column")
    if said.keys() & _ELSEWHERE or member.flagged("transient") or (use and use.keyword("table")):
        return None
    if relation and relation.keyword("mappedBy"):
        return None
    if not said and (field.kind == "property" or tables.kind_of(file, member) == "class"):
        return None  # It is computed, or embedded.
    given = use.text("name").strip('\\"`') if use else ""
    names = _spellings(given, f"{field.name}_id" if relation else field.name)
    return Column(field.name, names, field.line, bool(given) or not relation)


def _spellings(given: str, default: str) -> tuple[str, str]:
    return (given, underscore(given)) if given else (underscore(default), default)


def _repository(file: File, use: Use) -> None:
    """Spring Data writes a query for each method, so each depends on the entity."""
    entities = [symbol.id for each in use.select("@element") for symbol in each.symbols()]
    for definition, method in file.symbols:
        if method.id.startswith(f"{use.scope}.") and definition.kind in kinds.FUNCTIONS:
            for entity in entities:
                file.link(method.id, "references", entity, definition.line, "jpa", STRONG)
