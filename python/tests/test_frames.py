import datetime

import geopandas
import pandas as pd
import polars
import pyarrow as pa
import pytest

import throng


def projected(frame, crs):
    points = geopandas.points_from_xy(frame.lon, frame.lat, crs=4326)
    return geopandas.GeoDataFrame(frame.drop(columns=["lat", "lon"]), geometry=points).to_crs(crs)


FORMS = {
    "pandas": lambda posts: posts,
    "times as the index": lambda posts: posts.set_index("time").rename_axis(None),
    "local times": lambda posts: posts.assign(time=posts.time.dt.tz_localize(None)),
    "two frames": lambda posts: [posts[:5000], posts[5000:]],
    "arrow": pa.Table.from_pandas,
    "polars": polars.from_pandas,
    "lazy polars": lambda posts: polars.from_pandas(posts).lazy(),
    "geopandas in UTM": lambda posts: projected(posts, 25833),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_gives_the_events_of_its_file(form, posts, found):
    columns = ["start", "end", "kind", "observed", "tags"]
    assert len(found.events) >= 3
    pd.testing.assert_frame_equal(throng.detect(FORMS[form](posts)).events[columns], found.events[columns])


def test_places_may_be_circles_or_projected_outlines(posts, venue):
    outlines = projected(venue[["name", "lat", "lon"]], 25833)
    outlines["geometry"] = outlines.buffer(300)
    for places in (venue, polars.from_pandas(venue), outlines):
        assert "Hall" in set(throng.detect(posts, places=places).events.venue)


def test_a_schedule_and_the_weather_may_be_frames(posts, venue):
    last = posts.time.max().normalize()
    planned = pd.DataFrame({"name": ["Gig"], "start": [last + pd.Timedelta(hours=44)], "venue": ["Hall"]})
    weather = pd.DataFrame({"rain_mm": 7.0}, index=pd.date_range(end=last.date(), periods=30).shift(2).rename("date"))
    forecast = throng.forecast(posts, places=venue, planned=planned, weather=weather, days=2)
    assert list(forecast.planned.start) == list(planned.start)
    assert forecast.json["forecasts"][0]["days"][0]["weather"]["rain_mm"] == 7


def test_keywords_take_python_values(posts, found):
    week = throng.detect(posts, since=datetime.timedelta(days=7), until="end", previous=found, kind=["surge", "topic"])
    assert len(week.days) in (7, 8)
    assert set(week.events.status) <= {"same"}
    near = throng.inspect(posts, area=(52.52, 13.405, "2km"), from_=datetime.date(2025, 1, 20))
    assert 0 < near.json["input"]["posts"] < len(posts) * 3 / 5


def test_text_that_looks_like_a_flag_or_a_formula_stays_text(posts, venue):
    name = '=1+1 --top "x" <b>'
    result = throng.detect(posts, places=venue.assign(name=name), title="--help")
    assert name in set(result.events.venue)
    assert repr(result).startswith("--help")
