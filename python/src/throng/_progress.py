"""Shows how far a call has come, where someone is watching."""

import contextlib
import html
import sys
import time
from collections.abc import Callable, Iterator

from ._types import Progress

Reporter = Callable[[str, int, int], object]

_DELAY_SECONDS = 0.4  # keeps a bar from flashing up for quick work


@contextlib.contextmanager
def reporter(progress: Progress) -> Iterator[Reporter]:
    """Gives what to call with stage, done and total. A bar is gone afterwards."""
    if callable(progress):
        yield progress
        return
    bar = _bar_here() if progress else None
    started = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        if bar and time.monotonic() - started > _DELAY_SECONDS:
            bar.draw(stage, min(done / total, 1) if total else None)

    try:
        yield report
    finally:
        if bar:
            bar.clear()


class _TerminalBar:
    def __init__(self) -> None:
        self.width = 0

    def draw(self, stage: str, share: float | None) -> None:
        line = stage if share is None else f"{stage} [{'=' * round(30 * share):30}] {share:.0%}"
        print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
        self.width = len(line)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self.output = sys.modules["IPython.display"].DisplayHandle()
        self.shown = False

    def draw(self, stage: str, share: float | None) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        show = self.output.update if self.shown else self.output.display
        show({"text/html": f"<progress{value}></progress> {html.escape(stage)}", "text/plain": stage}, raw=True)
        self.shown = True

    def clear(self) -> None:
        if self.shown:
            self.output.update({"text/html": "", "text/plain": ""}, raw=True)


def _bar_here() -> _NotebookBar | _TerminalBar | None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _NotebookBar()
    return _TerminalBar() if sys.stderr and sys.stderr.isatty() else None
