"""The path that an argument stands for, as far as the script itself says."""

from __future__ import annotations

import re

from graphify.languages.shared.sourcing import ELSEWHERE, SELF, settled
from graphify.languages.shared.tokens import Tokens

ENDS = ("\n", ";", "|", "&&", "||", "")
LISTING = ("get-childitem", "gci", "dir", "ls")

_VARIABLE = re.compile(r"\$\((\$[\w.:]+)\)|(\$\{[^}]*\}|\$(?:\w+:)?\w+)|\$\(.*\)")
_KNOWN = {
    "psscriptroot": f"{SELF}/..",
    **dict.fromkeys(("pscommandpath", "myinvocation.mycommand.path"), SELF),
    "myinvocation.mycommand.definition": SELF,
}
_SAME = ("resolve-path", "convert-path", "get-item")
_VALUED = ("-erroraction", "-ea", "-scope", "-prefix", "-exclude", "-minimumversion")


def variable_name(written: str) -> str:
    return re.sub(r"^(?:script|global|local|private):", "", written.strip("$@{}").lower())


class Paths:
    def __init__(self, t: Tokens) -> None:
        self.t = t
        #: A variable -> the path that it was last given.
        self.variables = dict(_KNOWN)

    def arguments(self, at: int) -> list[str]:
        """The values among a command's arguments."""
        t, found = self.t, []
        while t.word(at) not in ENDS and t[at].kind != "close":
            option = t.word(at) if t.word(at)[0] in "-," else ""
            text, at = self.argument(at)
            if option in _VALUED:
                at = self.argument(at)[1]
            elif not option:
                found.append(text)
        return found

    def argument(self, at: int) -> tuple[str, int]:
        """The text of the tokens that follow each other without a space, and where they end."""
        t, text, end = self.t, "", self.t[at].start
        while t[at].start <= end and t.word(at) not in ENDS and t[at].kind != "close":
            token, after = t[at], t.after(at)
            if token.start < end:
                pass  # Code within a string.
            elif token.kind == "open":
                text += self.value(at + 1)
            elif token.kind == "variable":
                name = token.text
                while t[after].kind == "member":
                    name, after = name + t[after].text, after + 1
                text += self._variable(name)
            elif token.text[0] == '"':
                text += _VARIABLE.sub(
                    lambda m: self._variable(m[1] or m[2] or ""), token.text[1:-1]
                )
            else:
                text += token.text.strip("'")
            end, at = max(end, t[after - 1].end), after
            if token.text == "," or t.word(at) == ",":
                break
        return settled(text.replace("\\", "/")) if len(text) < 500 else ELSEWHERE, at

    def value(self, at: int) -> str:
        """The path that a statement gives."""
        command = self.t.word(at)
        if self.t[at].kind != "word":
            text, at = self.argument(at)
            return settled(text + self.value(at + 1)) if self.t.word(at) == "+" else text
        given = self.arguments(at + 1) if command in ("join-path", "split-path", *_SAME) else []
        if not given:
            return ELSEWHERE
        return f"{given[0]}/.." if command == "split-path" else settled("/".join(given))

    def _variable(self, written: str) -> str:
        return self.variables.get(variable_name(written), ELSEWHERE)
