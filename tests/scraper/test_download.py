import pytest
import requests

from tests.replay_server import FAULTS
from tipoff.errors import TipoffError
from tipoff.scraper import download
from tipoff.scraper.download import Downloader


@pytest.fixture
def source(replay, mirror):
    mirror.mkdir()
    (mirror / "file").write_bytes(b"whole file")
    return Downloader(replay.url)


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(download.time, "sleep", lambda seconds: seconds and asked.append(seconds))
    return asked


@pytest.mark.parametrize("fault", ["timeout", 408, 429, 500, 503, "cut"])
def test_a_passing_fault_is_retried_with_back_off(fault, source, replay, waits, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.5 if fault == "timeout" else 20)
    replay.fail("file", fault, times=2)
    assert source.fetch("file").body == b"whole file"
    assert waits[1] == 2 * waits[0]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_an_error_that_names_the_file_and_the_cause(fault, source, replay, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.05 if fault == "timeout" else 20)
    replay.fail("file", fault)
    with pytest.raises(TipoffError, match="/file: .*" + {"timeout": "timed out"}.get(fault, str(fault))):
        source.fetch("file")
    assert fault == "timeout" or len(replay.asked("/assets")) == (1 if fault == 403 else download.ATTEMPTS)


def test_retry_after_is_obeyed_or_left_for_the_next_run(source, replay, waits):
    replay.retry_after = "7"
    replay.fail("file", 429, times=1)
    source.fetch("file")
    replay.retry_after = "3600"
    replay.fail("file", 429, times=1)
    with pytest.raises(TipoffError, match="wait of 3600 s"):
        source.fetch("file")
    assert waits == [7]


def test_requests_are_spaced_and_keep_the_librarys_own_user_agent(replay, waits):
    source = Downloader(replay.url, seconds_apart=600)
    assert source.fetch("absent") is source.fetch("absent") is None
    assert waits == [pytest.approx(600, abs=60)]
    assert replay.requests[0].headers["User-Agent"] == requests.utils.default_user_agent()


def test_a_reply_past_the_limit_is_refused(source):
    with pytest.raises(TipoffError, match="larger than the limit"):
        Downloader(source.base, largest=5).fetch("file")
