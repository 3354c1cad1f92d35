"""The page tests find a browser on any machine, or say why not."""

import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import Error

from tests.browser import launch_browser


@pytest.fixture
def machine(monkeypatch):
    """`machine(*channels, online=)` is Playwright on a machine with no chromium on its path."""
    monkeypatch.setattr("shutil.which", lambda name: None)

    def build(*channels, online=False):
        installed = set(channels)

        def launch(channel="downloaded"):
            if channel not in installed:
                raise Error("not installed")
            return channel

        def install(command, **options):
            if not online:
                raise subprocess.CalledProcessError(1, command)
            installed.add("downloaded")

        monkeypatch.setattr(subprocess, "run", install)
        return SimpleNamespace(chromium=SimpleNamespace(launch=launch))

    return build


def test_an_installed_edge_is_used_before_anything_is_downloaded(machine):
    assert launch_browser(machine("msedge", online=True)) == "msedge"


def test_a_machine_with_no_browser_gets_one(machine):
    assert launch_browser(machine(online=True)) == "downloaded"


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_page_tests_skip_with_the_reason_when_none_can_be_had_but_never_in_ci(machine, monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises(outcome, match="installing Chromium failed"):
        launch_browser(machine())
