"""Tipoff as hosts run it: from its folder, with the packages in requirements.txt and no others."""

import subprocess
import sys

import pytest

import tipoff
from tests.hosts import PROJECT, Host, check_image, get
from tests.made_up_releases import write_releases

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these hosts run Linux")


def test_the_procfile_serves_the_api_reference_without_tipoff_installed(tmp_path, home):
    host = Host(tmp_path, mirror=tmp_path / "nowhere")
    host.environment["TIPOFF_HOME"] = str(home)
    host.copy("tipoff", "tipoff")
    host.run(f"pip install -r {PROJECT / 'requirements.txt'}")
    host.run(f"python -m tipoff --version | grep -qF {tipoff.__version__}")
    with pytest.raises(subprocess.CalledProcessError):
        host.run("python -c 'import keras' 2>/dev/null")
    with host.serve((PROJECT / "Procfile").read_text().removeprefix("web: ").strip()) as (_, port):
        assert b"/api/v1/openapi.json" in get(port, "/api")
        assert get(port, "/api/v1/openapi.json")["info"]["version"] == tipoff.__version__
        assert get(port, "/api/v1/forecasts")["forecasts"][0]["update"]


def test_the_dockerfiles_steps_make_a_server_that_updates_itself_without_tensorflow(tmp_path, mirror):
    check_image(tmp_path, write_releases(mirror, seasons=[2025, 2026], teams=16))
