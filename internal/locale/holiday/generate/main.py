"""Build holidays.zip. See ../README.md for how to run it, and ../table.go for the format."""

import sys
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from pathlib import Path

import holidays
from days import Days, days_by_part
from places import Gazetteer, unaccented

EPOCH = date(1970, 1, 1)


def code_of(part: str) -> str:
    """Return a part's code as it is typed: a few parts have a name and no ISO code."""
    return unaccented(part).upper().replace(" ", "-")


def day_lines(by_part: dict[str, Days]) -> Iterator[str]:
    for part, days in by_part.items():
        inherited = by_part[""] if part else {}
        dates_by_name: dict[str, list[int]] = defaultdict(list)
        for day in sorted(days.keys() | inherited.keys()):
            if days.get(day) != inherited.get(day):
                # Throng's sentences set a holiday off with a semicolon, so a name has none.
                dates_by_name[", ".join(days.get(day, []))].append((day - EPOCH).days)
        for name, dates in sorted(dates_by_name.items()) or [("", [])]:
            steps = " ".join(
                str(later - earlier) for earlier, later in pairwise([0, *dates])
            )
            yield f"{code_of(part)}\t{name}\t{steps}\n"


def place_lines(parts: dict[tuple[str, str], str]) -> Iterator[str]:
    for (province, town), part in sorted(parts.items()):
        yield f"{province}\t{town}\t{code_of(part)}\n"


def main(packages: Path, output: Path) -> None:
    warnings.filterwarnings(
        "ignore", ".* available "
    )  # README.md names the short calendars
    gazetteer = Gazetteer(packages)
    countries = holidays.list_supported_countries(include_aliases=False)
    with zipfile.ZipFile(output, "w") as archive:
        for country, parts in sorted(countries.items()):
            days, places = days_by_part(country, parts), gazetteer.parts(country, parts)
            text = "".join([*day_lines(days), "\n", *place_lines(places)])
            # A bare ZipInfo has a fixed time, so the same input gives the same bytes.
            archive.writestr(zipfile.ZipInfo(country), text, zipfile.ZIP_DEFLATED, 9)
            for part in parts:
                if days[part].keys() != days[""].keys() and part not in places.values():
                    print(f"no place leads to {country}-{code_of(part)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: main.py PACKAGES HOLIDAYS.zip")
    main(Path(sys.argv[1]), Path(sys.argv[2]))
