"""`CREATE TABLE`, `ALTER TABLE` and `CREATE INDEX`.

These are read from tokens: every vendor has clauses for them that no parser knows, and none of
those may cost a table its node.
"""

from __future__ import annotations

from graphify.languages.sql.script import Script
from graphify.languages.sql.tokens import (
    Name,
    Tokens,
    at,
    closing,
    find,
    listed,
    name_at,
    separated,
    skip,
)
from graphify.languages.sql.uses import TABLE, Use, column
from graphify.model.graph import ALTERS

_CONSTRAINTS = ("CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK")
#: These start a constraint in one dialect, and are names of columns in another.
_KEYS = ("KEY", "INDEX", "FULLTEXT", "SPATIAL", "EXCLUDE", "PERIOD")
_NOT_COLUMNS = (*_CONSTRAINTS, *_KEYS, "PARTITION", "DEFAULT")
_CONDITION = "IF NOT EXISTS ONLY"


def create_table(script: Script, tokens: Tokens, index: int, fate: str) -> tuple[str, int]:
    """Return the table's key, and the index of the query that fills it or else the length."""
    table, after = name_at(tokens, index)
    key = script.define(TABLE, "table", table, tokens, after, fate)
    items = listed(tokens, after)
    for item in items:
        if item[0].word == "LIKE":
            _inherit(script, key, table, item, 1)
        else:
            _element(script, table, item)
    rest = closing(tokens, after) + 1 if items else after
    if not items and (parent := skip(tokens, rest, "LIKE PARTITION OF")) > rest:
        _inherit(script, key, table, tokens, parent)
    elif not items:
        script.inherit(table, None)
    for parent_name in listed(tokens, find(tokens, "INHERITS", rest) + 1):
        _inherit(script, key, table, parent_name, 0)
    return key, find(tokens, "AS", rest) + 1


def alter_table(script: Script, tokens: Tokens) -> None:
    index = skip(tokens, 2, _CONDITION)
    table, after = name_at(tokens, index)
    if not table.name:
        script.complain(tokens)
        return
    adding = False
    for action in separated(tokens[skip(tokens, after, "WITH CHECK NOCHECK *") :]):
        verb, start = action[0].word, skip(action, 1, f"COLUMN {_CONDITION}")
        is_column = at(action, 1).word == "COLUMN" or at(action, start).word not in _NOT_COLUMNS
        if verb == "OWNER":
            continue
        if verb == "RENAME" and find(action, "TO AS", 2) == len(action):
            rename_table(script, tokens, index, name_at(action, skip(action, 1, "TO AS"))[0])
        elif verb == "ADD":
            for item in listed(action, start) or [action[start:]]:
                _add(script, table, item, tokens[index].start)
        elif verb in ("DROP", "RENAME", "CHANGE", "ALTER", "MODIFY") and is_column:
            for item in listed(action, start) or [action[start:]]:
                _change_column(script, table, verb, item)
        elif adding and len(action) > 1 and verb not in ("DROP", "ALTER", "ALGORITHM", "LOCK"):
            _add(script, table, action, tokens[index].start)  # `ADD a int, b int`
            continue
        else:
            script.use("", [Use("references", TABLE, table, tokens[index].start, sure=False)])
        adding = verb == "ADD"


def rename_table(script: Script, tokens: Tokens, index: int, new: Name) -> None:
    old = Use(ALTERS, TABLE, name_at(tokens, index)[0], tokens[index].start)
    if script.undoes(tokens) or not new.name:
        return
    new = Name(new.schema or old.name.schema, new.name)
    key = script.define(TABLE, "table", new, tokens, len(tokens))
    script.use(key, [old], "rename")
    script.inherit(new, old.name)
    script.drop(old)


def create_index(script: Script, tokens: Tokens, index: int) -> None:
    on = find(tokens, "ON", index)
    start = skip(tokens, on + 1, "ONLY")
    table, after = name_at(tokens, start)
    if not table.name:
        return
    name = name_at(tokens, index)[0] if index < on else Name("", "")
    key = script.define("index", "index", name, tokens, len(tokens)) if name.name else ""
    script.use(key, [Use("indexes", TABLE, table, tokens[start].start)])
    names = (token for token in tokens[find(tokens, "(", after) :] if token.name)
    script.use(key, (column("indexes", t.name, t.start, table, sure=False) for t in names))


def _inherit(script: Script, key: str, table: Name, tokens: Tokens, index: int) -> None:
    parent = name_at(tokens, index)[0]
    if parent.name:
        script.use(key, [Use("references", TABLE, parent, tokens[index].start)], "parent")
    script.inherit(table, parent if parent.name else None)


def _add(script: Script, table: Name, item: Tokens, start: int) -> None:
    if item and not script.undoes(item):
        _element(script, table, item)
        script.use("", [Use("references", TABLE, table, start)])


def _change_column(script: Script, table: Name, verb: str, item: Tokens) -> None:
    if not item or not item[0].name:
        return
    use = column(ALTERS, item[0].name, item[0].start, table, sure=False)
    if script.undoes(item):
        script.use("", [use._replace(relation="references")])
        return
    renamed = item[skip(item, 1, "TO") :] if verb in ("RENAME", "CHANGE") else ()
    is_renamed = bool(renamed) and renamed[0].name.lower() not in ("", item[0].name.lower())
    context = "rename" if is_renamed else "drop" if verb == "DROP" else ""
    script.use(script.define_column(table, renamed) if is_renamed else "", [use], context)
    if context:
        script.drop(use)


def _element(script: Script, table: Name, item: Tokens) -> None:
    """A column or a constraint."""
    own = ""
    if not _is_constraint(item):
        if not item[0].name:
            script.inherit(table, None)
            return
        own = script.define_column(table, item)
    index = find(item, "REFERENCES") + 1
    other, after = name_at(item, index)
    if not other.name:
        return
    start = item[index].start
    script.foreign_key(table, "", Use("references", TABLE, other, start))
    ours = [item] if own else listed(item, find(item, "("))
    for mine, theirs in zip(ours, listed(item, after), strict=False):
        script.foreign_key(table, mine[0].name, column("references", theirs[0].name, start, other))


def _is_constraint(item: Tokens) -> bool:
    if item[0].word not in _KEYS:
        return item[0].word in _CONSTRAINTS
    # `KEY by_name (name)` lists columns, where `key varchar(20)` has a size.
    opening = find(item, "(")
    return at(item, 1).word in ("FOR", "USING") or (
        opening <= 3 and bool(at(item, opening + 1).name)
    )
