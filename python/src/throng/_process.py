"""Runs the binary, and listens to it. Its side of this is cmd/throng/caller.go."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

BINARY = Path(__file__).parent / "bin" / ("throng.exe" if os.name == "nt" else "throng")

_PATIENCE_SECONDS = 2


@dataclass
class Outcome:
    status: int = 0
    notes: list[str] = field(default_factory=list)
    failure: dict[str, Any] = field(default_factory=dict)


def run(arguments: list[str], report: Callable[[str, int, int], object]) -> Outcome:
    """Runs it to its end. An interrupt, or any other exception here, ends it first."""
    outcome = Outcome()
    with subprocess.Popen(
        [BINARY, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stderr or ():
                message = json.loads(line) if line.startswith('{"') else {}
                if "stage" in message:
                    report(message["stage"], message["done"], message["total"])
                elif message:
                    outcome.failure = message
                elif not line.startswith("Wrote "):
                    outcome.notes.append(line.removeprefix("Note: ").rstrip())
            outcome.status = process.wait()
        except BaseException:
            _stop(process)
            raise
    return outcome


def _stop(process: "subprocess.Popen[str]") -> None:
    try:
        process.terminate()  # lets it remove its drafts
        process.wait(_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
