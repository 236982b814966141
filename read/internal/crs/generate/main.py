"""Build systems.txt.gz and the reference points. See ../README.md for how to run it, and ../table.go for the format."""

import gzip
import math
import re
import sys
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyproj import CRS, Geod, Transformer
from pyproj.database import query_crs_info
from pyproj.enums import PJType
from pyproj.transformer import TransformerGroup

TOLERANCE_M = 3
STEPS = 5  # a system is tried at STEPS by STEPS points of its area of use
PARAMETERS = ["lon_0", "lat_0", "k_0", "x_0", "y_0", "lat_1", "lat_2", "alpha", "gamma"]
METHODS = {"longlat", "tmerc", "lcc", "aea", "laea", "sterea", "omerc", "omerc_natural", "krovak", "cass", "webmerc"}
WGS84 = Geod(ellps="WGS84")


@dataclass
class Shift:
    """One of the ways from a datum to WGS 84, with the area that it is for."""

    bounds: tuple[float, float, float, float]
    transformer: Transformer

    def width(self) -> float:
        return (self.bounds[2] - self.bounds[0]) % 360 or 360

    def size(self) -> float:
        return self.width() * (math.sin(math.radians(self.bounds[3])) - math.sin(math.radians(self.bounds[1])))

    def holds(self, lon: float, lat: float) -> bool:
        return (lon - self.bounds[0]) % 360 <= self.width() and self.bounds[1] <= lat <= self.bounds[3]

    def helmert(self) -> list[float]:
        """Measure the seven parameters, in metres and millionths, whatever steps and conventions PROJ uses."""
        steps = [step for step in self.transformer.definition.split(" step ") if re.search("proj=(helmert|molobadekas)", step)]
        if not steps:
            return []
        move = Transformer.from_pipeline("proj=pipeline step " + " step ".join(steps)).transform
        origin = move(0, 0, 0)
        x, y = ([moved - at for moved, at in zip(move(*axis), origin, strict=True)] for axis in [(1e6, 0, 0), (0, 1e6, 0)])
        return [round(value, 2) for value in (*origin, y[2], -x[2], x[1], x[0] - 1e6)]


@cache
def shifts_of(geodetic: CRS) -> list[Shift]:
    """Return the shifts that need no grid file, in the order in which PROJ prefers them."""
    known = TransformerGroup(geodetic, 4326, always_xy=True, allow_ballpark=False).transformers
    if not known and geodetic.ellipsoid.semi_major_metre == WGS84.a:  # a modern datum, within a metre or two
        known = TransformerGroup(geodetic, 4326, always_xy=True).transformers[:1]
    shifts = [Shift(t.area_of_use.bounds, t) for t in known if t.area_of_use]
    other_steps = "geogoffset|molodensky|horner|gridshift|t_epoch|exact" + ("" if geodetic.prime_meridian.longitude else "|pm=")
    shifts = [s for s in shifts if not re.search(other_steps, s.transformer.definition)]
    return sorted(shifts, key=lambda s: (accuracy(s.transformer), s.size()))


def accuracy(transformer: Transformer) -> float:
    return transformer.accuracy if transformer.accuracy >= 0 else math.inf


def shift_at(shifts: list[Shift], lon: float, lat: float) -> Shift:
    return next((s for s in shifts if s.holds(lon, lat)), None) or max(shifts, key=Shift.size)


def numbers(values: list[float]) -> str:
    return re.sub(r"( 0)+$", "", "".join(f" {value + 0:.11g}" for value in values))


def projection_of(crs: CRS) -> str | None:
    """Return the method with its unit and parameters, if it is one that Throng has."""
    p = crs.to_dict()
    method, meridian = p.get("proj"), crs.prime_meridian
    if method == "utm":
        method, p = "tmerc", {"lon_0": 6 * p["zone"] - 183, "k": 0.9996, "x_0": 5e5, "y_0": 1e7 * ("south" in p)}
    elif method == "somerc":
        method, p = "omerc", p | {"alpha": 90, "gamma": 90}
    elif method == "omerc":
        method, p = "omerc_natural" if "no_uoff" in p else method, p | {"lon_0": p.get("lonc"), "gamma": p.get("gamma", p.get("alpha"))}
    elif method == "merc" and p.get("nadgrids") == "@null":
        method = "webmerc"
    elif method == "lcc":
        p.setdefault("lat_2", p["lat_1"])
    sphere = not crs.ellipsoid.inverse_flattening or "R" in p or "R_A" in p
    polar = abs(p.get("lat_0", 0)) == 90 and method == "laea"
    wide_cassini = method == "cass" and crs.area_of_use.east - crs.area_of_use.west > 10
    if method not in METHODS or "axis" in p or "lon_1" in p or sphere or polar or wide_cassini:
        return None
    if method == "longlat" and (meridian.longitude or crs.axis_info[0].unit_name.lower() != "degree"):
        return None
    p["k_0"] = p.get("k_0", p.get("k", 1))
    p["lon_0"] = p.get("lon_0", 0) + math.degrees(meridian.longitude * meridian.unit_conversion_factor)
    unit = 1 if method == "longlat" else crs.axis_info[0].unit_conversion_factor
    return method + numbers([unit, *(p.get(name, 0) for name in PARAMETERS)])


