"""The days off of a country and of its parts, from python-holidays."""

import re
from collections import Counter
from datetime import date

import holidays

type Days = dict[date, list[str]]

YEARS = range(1990, 2061)

# Days that the library does not call public, but on which a city stops work:
# a category, and the names to take from it, or none to take them all.
ALSO_OFF: dict[str, tuple[str, list[str]]] = {
    "BR": ("optional", ["Carnival", "Corpus Christi"]),
    "CA-ON": ("optional", ["Civic Holiday"]),
    "DE-BY": ("catholic", []),
    "ID": ("government", []),  # the joint leave around Eid and other feasts
    "IN": ("optional", ["Holi"]),
    "IN-MH": ("optional", ["Ganesh Chaturthi"]),
    "SE": ("de_facto", []),
    "UY": ("bank", ["Carnival", "Tourism Week"]),
}

# Days that are listed, but on which a city works as usual.
NOT_OFF: dict[str, list[str]] = {
    "IN-KA": ["Holi"],
    "IN-KL": ["Holi"],
    "IN-PY": ["Holi"],
    "IN-TN": ["Holi"],
    "SE": ["Sunday"],
    "US": ["Susan B. Anthony Day"],
    "US-IL": ["Casimir Pulaski Day"],
    "US-MA": ["Evacuation Day"],
    "US-NY": ["Election Day", "Lincoln's Birthday"],
    "US-TX": [
        "Cesar Chavez Day",
        "Confederate Memorial Day",
        "Emancipation Day In Texas",
        "Lyndon Baines Johnson Day",
        "San Jacinto Day",
        "Texas Independence Day",
    ],
}

# Here the library's national list has only what every part keeps, so Britain lacks Easter Monday.
SET_BY_PARTS = {"AU", "CA", "CH", "ES", "GB"}


def days_by_part(country: str, parts: list[str]) -> dict[str, Days]:
    """Return the days off of each part and, under "", of the whole country."""
    national = days_off(country, "")
    by_part = {part: days_off(country, part) for part in parts}
    if (
        country == "US"
    ):  # a state's list omits the federal days on which its own offices open
        by_part = {part: national | days for part, days in by_part.items()}
    if country in SET_BY_PARTS:
        national = kept_by_most(list(by_part.values())) | national
    return {"": national} | by_part


def days_off(country: str, part: str) -> Days:
    codes = [country, f"{country}-{part}"]
    found = listed(country, part, "public")
    for category, wanted in (ALSO_OFF[code] for code in codes if code in ALSO_OFF):
        extra = listed(country, part, category)
        found += [(day, name) for day, name in extra if not wanted or name in wanted]
    unwanted = {name for code in codes for name in NOT_OFF.get(code, [])}
    days: Days = {}
    for day, name in found:
        if name.removesuffix(" (observed)") not in unwanted and name not in days.get(
            day, []
        ):
            days.setdefault(day, []).append(name)
    return days


def listed(country: str, part: str, category: str) -> list[tuple[date, str]]:
    calendar = holidays.country_holidays(
        country, subdiv=part or None, years=YEARS, language="en_US", categories=category
    )
    return [
        (day, re.sub(r" \(substituted from .*\)", "", name))  # its date is month first
        for day in sorted(calendar)
        for name in calendar.get_list(day)
    ]


def kept_by_most(parts: list[Days]) -> Days:
    """Return the days that two thirds of the parts keep, each under its commonest name."""
    common: Days = {}
    for day in set().union(*parts):
        names = [tuple(days[day]) for days in parts if day in days]
        if 3 * len(names) >= 2 * len(parts):
            common[day] = list(Counter(names).most_common(1)[0][0])
    return common
