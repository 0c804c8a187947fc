"""A manifest's text with its keys, and with only those values that are known to be harmless."""

from __future__ import annotations

import re

from graphify.model.secrets import MASK, without_known_secrets

#: Keys whose values name or describe something.
_DESCRIPTIVE = re.compile(
    r"(?:\w+_)?(?:name|type|description|version)|licen[sc]e|authors?|maintainers?|keywords"
    r"|classifiers|readme|homepage|repository|documentation|main|module|types|typings|files"
    r"|workspaces|members|packages?|packagemanager|edition|features|path|include|exclude|remove"
    r"|requires(?:-python)?|dependencies|build-backend|groupid|artifactid|packaging|scope|sdk"
    r"|targetframeworks?|outputtype|rootnamespace|assemblyname|packageid|xmlns(?::\w+)?"
    r"|source|region|bucket|runtime|handler|image|engine",
    re.IGNORECASE,
)
#: TOML's tables whose keys are free, and whose values name packages or code.
_NAMING_TABLE = re.compile(r"dependenc|features|entry-points|project\.(?:gui-)?scripts")

_STRING = r'''"(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*+"'''
_PART = re.compile(
    rf"""(?P<table>^\[\[?[\w"'][^\n=,]*\]$)
    |^[ \t]*\w+(?:[ ]+"[\w.-]+")+[ ]*\{{  # The head of a block in HCL.
    |(?P<key>(?<!\?)(?<!\?[ ]){_STRING}(?=\s*:\s*["\[{{\d\-tfn]|[ ]*=[^=])
        |(?<![\w:-])[\w:-]++(?=[ \t]*=[^=]))
    |(?P<end>\}})
    |(?<=>)(?P<text>[^<>]+)(?=</(?P<tag>[\w.:-]+))
    |(?P<value>\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|{_STRING}|"[^\n]*|(?<![^\s=,\[])'[^'\n]*'
        |(?<=<!\[CDATA\[)(?s:.*?)(?=\]\]>)
        |<<-?(?P<mark>\w+)\n(?s:.*?)\n[ \t]*(?P=mark)$)""",
    re.VERBOSE | re.MULTILINE,
)
_WORD = re.compile(r"""(?:\$\{[\w.\[\]-]*\}|\\[^"\s]|[^\s"'\\])+""")
_HARMLESS = re.compile(
    r"""(?:workspace:)?[\^~<>=!v]*(?:\d{1,4}(?:\.[\dx*]{1,5})*(?:-[a-z]+[.\d]*)?,?|\*)  # A version
    |true|false|latest|\W+|-[a-zA-Z]|--[a-z][a-z-]*|<<-?\w+
    |\$\w+|\$\{[\w.\[\]-]*\}|\$\(\w+\)  # A variable
    |\.{1,2}/[\w./*@-]*|[\w./*@-]+(?:/|\.(?:[cm]?[jt]sx?|py|rs|php|sh|json|toml|ya?ml|xml|md|css))""",
    re.VERBOSE,
)
#: What may stay of a word whose rest is masked: a variable's or an option's name, or a host.
_HARMLESS_START = re.compile(r"(?:[A-Z][A-Z\d_]*|--[a-z-]+)=(?=[^=])|[a-z+]+://[\w.-]+/")
_PROGRAM = re.compile(r"[a-z][a-z-]*\d?")
_BEFORE_PROGRAM = ("&&", "||", "|", ";", "npx", "run")


def shown(text: str) -> str:
    key = table = ""
    in_scripts = False

    def part(found: re.Match[str]) -> str:
        nonlocal key, table, in_scripts
        if found["text"] or found["value"]:
            if _DESCRIPTIVE.fullmatch(found["tag"] or key) or _NAMING_TABLE.search(table):
                return found[0]
            return _harmless_words(found[0], is_command=in_scripts)
        table, key = found["table"] or table, (found["key"] or "").strip('"')
        in_scripts = found["key"] == '"scripts"' or (in_scripts and not found["end"])
        return found[0]

    return without_known_secrets(_PART.sub(part, text))


def _harmless_words(value: str, is_command: bool) -> str:
    """Keep versions, paths, variables and options, and in a command the programs that it runs."""
    expects_program = is_command

    def word(found: re.Match[str]) -> str:
        nonlocal expects_program
        is_program = found[0] == "run" or (expects_program and _PROGRAM.fullmatch(found[0]))
        start = _HARMLESS_START.match(found[0])
        expects_program = is_command and (
            found[0] in _BEFORE_PROGRAM
            # `A=1 node`, but not `A='two words'`.
            or (expects_program and start is not None)
        )
        if is_program or _HARMLESS.fullmatch(found[0]):
            return found[0]
        return (start[0] if start else "") + MASK

    return _WORD.sub(word, value)