def reference_points(crs: CRS) -> list[tuple[float, ...]] | None:
    """Return x, y, longitude and latitude by PROJ, or None if the table's shifts cannot follow it."""
    shifts = shifts_of(crs.geodetic_crs)
    to_wgs84, to_datum = (Transformer.from_crs(crs, target, always_xy=True) for target in (4326, crs.geodetic_crs))
    west, south, east, north = crs.area_of_use.bounds
    points = []
    for i in range(STEPS * STEPS):
        lon = (west + ((east - west) % 360 or 360) * (i % STEPS + 0.5) / STEPS + 180) % 360 - 180
        lat = south + (north - south) * (i // STEPS + 0.5) / STEPS
        x, y = to_wgs84.transform(lon, lat, direction="INVERSE")
        lon, lat = to_wgs84.transform(x, y)
        ours = shift_at(shifts, lon, lat)
        if WGS84.inv(lon, lat, *ours.transformer.transform(*to_datum.transform(x, y)))[2] <= TOLERANCE_M:
            points.append((x, y, lon, lat))
        elif not uses_rougher_shift(to_wgs84, ours, lon, lat):
            return None
    return points if len(points) > STEPS * STEPS / 2 else None


def uses_rougher_shift(transformer: Transformer, ours: Shift, lon: float, lat: float) -> bool:
    """At sea, PROJ may have used no shift at all, one for another area, or one that it rates as worse than the table's."""
    used = transformer.get_last_used_operation() if transformer.description.startswith("unavailable") else transformer
    return accuracy(used) > accuracy(ours.transformer) or bool(used.area_of_use) and not Shift(used.area_of_use.bounds, used).holds(lon, lat)


@cache
def datum_lines(geodetic: CRS) -> str:
    name = re.search(r'DATUM\["(?:D_)?([^"]*)', geodetic.to_wkt("WKT1_ESRI"))
    lines = [f"datum {name[1]}{numbers([geodetic.ellipsoid.semi_major_metre, geodetic.ellipsoid.inverse_flattening])}"]
    shifts = shifts_of(geodetic)
    if any(any(s.helmert()) for s in shifts):
        elsewhere = Shift((-180, -90, 180, 90), max(shifts, key=Shift.size).transformer)
        for s in [*shifts, elsewhere] if len(shifts) > 1 else [elsewhere]:
            lines.append("shift" + numbers([s.bounds[0], s.bounds[1], s.width(), s.bounds[3], *s.helmert()]))
    return "\n".join(lines)


def main(table: Path, points_file: Path) -> None:
    listed = query_crs_info("ESRI", PJType.PROJECTED_CRS, allow_deprecated=True)
    listed += query_crs_info("EPSG", [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS], allow_deprecated=True)
    infos = {int(info.code): info for info in listed if info.code.isdigit() and info.area_of_use}
    datums: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    left_out: Counter[str] = Counter()
    with points_file.open("w") as out:
        for code, info in sorted(infos.items(), key=lambda item: (item[1].deprecated, item[0])):
            crs = CRS.from_authority(info.auth_name, info.code)
            try:
                projection = abs(crs.ellipsoid.semi_major_metre - WGS84.a) < 5000 and projection_of(crs)
                points = projection and shifts_of(crs.geodetic_crs) and reference_points(crs)
                wkt = points and crs.to_wkt("WKT1_ESRI")
            except (RuntimeError, IndexError):  # PROJ itself cannot convert it
                projection = points = None
            if not points:
                left_out["projection" if not projection else "no shift" if points == [] else "shifts that differ"] += 1
                continue
            datums[datum_lines(crs.geodetic_crs)][projection].append(code)
            print(code, wkt, *(f"{value:.7f}" for point in points for value in point), sep="\t", file=out)
    lines = []
    for datum, systems in datums.items():
        lines += [datum, *(f"{','.join(map(str, codes))} {projection}" for projection, codes in systems.items())]
    table.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(sum(len(codes) for systems in datums.values() for codes in systems.values()), "systems; left out:", dict(left_out))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of grid files that are not installed, and of PROJ strings
    main(Path(sys.argv[1]), Path(sys.argv[2]))
