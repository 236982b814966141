"""What the functions return."""

from __future__ import annotations

import html
import importlib.util
import io
import json
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa

_SERIES = ".series"
_REPORT_HEIGHT_PIXELS = 760


class Result:
    """All that one run found. It prints as the command's table, and shows as the report in a notebook.

    Each series is an attribute, and is also `result["name"]`. `notes` has what was warned of.
    """

    def __init__(self, files: dict[str, bytes], notes: list[str]) -> None:
        self._files = files
        self._frames: dict[str, pd.DataFrame] = {}
        self.notes = notes

    @property
    def series(self) -> list[str]:
        """The names of the series."""
        return sorted(name.removesuffix(_SERIES) for name in self._files if name.endswith(_SERIES))

    @cached_property
    def json(self) -> dict[str, Any]:
        """The command's JSON."""
        return dict(json.loads(self._files["json"]))

    @property
    def html(self) -> str | None:
        """The report, as a page that needs no other file, if the command has one."""
        return self._files["html"].decode() if "html" in self._files else None

    @property
    def markdown(self) -> str | None:
        """The Markdown of a brief."""
        return self._files["markdown"].decode() if "markdown" in self._files else None

    def __getitem__(self, name: str) -> pd.DataFrame:
        """Returns a series. One with places is a GeoDataFrame if GeoPandas is installed."""
        if name not in self._frames:
            series = self._load(name)
            self._frames[name] = _with_geometry(_to_pandas(_to_arrow(series)), series["shapes"])
        return self._frames[name]

    def arrow(self, name: str) -> Any:
        """Returns a series as an Arrow table, which `polars.from_arrow` takes."""
        return _to_arrow(self._load(name))

    def _load(self, name: str) -> Any:
        if name not in self.series:
            raise KeyError(f"this result has no series {name!r}; it has: {', '.join(self.series) or 'none'}")
        return json.loads(self._files[name + _SERIES])

    def __repr__(self) -> str:
        return self._files["table"].decode().rstrip()

    def _repr_html_(self) -> str | None:
        if self.html is None:
            return None
        # The sandbox keeps the page and the notebook from each other's scripts and styles.
        return (
            f'<iframe title="Throng report" sandbox="allow-scripts allow-downloads allow-popups" '
            f'style="width: 100%; height: {_REPORT_HEIGHT_PIXELS}px; border: 0" '
            f'srcdoc="{html.escape(self.html, quote=False).replace(chr(34), "&quot;")}"></iframe>'
        )


class Series:
    """Makes a series an attribute that an editor can complete."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Result | None, owner: type) -> pd.DataFrame:
        if result is None:
            return self  # type: ignore[return-value]
        try:
            return result[self.name]
        except KeyError as missing:
            raise AttributeError(*missing.args) from None


class Simulation:
    """A made-up city: its `posts`, and the events that were planted in them, as `known`."""

    def __init__(self, files: dict[str, bytes], notes: list[str]) -> None:
        def read(name: str, *times: str) -> pd.DataFrame:
            frame = pd.read_csv(io.BytesIO(files[name]), engine="pyarrow")
            for column in times:
                frame[column] = pd.to_datetime(frame[column], utc=True).dt.as_unit("us").dt.tz_convert(self.zone)
            return frame

        self.zone = files["zone"].decode()
        self.posts = read("posts", "time")
        self.known = read("known", "start", "end")
        self.notes = notes

    def __repr__(self) -> str:
        return f"A made-up city in {self.zone}. Posts: {len(self.posts):,}. Planted events: {len(self.known):,}."


def _to_arrow(series: dict[str, Any]) -> Any:
    """Reads a series as report.Document.WriteBundle writes it."""
    types = {
        "number": pa.float64(),
        "integer": pa.int64(),
        "bool": pa.bool_(),
        "text": pa.string(),
        "list": pa.list_(pa.string()),
        "date": pa.date32(),
        "time": pa.timestamp("s", series["zone"]),
    }
    columns = []
    for at, kind in enumerate(series["types"]):
        column = pa.array([row[at] for row in series["rows"]], types[kind])
        columns.append(column.cast(pa.timestamp("us", series["zone"])) if kind == "time" else column)
    return pa.table(columns, names=series["columns"])


def _to_pandas(table: Any) -> pd.DataFrame:
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}

    def convert(column: Any) -> Any:
        if pa.types.is_list(column.type):
            return pd.Series(column.to_pylist(), dtype=object)
        if pa.types.is_date(column.type):
            column = column.cast(pa.timestamp("us"))
        return column.to_pandas(types_mapper=nullable.get if column.null_count else None)

    return pd.DataFrame({name: convert(table[name]) for name in table.column_names})


def _with_geometry(frame: pd.DataFrame, shapes: list[Any] | None) -> pd.DataFrame:
    if "lat" not in frame or importlib.util.find_spec("geopandas") is None:
        return frame
    import geopandas
    import shapely.geometry

    geometry = geopandas.points_from_xy(frame["lon"], frame["lat"], crs=4326)
    geometry[frame["lat"].isna().to_numpy()] = None
    for row, shape in enumerate(shapes or ()):
        if shape is not None:
            geometry[row] = shapely.geometry.shape(shape)
    located: pd.DataFrame = geopandas.GeoDataFrame(frame, geometry=geometry)
    return located
