"""What the keywords take."""

import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar
from zoneinfo import ZoneInfo


class Frame(Protocol):
    """A frame of pandas, GeoPandas or polars, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


_T = TypeVar("_T")

Several: TypeAlias = _T | Sequence[_T]
Path: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = Path | Frame
Point: TypeAlias = str | tuple[float, float]
"""Latitude and longitude."""
Circle: TypeAlias = str | tuple[float, float, str]
"""Latitude, longitude, and a radius such as "300m"."""
Area: TypeAlias = Table | Circle | tuple[float, float, float, float]
"""Polygons, a circle, or west, south, east and north."""
Length: TypeAlias = str | datetime.timedelta
Date: TypeAlias = str | datetime.date
Time: TypeAlias = Date | datetime.timedelta
Zone: TypeAlias = str | ZoneInfo
Condition: TypeAlias = str | Mapping[str, object]
"""Text such as "type!=test", or columns with the value, or the values, to keep."""
Progress: TypeAlias = bool | Callable[[str, int, int], object]
