"""What may be a secret. Whatever prints, indexes or sends a project's text asks here.

A secret can have any name and any form. So where people write them, only what is known to be
harmless is shown. The patterns of well-known secrets serve for all other text.
"""

from __future__ import annotations

import re

MASK = "…"

_CREDENTIAL_FILE = (
    r"(?:^|/)(?:\.env[^/]*|[^/]*\.env|[._]netrc|\.(?:npmrc|yarnrc(?:\.yml)?|pypirc|pgpass|s3cfg)"
    r"|\.(?:git-credentials|htpasswd|my\.cnf|dockercfg|boto|vault[_-][^/]*|terraformrc|dev\.vars)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|kubeconfig|auth\.json|nuget\.config|pip\.conf"
    r"|[^/]*\.(?:pem|key|ppk|p8|p12|pfx|jks|keystore|ovpn|tfstate(?:\.backup)?|tfvars\.json)"
    r"|\.(?:ssh|gnupg)/[^/]*|\.(?:aws|kube|docker)/(?:credentials|config(?:\.json)?))$"
)
_SECRET_DATA = (
    r"(?:^|[/._-])(?:secrets?|credentials?|passwords?|passwd|token|(?:api|private)[_-]?keys?"
    r"|service[_-]?account)(?:[._-][^/]*)?$|(?:^|/)(?:\.?secrets/|\.[\w-]+rc$)"
)
_SECRET_DOCUMENT = (
    r"(?:^|[/._-])(?:secrets?|credentials?|passwords?|passwd|tokens?|(?:api|private)[_-]?keys?"
    r"|(?:recovery|backup)[_-]?codes?)(?:[._-][^/]*)?\.(?:txt|xlsx|png|jpe?g)$|(?:^|/)\.?secrets/"
)
_KNOWN_TOKEN = (
    r"\b(?:(?:AKIA|ASIA)(?!\w*EXAMPLE)[A-Z0-9]{16}\b|gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40,}"
    r"|glpat-[\w-]{20,}|xox[abprs]-\d[\w-]{20,}|AIza[\w-]{35}|[sr]k_live_\w{20,}"
    r"|sk-(?=[\w-]{0,80}[A-Z])(?=[\w-]{0,80}\d)[\w-]{32,}|eyJ[\w-]{10,500}\.eyJ[\w.-]{10,})"
)
_KEY_HEADER = r"-----BEGIN [A-Z ]*PRIVATE KEY"
_PRIVATE_KEY = rf"(?s)({_KEY_HEADER}[A-Z ]*-----)((?:(?!-----).)*+)(?=-----END|\Z)"
_IN_ADDRESS = r"""(?<=://)[^\s/"'<>]+(?=@)|(?<=\w[?&])([\w-]+=)[^\s&#"'<>\\]+"""
_NAMED = r"""(?xi)((?:token|secret|passw(?:or)?d|passphrase|(?:api|access|private|secret)[_.-]?key
    |auth)s?(?:["']?[ \t]*[:=][ \t]*\\?["']?|>)|(?:--(?:token|password|[\w-]*key)|Bearer)[ ]+)
    (?![\^~<>=*$]|\d+\.\d)[^\s"'<\\,{\[]+"""
#: A string that was cut short runs to the end.
_QUOTED = r"({})(?:\\.?|.)*?(?:\1|$)"
_QUOTES = r'"""|"|`|\$\w*\$'
#: Where an apostrophe marks a lifetime, a type variable or a symbol, and opens no string.
_APOSTROPHE_SUFFIXES = (".rs", ".hs", ".ml", ".mli", ".lisp", ".cl", ".lsp", ".asd", ".v", ".sv")
_LONG_NUMBER = r"(?<![\w.])(?:\d{6,}|0[xX][\da-fA-F]{9,})\b"
_STRING = r"""(?x)(?P<quote>\"{3}|'{3}|["'`])(?P<value>(?:\\.|(?!(?P=quote))[^\\])*+)
    (?P<end>(?P=quote)?)"""
_SECRET_NAME = r"""(?xi)(?:token|secret|pass(?:w(?:or)?d|phrase)?|pwd|credential|salt|dsn|auth|\bpin
    |(?<!foreign)[_.-]key|(?-i:[a-z](?<![fF]oreign)Key|\bKEY))s?
    (?:[_-]?(?:key|base|value|string))?(?![a-z])
    (?:["'\]]*\s*(?:[:=]|!=)|["']\s*,|\s+\w+\s*=)"""
