"""Finds the executable that cargo built, wherever its target folder is."""

import json
import subprocess
import sys
from pathlib import Path

from . import TuneError

CHECKOUT = Path(__file__).resolve().parents[3]


def build_release() -> Path:
    command = ["cargo", "build", "--release", "--bin", "skitter"]
    command += ["--message-format", "json-render-diagnostics"]
    cargo = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True)
    if cargo.returncode != 0:
        raise TuneError("building Skitter failed")
    return executable_in(cargo.stdout)


def executable_in(messages: str) -> Path:
    built = (json.loads(message).get("executable") or "" for message in messages.splitlines())
    return next(path for path in map(Path, built) if path.name == "skitter")


if __name__ == "__main__":
    print(executable_in(sys.stdin.read()))
