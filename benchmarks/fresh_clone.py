"""From a fresh clone to a served page, by `make run` with every cache empty: this commit and another."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.harness import Report
from benchmarks.released import REPOSITORY
from tests.support.servers import NO_TLS, environment, free_port, wait_until
from upperhand.cli.launcher.redis_binary import NAMES

GIVE_UP_SECONDS = 900


def run(report: Report) -> None:
    report.note("Redis is on PATH." if any(map(shutil.which, NAMES)) else "Each fetches Redis.")
    wall, processor = _first_run("HEAD")
    report.figure("A fresh clone to a served page", wall, "s")
    report.figure("the same, in processor time", processor, "s")
    if not report.quick:
        old_wall, old_processor = _first_run(report.against)
        report.figure(f"the same in {report.against}", old_wall, "s")
        report.figure(f"the same in {report.against}, in processor time", old_processor, "s")
        report.figure(f"A fresh clone to a served page, against {report.against}", wall / old_wall, "times")


def _first_run(commit: str) -> tuple[float, float]:
    """The seconds on the clock, and those of the processor until the server has stopped again."""
    with tempfile.TemporaryDirectory() as folder:
        clone, log, port = Path(folder, "clone"), Path(folder, "log"), free_port()
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", REPOSITORY, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
        caches = ("XDG_CACHE_HOME", "PIP_CACHE_DIR", "UV_CACHE_DIR", "CONDA_PKGS_DIRS", "UPPERHAND_CACHE_DIR")
        env = environment(**{name: str(Path(folder, name.lower())) for name in caches})
        # What a make that started this benchmark was told is not for this one.
        env = {name: value for name, value in env.items() if name not in ("MAKEFLAGS", "VENV")}
        command = ["make", "run", f"ARGS=--port {port} --data-dir {folder}/data"]
        began, before = time.perf_counter(), _children_seconds()
        with (
            log.open("w") as out,
            subprocess.Popen(command, cwd=clone, env=env, stdout=out, stderr=out, process_group=0) as make,
        ):
            try:
                wait_until(lambda: make.poll() is not None or _has_page(port), GIVE_UP_SECONDS, "the page")
                seconds = time.perf_counter() - began
                assert make.poll() is None, log.read_text()
            finally:
                if make.poll() is None:
                    os.killpg(make.pid, signal.SIGINT)
        return seconds, _children_seconds() - before


def _has_page(port: int) -> bool:
    try:
        page = httpx.get(f"http://127.0.0.1:{port}/", trust_env=False, verify=NO_TLS, follow_redirects=True)
    except httpx.TransportError:
        return False
    return page.is_success and "<html" in page.text


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
