"""Running a command that finds the disk full, or has to obey permissions."""

import ctypes
import os
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
GRAPHIFY = [sys.executable, "-B", "-P", "-m", "graphify"]
_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS = 24, 1


def run(repo, command, prepare):
    done = subprocess.run(
        command, cwd=repo.path, preexec_fn=prepare, capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    if os.getuid() == 0:
        ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _OVERRIDE_PERMISSIONS, 0, 0, 0)
