"""`tipoff serve --update` and `--follow`, as real processes."""

import datetime
import gzip
import os
import signal
import sys
from pathlib import Path

import pytest

from tests.hosts import attempts, descendants, eventually, get, serving
from tests.made_up import made_up_dictionary, publish_into
from tests.made_up_releases import write_releases
from tipoff.cli import keeper
from tipoff.errors import TipoffError
from tipoff.forecast.files import bundled_path, published_path
from tipoff.publish import follow

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def server(home, *options):
    line = [sys.executable, "-m", "tipoff", "--home", home, "serve", "--port", 0, "--workers", 1, *options]
    return serving(list(map(str, line)))


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@linux_only
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_the_server_answers_through_a_hung_and_a_killed_update_and_leaves_no_child(ending, home, replay, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", "2027-01-02")
    replay.fail("schedule", "timeout")
    with server(home, "--update", "--mirror", replay.url) as (process, port):
        eventually(lambda: replay.asked("mbb_schedule"))
        assert b"first update is under way" in get(port, "/mbb/teams")
        [update] = [
            pid for pid in descendants(process.pid) if b"\0update\0" in Path(f"/proc/{pid}/cmdline").read_bytes()
        ]
        os.kill(update, signal.SIGKILL)
        eventually(lambda: attempts(port) == {"mbb": "failed", "wbb": "first"})
        assert b"last update failed" in get(port, "/mbb/teams")
        family = descendants(process.pid)
        process.send_signal(getattr(signal, ending))
        eventually(lambda: not any(map(is_running, family)), 60)


def test_a_failed_update_is_tried_again_and_its_forecast_is_served(home, mirror, tmp_path):
    with server(home, "--update", "--mirror", mirror, "--every", 0.02) as (_, port):
        eventually(lambda: attempts(port)["mbb"] == "failed")
        write_releases(tmp_path / "ready", seasons=[2026], teams=8).rename(mirror)
        eventually(lambda: len(get(port, "/api/v1/mbb/teams")["teams"]) == 8)


@pytest.mark.parametrize(
    ("day", "failures", "minutes"),
    [("01-02", 0, 240), ("03-01", 0, 60), ("04-05", 0, 60), ("01-02", 1, 2), ("01-02", 3, 8), ("03-20", 5000, 60)],
)
def test_updates_come_hourly_in_march_and_sooner_after_a_failure(day, failures, minutes, monkeypatch):
    monkeypatch.setenv("TIPOFF_TODAY", f"2027-{day}")
    assert keeper.Plan("", []).wait(failures) == 60 * minutes


def test_a_follower_takes_each_new_forecast_and_outlives_its_leader(home, tmp_path):
    def day(port):
        return get(port, "/healthz")["forecasts"]["mbb"]["as_of"]

    publish_into(home, made_up_dictionary(as_of=datetime.date(2026, 2, 1)))
    with server(home) as (leader, leaders_port):
        assert get(leaders_port, "/api/v1/forecasts/mbb.json.gz") == published_path(home, "mbb").read_bytes()
        assert not attempts(leaders_port)
        with server(tmp_path / "replica", "--follow", f"http://127.0.0.1:{leaders_port}/", "--every", 0.01) as (
            _,
            port,
        ):
            eventually(lambda: day(port) == "2026-02-01")
            publish_into(home, made_up_dictionary(as_of=datetime.date(2026, 2, 2)))
            eventually(lambda: day(port) == "2026-02-02")
            assert get(port, "/api/v1/mbb/teams") == get(leaders_port, "/api/v1/mbb/teams")
            leader.terminate()
            eventually(lambda: "failed" in attempts(port).values())
            assert day(port) == "2026-02-02"


@pytest.mark.parametrize("kind", ["a page", "cut", "huge", "the women's", "bundled"])
def test_a_follower_keeps_its_forecast_when_the_leaders_is_unfit(kind, home, mirror, replay, monkeypatch):
    monkeypatch.setattr(follow, "LARGEST_BYTES", 10**7)
    publish_into(home, made_up_dictionary())
    publish_into(home, made_up_dictionary("wbb"))
    own = published_path(home, "mbb").read_bytes()
    offered = {
        "a page": b"<html>Sign in</html>",
        "cut": own[:-99],
        "huge": gzip.compress(gzip.decompress(own) + b" " * 10**7),
        "the women's": published_path(home, "wbb").read_bytes(),
        "bundled": bundled_path("mbb").read_bytes(),
    }
    published_path(mirror / "api/v1", "mbb").parent.mkdir(parents=True)
    published_path(mirror / "api/v1", "mbb").write_bytes(offered[kind])
    if kind == "bundled":
        follow.Follower(home, replay.url).take("mbb")
    else:
        with pytest.raises(TipoffError, match="leader's"):
            follow.Follower(home, replay.url).take("mbb")
    assert published_path(home, "mbb").read_bytes() == own


def test_options_that_cannot_work_are_refused_before_the_server_starts(run):
    assert "another Tipoff's address" in run("serve", "--follow", "example", code=1).output
    assert "--update or --follow" in run("serve", "--every", 5, code=1).output
