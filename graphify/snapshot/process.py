"""Running git, alone or several at once."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from graphify.model.errors import GraphifyError

if sys.platform == "win32":
    # Windows would otherwise prefer a git.exe that lies in the clone.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


class GitError(GraphifyError):
    """A git command failed. The message holds git's own words."""


class GitMissing(GitError):
    """There is no git to run."""


class Git:
    """A git command that has been started."""

    def __init__(self, args: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        self._args = args
        self.stderr = ""
        pipe = subprocess.PIPE
        try:
            self.process = subprocess.Popen(
                ["git", *args], cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            if error.filename == "git" or (error.filename is None and error.errno == 2):
                raise GitMissing("Cannot run git. Install it, or put it on the PATH.") from None
            raise GitError(f"Cannot run git in {cwd}: {error.strerror}.") from None

    def output(self, input: bytes = b"", check: bool = True) -> bytes:
        """Send the input, wait for the end, and return what it printed."""
        output, errors = self.process.communicate(input)
        self.stderr = errors.decode("utf-8", "replace").strip()
        if check and self.failed:
            raise self.error()
        return output

    @property
    def failed(self) -> bool:
        return self.process.returncode != 0

    def error(self) -> GitError:
        command = next((word for word in self._args if word[0] != "-" and "=" not in word), "")
        cause = self.stderr.removeprefix("fatal: ") or f"exit code {self.process.returncode}"
        return GitError(f"git {command} failed: {cause}")