#: What comes before a string that is looked up or translated, and after the key of an entry.
_LOOKUP = r"(?i)(?:[\w)\]]\[|(?:get\w*|env|fetch|config|pop|header|input|var|\b(?:_+l?|t))\()\s*$"
_ENTRY = r"\s*(?::|=>)"
#: A long run with both letters and digits, and with few of the joints that a name would have.
_RANDOM = r"(?<![A-Za-z\d])(?=[A-Za-z\d]*\d[A-Za-z]+\d)[A-Za-z\d]{16,}"


def is_credential_file(path: str) -> bool:
    """Whether a file is of a kind that exists to hold credentials."""
    return re.search(_CREDENTIAL_FILE, path.lower()) is not None


def is_named_as_secret(path: str) -> bool:
    """Whether a file of data has a name that secrets are kept under. Not for source code."""
    return re.search(_SECRET_DATA, path.lower()) is not None


def is_secret_document(path: str) -> bool:
    """Whether a document or an image has a name that secrets are kept under."""
    return re.search(_SECRET_DOCUMENT, path.lower()) is not None


def holds_secret(text: str) -> bool:
    """Whether a text has a private key or a token of a well-known form."""
    return re.search(f"{_KEY_HEADER}|{_KNOWN_TOKEN}", text) is not None


def masked(text: str) -> str:
    """Return a mask that takes up the text's lines."""
    return MASK + "\n" * text.count("\n") if text.strip() else text


def variable_names(text: str) -> str:
    """Return a credential file's lines with nothing but the names of the variables that it sets."""
    names = (re.match(r"(?:export )?[A-Z][A-Z\d_]*=(?=[^=])", line) for line in text.split("\n"))
    return "\n".join(name[0] + MASK if name else "" for name in names)


def without_private_keys(text: str) -> str:
    if "PRIVATE KEY" not in text:
        return text
    return re.sub(_PRIVATE_KEY, lambda found: found[1] + masked(found[2]), text)


def without_known_secrets(text: str) -> str:
    """Mask well-known tokens, credentials in addresses, and values with names like `password`."""
    for pattern in (_IN_ADDRESS, _NAMED):
        text = re.sub(pattern, lambda found: (found[1] or "") + MASK, text)
    return re.sub(_KNOWN_TOKEN, MASK, without_private_keys(text))


def without_secret_strings(source: str) -> str:
    """Mask the strings in source code that look random, or are given to a name like `password`.

    Everything else stays as it is, since the reader may be about to edit it.
    """
    rows, opened, goes_on = source.split("\n"), "", False
    for number, row in enumerate(rows):
        if opened:
            rows[number] = MASK + "".join(row.partition(opened)[1:])
            opened = "" if opened in row else opened
            continue
        name = re.search(_SECRET_NAME, row) if len(row) < 2000 else None
        start = 0 if goes_on else name.start() if name else len(row)
        # A value goes on after an operator, and within brackets after a line that is one string.
        is_part = goes_on and row.lstrip().startswith(("'", '"')) and not row.rstrip().endswith(",")
        goes_on = is_part or (start < len(row) and row.rstrip().endswith(("=", "(", "\\", "+")))
        for found in reversed([*re.finditer(_STRING, row)]):
            before, value = row[: found.start("value")], found["value"]
            if found.start() < start:
                value = re.sub(_RANDOM, MASK, value) if found["end"] else value
            elif not found["end"] and found["quote"] not in ("'", '"'):
                opened, value = found["quote"], MASK
            elif value and found["end"] and not re.search(_LOOKUP, row[: found.start()]):
                is_operand = row[: found.start()].rstrip().endswith(("?", "="))
                is_key = not is_operand and re.match(_ENTRY, row[found.end() :])
                value = value if is_key else MASK
            row = before + value + row[found.end("value") :]
        rows[number] = row
    text = re.sub(r"""(://[^\s/:"'<>]*:)[^\s/"'<>{$]+(?=@)""", rf"\1{MASK}", "\n".join(rows))
    return re.sub(_KNOWN_TOKEN, MASK, text)


def without_literals(signature: str, path: str) -> str:
    """Mask the strings and long numbers in a signature, since a default value may be a secret."""

    def shown(found: re.Match[str]) -> str:
        # With its quotes, `""`, `", "` or `"rb"` is too short to be one.
        return found[0] if len(found[0]) <= 4 else found[1] + MASK + found[1]

    quotes = _QUOTES if path.endswith(_APOSTROPHE_SUFFIXES) else _QUOTES + "|'''|'"
    return re.sub(_LONG_NUMBER, MASK, re.sub(_QUOTED.format(quotes), shown, signature))
