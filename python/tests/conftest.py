import pandas as pd
import pytest

import throng


@pytest.fixture(scope="session")
def city():
    return throng.simulate(days=35, posts_per_day=600, events=4)


@pytest.fixture(scope="session")
def posts(city):
    return city.posts


@pytest.fixture(scope="session")
def posts_file(posts, tmp_path_factory):
    path = tmp_path_factory.mktemp("city") / "posts.csv"
    posts.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def found(posts_file):
    return throng.detect(posts_file)


@pytest.fixture(scope="session")
def venue(found):
    """A place where the strongest local event was."""
    event = found.events.query("scope == 'local'").iloc[0]
    return pd.DataFrame({"name": ["Hall"], "lat": [event.lat], "lon": [event.lon], "radius_m": [300]})
