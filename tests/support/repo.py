"""A real repository that a test drives as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path


class Repo:
    """The folder at `path`. It need not be a repository until a git command is run in it."""

    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *init_options):
        repo = cls(path)
        repo.path.mkdir(parents=True, exist_ok=True)
        repo.git("init", "-q", *init_options)
        return repo

    def write(self, files):
        """Write {path: text or bytes} exactly as given. None deletes the file."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)

    def run(self, *command, check=True, cwd=None, env=None, input=None):
        """Run a program. `cwd` is relative to the folder, and `env` adds to the environment."""
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.path / (cwd or ""),
            env={**os.environ, **(env or {})},
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        if check and result.returncode:
            raise AssertionError(
                f"{command} exited with {result.returncode}:\n{result.stdout}{result.stderr}"
            )
        return result

    def git(self, *args, **options):
        """Run git and return its output without the last line break."""
        return self.run("git", *args, **options).stdout.rstrip("\n")

    def commit(self, files=None, message="Change"):
        """Write the files, commit everything in the folder, and return the commit's id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def graphify(self, *args, **options):
        """Run the command line, with the options of `run`."""
        return self.run(sys.executable, "-P", "-m", "graphify", *args, **options)

    def graph(self):
        return json.loads((self.path / "graphify-out" / "graph.json").read_bytes())
