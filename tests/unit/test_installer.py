"""The Makefile's installer keeps to pip's configuration."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from tools.install import pip_settings, uv_variables


def variables(tmp_path, config, **env):
    file = tmp_path / "pip.conf"
    file.write_text(config)
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")} | env
    command = [sys.executable, "-m", "pip", "config", "list"]
    listed = subprocess.check_output(command, env=env | {"PIP_CONFIG_FILE": str(file)}, text=True)
    return uv_variables(pip_settings(listed))


def test_uv_is_given_the_indexes_that_pip_would_use(tmp_path):
    config = """
[global]
index-url = https://outranked.example/simple
extra-index-url = https://outranked.example/more
find-links =
    /one
    /two
[install]
extra-index-url = https://a.example/simple?x=1
    https://b.example/simple
[download]
find-links = /not-for-installing
"""
    assert variables(tmp_path, config, PIP_INDEX_URL="https://mirror.example/simple").items() >= {
        ("UV_INDEX_URL", "https://mirror.example/simple"),
        ("UV_EXTRA_INDEX_URL", "https://a.example/simple?x=1 https://b.example/simple"),
        ("UV_FIND_LINKS", "/one,/two"),
    }


def test_a_setting_that_uv_would_not_keep_to_leaves_the_work_to_pip():
    assert uv_variables({"timeout": "5"}) == {}
    assert uv_variables({"timeout": "5", "no-index": "true"}) is None


def test_an_environment_with_no_pip_gets_one_that_works_on_it(tmp_path):
    venv.create(tmp_path, symlinks=True)
    listing = "from tools.install import *; subprocess.run([*find_pip()[0], 'list'], check=True)"
    root = Path(__file__).parents[2]
    [packages] = tmp_path.glob("lib/*/site-packages")
    (packages / "marker-1.0.dist-info").mkdir()
    (packages / "marker-1.0.dist-info" / "METADATA").write_text("Name: marker\nVersion: 1.0\n")
    assert b"marker" in subprocess.check_output([tmp_path / "bin" / "python", "-c", listing], cwd=root)
