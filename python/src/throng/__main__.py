"""The `throng` command, for those who installed only the package."""

import os
import subprocess
import sys

from ._process import BINARY


def main() -> None:
    if os.name == "nt":  # where exec does not wait
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    os.execv(BINARY, ["throng", *sys.argv[1:]])


if __name__ == "__main__":
    main()
