import inspect
import re
import signal
import subprocess
import sys

import pandas as pd
import pytest

import throng


def test_notes_are_warnings_at_the_callers_line(posts):
    with pytest.warns(throng.Note, match="Skipped 3 of") as warned:
        result = throng.detect(posts.assign(lat=posts.lat.mask(posts.index < 3)))
    assert warned[0].filename == __file__
    assert "Skipped 3 of" in result.notes[0]


def test_an_open_question_names_the_keyword_that_settles_it():
    rows = pd.DataFrame({"time": ["01/02/2025 10:00", "03/02/2025 11:00"] * 2, "lat": 52.5, "lon": [13.4, 13.5] * 2})
    rows.loc[2:, "time"] = ["05/04/2025 10:00", "02/06/2025 11:00"]
    with pytest.raises(throng.OpenQuestionError, match="time_format=") as raised:
        throng.inspect(rows)
    assert "--" not in str(raised.value)
    assert "time_format" in raised.value.answers
    assert throng.inspect(rows, time_format="day-first").json["input"]["posts"] == 4


def test_mistakes_are_told_in_pythons_terms(posts):
    with pytest.raises(throng.UsageError, match="false_alarms="):
        throng.detect(posts, false_alarms="often")
    with pytest.raises(throng.ThrongError, match="missing"):
        throng.detect("missing.csv")
    with pytest.raises(TypeError, match="neither a path nor a frame"):
        throng.detect(3)


def test_a_time_with_no_data_is_no_all_clear(posts):
    with pytest.warns(throng.UnjudgedWarning):
        assert throng.detect(posts, since="2026-01-01", until="2026-02-01").events.empty


def test_an_interrupt_stops_the_binary(posts, monkeypatch):
    started, stages, popen = [], [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])

    def interrupt(stage, done, total):
        stages.append(stage)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        throng.topics(posts, similarity=True, epochs=100_000, progress=interrupt)
    assert stages
    assert started[0].poll() not in (None, 0)


@pytest.mark.parametrize("name", [name for name in throng.__all__ if name.islower()])
def test_the_keywords_are_the_installed_commands_flags(name):
    usage = subprocess.run([sys.executable, "-m", "throng", name, "--help"], capture_output=True, text=True).stdout
    flags = set(re.findall(r"^ {2}(?:-\w, | {4})--([\w-]+)", usage.partition("Flags:")[2], re.MULTILINE)) - {"help"}
    keywords = set(inspect.signature(getattr(throng, name)).parameters) - {"data", "progress"}
    assert {keyword.rstrip("_").replace("_", "-") for keyword in keywords} == flags
