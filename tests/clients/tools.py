"""The programs that `setup.sh` installs, and a web server for pages on another origin."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NODE_MODULES = HERE / "node_modules"
# The browsers take this name for 127.0.0.1. Its pages are no secure context, as on a player's phone.
PLAIN_HOST = "table.test"


def program(*names):
    """The path of the first of these that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        pytest.fail(f"{names[0]} is not installed. Run `make test-clients`.", pytrace=False)
    return found


def chromium_path():
    return program(os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")


def firefox_path():
    return program(os.environ.get("FIREFOX", "firefox-esr"), "firefox")


def lua_path():
    return program(os.environ.get("LUA", "lua5.2"), "lua52")


def run(*argv, cwd=ROOT):
    """What a program that must succeed prints."""
    done = subprocess.run([str(part) for part in argv], cwd=cwd, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def npm_tool(name, *args, cwd=ROOT):
    """Run a tool of `package.json`, such as `tsc` or `biome`."""
    return run(program(str(NODE_MODULES / ".bin" / name)), *args, cwd=cwd)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving_files(folder):
    """Yields the address of a folder's files, on a port of their own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{files.server_port}"
        finally:
            files.shutdown()
