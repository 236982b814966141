"""Puts the binary in the wheel.

It is built with Go, unless THRONG_WHEEL_BINARY names one, for the platform tag in THRONG_WHEEL_PLATFORM.
"""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

PROJECT = Path(__file__).resolve().parent.parent


class Version(MetadataHookInterface):
    """The version is the last tag, with the commit if that is a later one."""

    def update(self, metadata: dict[str, Any]) -> None:
        describe = ["git", "describe", "--tags", "--match=v[0-9]*", "--always", "--dirty"]
        try:
            described = subprocess.run(describe, cwd=PROJECT, capture_output=True, text=True, check=True).stdout.strip()
        except (OSError, subprocess.CalledProcessError):
            described = "unknown"
        tag, _, later = described.partition("-") if described.startswith("v") else ("v0", "", described)
        metadata["version"] = tag[1:] + ("+" + later.replace("-", ".") if later else "")


class Binary(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        given = os.environ.get("THRONG_WHEEL_BINARY")
        binary = Path(given) if given else build_binary()
        platform = os.environ["THRONG_WHEEL_PLATFORM"] if given else sysconfig.get_platform()
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + (platform if given else platform.replace("-", "_").replace(".", "_"))
        if version != "editable":  # which runs it where it was built
            build_data["force_include"][str(binary)] = "throng/bin/" + binary.name
        build_data["extra_metadata"][str(PROJECT / "LICENSE")] = "LICENSE"
        if given:  # such a wheel is for passing on
            build_data["extra_metadata"][str(PROJECT / "build/THIRD-PARTY-NOTICES.txt")] = "THIRD-PARTY-NOTICES.txt"


def build_binary() -> Path:
    if shutil.which("go") is None:
        raise RuntimeError("building Throng from its source needs Go; install Go, or install one of Throng's wheels")
    binary = PROJECT / "python/src/throng/bin" / ("throng.exe" if os.name == "nt" else "throng")
    build = ["go", "build", "-ldflags=-s -w", "-o", str(binary), "./cmd/throng"]
    subprocess.run(build, cwd=PROJECT, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
    return binary
