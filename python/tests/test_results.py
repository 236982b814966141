import html
import re
import sys

import geopandas
import pandas as pd
import pytest

import throng


def test_events_have_real_types_zones_and_shapes(found):
    events = found.events
    assert isinstance(events, geopandas.GeoDataFrame)
    assert events.crs.to_epsg() == 4326
    assert str(events.start.dt.tz) == "Europe/Berlin"
    assert list(events.start) == [pd.Timestamp(event["start"]) for event in found.json["events"]]
    assert (events.observed.dtype.kind, events.expected.dtype.kind, found.days.date.dtype.kind) == ("i", "f", "M")
    assert all(isinstance(tags, list) for tags in events.tags)
    assert set(events.query("scope == 'local'").geom_type) == {"Polygon"}


def test_without_geopandas_events_are_a_plain_frame(posts, monkeypatch):
    monkeypatch.setitem(sys.modules, "geopandas", None)
    assert type(throng.detect(posts).events) is pd.DataFrame


def test_an_empty_series_has_the_types_of_a_full_one(posts, found):
    empty = throng.detect(posts, kind="lull", scope="local", novelty="planned")
    assert len(empty.events) == 0
    assert empty.arrow("events").schema == found.arrow("events").schema


@pytest.mark.parametrize("name", ["places", "forecast", "entropy", "clusters", "topics", "moran"])
def test_every_series_of_every_command_is_a_frame(name, posts):
    result = getattr(throng, name)(posts)
    attributes = [key for key in vars(type(result)) if not key.startswith("_")]
    assert set(result.series) <= set(attributes)
    assert any([len(getattr(result, series)) for series in result.series])  # noqa: C419, so that all are read


def test_evaluate_finds_what_was_planted(city):
    scores = throng.evaluate(city.posts, known=city.known, compare="detect").known
    assert scores.found.sum() >= 2


def test_a_notebook_gets_the_report_and_a_brief_its_page(posts, found):
    assert html.unescape(re.search('srcdoc="([^"]*)"', found._repr_html_())[1]) == found.html
    brief = throng.brief(posts, unit="photos")
    assert "photos" in brief.markdown
    assert "<h2>Surprises</h2>" in brief.html
    assert "THE WEEK AHEAD" in repr(brief)
