"""Writes data frames as the files that the command reads."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ._errors import UsageError

_TAKE_OUTLINES = ("area", "places", "stations")


def is_frame(value: object) -> bool:
    return (
        isinstance(value, pd.DataFrame | pa.Table)
        or _is(value, "polars", "DataFrame", "LazyFrame")
        or has_shapes(value)
    )


def has_shapes(value: Any) -> bool:
    if _is(value, "geopandas", "GeoDataFrame"):
        return value.active_geometry_name in value.columns
    return _is(value, "geopandas", "GeoSeries")


def _is(value: object, module: str, *classes: str) -> bool:
    """Tests for a class of a package that need not be installed."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in classes))


def write(frame: Any, keyword: str, folder: Path, *, to_degrees: bool) -> Path:
    """Writes the frame that was given for a keyword into an empty folder."""
    if has_shapes(frame):
        frame = frame.to_frame("geometry") if _is(frame, "geopandas", "GeoSeries") else frame
        if to_degrees and frame.crs is not None:
            frame = frame.to_crs(4326)
        if keyword in _TAKE_OUTLINES:
            return _write_geojson(frame, folder / f"{keyword}.geojson")
        frame = _with_coordinates(frame, keyword)
    elif keyword == "area":
        raise UsageError("area: a frame must be a GeoDataFrame of polygons")
    if _is(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if keyword in ("data", "stations"):
        return _write_parquet(frame, folder / f"{keyword}.parquet")
    return _write_csv(frame, folder / f"{keyword}.csv")


def _with_coordinates(frame: Any, keyword: str) -> pd.DataFrame:
    """Returns a plain frame, with `lat` and `lon` in place of the geometry."""
    plain: pd.DataFrame = pd.DataFrame(frame).drop(columns=frame.columns[frame.dtypes == "geometry"])
    try:
        return plain.assign(lat=frame.geometry.array.y, lon=frame.geometry.array.x)
    except ValueError:
        raise UsageError(f"{keyword}: the geometry must be points; try frame.set_geometry(frame.centroid)") from None


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Makes columns of an index that says something, and text of the columns' names."""
    for level, name in reversed(list(enumerate(frame.index.names))):
        values = frame.index.get_level_values(level)
        if name is None and isinstance(values, pd.DatetimeIndex | pd.PeriodIndex):
            name = "time"
        if name is not None and name not in frame.columns:
            frame = frame.copy(deep=False)
            frame.insert(0, name, values)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    return frame.set_axis(names, axis="columns")


def _write_parquet(frame: Any, path: Path) -> Path:
    # The file is read once, at once: packing it would take longer than it saves.
    if _is(frame, "polars", "DataFrame"):
        frame.write_parquet(path, compression="uncompressed", statistics=False)
        return path
    if isinstance(frame, pd.DataFrame):
        frame = _flat(frame)
        frame = pa.Table.from_arrays([_to_arrow(column) for _, column in frame.items()], list(frame.columns))
    pyarrow.parquet.write_table(
        frame, path, compression="none", use_dictionary=False, write_statistics=False, row_group_size=1 << 17
    )
    return path


def _to_arrow(column: "pd.Series[Any]") -> Any:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # such as numbers among text
        return pa.array(column.map(str, na_action="ignore"), from_pandas=True)


def _write_csv(frame: Any, path: Path) -> Path:
    if not isinstance(frame, pd.DataFrame):
        frame = (frame if isinstance(frame, pa.Table) else frame.to_arrow()).to_pandas()
    frame = _flat(frame).convert_dtypes()  # whole numbers stay so beside missing ones
    frame.apply(lambda column: column.map(_flat_cell) if column.dtype == object else column).to_csv(path, index=False)
    return path


def _flat_cell(cell: Any) -> Any:
    return " ".join(map(str, cell)) if pd.api.types.is_list_like(cell) else cell


def _write_geojson(frame: Any, path: Path) -> Path:
    flat: Any = _flat(frame)
    path.write_text(
        flat.set_crs(None, allow_override=True).to_json(na="drop", drop_id=True, default=str), encoding="utf-8"
    )
    return path
