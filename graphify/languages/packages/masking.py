"""A manifest's text without the credentials that people leave in one."""

from __future__ import annotations

import re

MASK = "…"

_IN_ADDRESS = re.compile(r"""(?<=://)[^\s/"'<>]+(?=@)|(?<=\w[?&])([\w-]+=)[^\s&#"'<>\\]+""")
_NAMED = re.compile(
    r"""((?:token|secret|passw(?:or)?d|passphrase|(?:api|access|private)[_.-]?key|auth)s?
    (?:["']?[ \t]*[:=][ \t]*\\?["']?|>)|(?:--(?:token|password|[\w-]*key)|Bearer)[ ]+)
    (?![\^~<>=*]|\d+\.\d)[^\s"'<\\,{\[]+""",
    re.VERBOSE | re.IGNORECASE,
)


def shown(text: str) -> str:
    for pattern in (_IN_ADDRESS, _NAMED):
        text = pattern.sub(lambda found: (found[1] or "") + MASK, text)
    return text
