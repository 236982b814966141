"""Turns a call of a function into a command line, and its outcome into warnings or an exception."""

import datetime
import json
import numbers
import os
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _frames, _process, _progress
from ._errors import Note, OpenQuestionError, ThrongError, UnjudgedWarning, UsageError
from ._result import Result
from ._types import Progress

_CALLER = 3  # the level of the stack that a warning is about


def call(command: str, /, *, progress: Progress, **options: Any) -> tuple[dict[str, bytes], list[str]]:
    """Returns the files of the command's bundle by name, and its notes."""
    with tempfile.TemporaryDirectory(prefix="throng-") as folder, _progress.reporter(progress) as report:
        line = _CommandLine(Path(folder), options)
        bundle = line.new_folder()
        outcome = _process.run([command, f"--bundle={bundle}", *line.arguments()], report)
        files = {file.name: file.read_bytes() for file in bundle.iterdir()}

    notes = [line.in_python(note) for note in outcome.notes]
    if outcome.status and not outcome.failure:
        raise ThrongError("\n".join([f"throng ended with status {outcome.status}, perhaps for lack of memory", *notes]))
    for note in notes:
        warnings.warn(note, Note, stacklevel=_CALLER)
    if outcome.failure:
        kind, text = outcome.failure["kind"], line.in_python(outcome.failure["failure"])
        if kind == "question":
            raise OpenQuestionError(text, outcome.failure["answers"])
        if kind != "unjudged":
            raise UsageError(text) if kind == "usage" else ThrongError(text)
        warnings.warn(text, UnjudgedWarning, stacklevel=_CALLER)
        notes.append(text)
    return files, notes


class _CommandLine:
    """The words for some keywords, with their frames written to a private folder."""

    def __init__(self, folder: Path, options: dict[str, Any]) -> None:
        self.folder = folder
        self.options = options
        self.stand_ins: dict[str, str] = {}  # what to call each of those files

    def new_folder(self) -> Path:
        # Each file is alone, since Throng looks for stations beside the posts.
        return Path(tempfile.mkdtemp(dir=self.folder))

    def arguments(self) -> list[str]:
        options = dict(self.options)
        data = _items(options.pop("data", ()))
        if "data" in self.options and not data:
            raise UsageError("data: give a path or a frame of posts")
        if data and all(map(_frames.has_shapes, data)) and all(options[k] is None for k in ("lat", "lon", "stations")):
            options.update(lat="lat", lon="lon")  # the geometry goes before other columns of coordinates
        flags = [
            f"--{_flag_for(keyword)}={self._word(keyword, value)}"
            for keyword, given in options.items()
            if given is not False
            for value in _each(given)
        ]
        for item in data:
            if not (isinstance(item, str | os.PathLike) or _frames.is_frame(item)):
                raise TypeError(f"data: {type(item).__name__} is neither a path nor a frame")
        return [*flags, "--", *(self._word("data", item) for item in data)]

    def _word(self, keyword: str, value: Any) -> str:
        if _frames.is_frame(value):
            has_own_system = keyword in ("data", "stations") and self.options["crs"] is not None
            path = _frames.write(value, keyword, self.new_folder(), to_degrees=not has_own_system)
        elif isinstance(value, Result):
            path = self.new_folder() / "previous.json"
            path.write_text(json.dumps(value.json), encoding="utf-8")
        else:
            return _text(value)
        self.stand_ins[str(path)] = f"<{keyword}>"
        return str(path)

    def in_python(self, text: str) -> str:
        """Rewrites a message to name keywords for flags, and for the files that stood in for frames."""
        for path, name in self.stand_ins.items():
            text = text.replace(path, name)
        keywords = {_flag_for(keyword): keyword for keyword in self.options}

        def rewrite(found: re.Match[str]) -> str:
            keyword, value = keywords.get(found["flag"]), found["value"]
            if keyword is None:
                return found[0]
            return f'{keyword}="{value}"' if value and not value.isupper() else f"{keyword}={value or ''}"

        return _FLAG.sub(rewrite, text)


# A word after a flag is its value if the clause ends there.
_FLAG = re.compile(r"(?<![\w-])--(?P<flag>[a-z][a-z-]*)(?: (?P<value>\w[\w/]*)(?=[;,]|\.?$))?")


def _flag_for(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def _each(given: Any) -> Iterator[Any]:
    """Gives a value for each time that the flag is repeated."""
    if given is None:
        return
    if isinstance(given, Mapping):
        yield from (f"{column}={_text(value)}" for column, values in given.items() for value in _items(values))
        return
    items = _items(given)
    if items and isinstance(items[0], numbers.Number):  # a point, a circle, a box or a list of numbers
        yield ",".join(map(_text, items))
    elif len(items) == 1 and items[0] is given:
        yield given
    else:
        for item in items:
            yield from _each(item)


def _items(given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes) and not _frames.is_frame(given)
    return list(given) if several else [given]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        minutes = value.total_seconds() / 60
        return f"{minutes:.10g}m" if minutes % 60 else f"{minutes / 60:.10g}h"
    if isinstance(value, datetime.datetime) and value.tzinfo is None and value.time() == datetime.time():
        return value.date().isoformat()  # pandas has no other kind of date
    if isinstance(value, datetime.datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value)
