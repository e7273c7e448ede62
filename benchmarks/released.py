"""Release 0.1.0, taken from git and kept running in a process of its own."""

import io
import json
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

COMMIT = "3a88110"
FOLDERS = ("schemas", "service", "workers")
REPOSITORY = Path(__file__).parent.parent

_TIMER = """
import json, sys, time
import msgspec
from upperhand.kernel import engine, packing
from upperhand.rules.resolve import resolve
from upperhand.schemas.setup.setups import Setup

engine.load()
for line in sys.stdin:
    setup, trials = json.loads(line)
    packed = packing.pack_setup(resolve(msgspec.convert(setup, Setup)))
    began = time.thread_time()
    engine.run(packed, 1, 0, trials)
    print(time.thread_time() - began, flush=True)
"""


@contextmanager
def released_sources() -> Iterator[list[str]]:
    """The folders to import it from."""
    archive = subprocess.check_output(["git", "archive", COMMIT, *FOLDERS], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield [str(Path(folder, name)) for name in FOLDERS]


def released_path(folders: list[str]) -> str:
    """Code that takes this tree off the path, where every folder named `upperhand` is part of the package."""
    ours = [str(REPOSITORY.resolve() / name) for name in FOLDERS]
    others = f"[each for each in sys.path if each not in {ours!r}]"
    return f"import sys; sys.path = {folders!r} + {others}"


@contextmanager
def released_program() -> Iterator[str]:
    """Its `upperhand` command, for `Server(program=...)`. The processes that it starts are its own too."""
    with released_sources() as folders, tempfile.TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text(released_path(folders))
        program = Path(folder, "upperhand")
        main = shlex.join([sys.executable, "-P", "-c", "from upperhand.cli.main import main; main()"])
        program.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(folder)} exec {main} "$@"\n')
        program.chmod(0o755)
        yield str(program)


@contextmanager
def answering(program: str) -> Iterator[Callable[..., Any]]:
    """Runs a program that answers each line of JSON with another. Gives the function that asks it."""
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(*question: Any) -> Any:
            assert process.stdin
            assert process.stdout
            print(json.dumps(question), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


@contextmanager
def released_kernel() -> Iterator[Callable[[Any, int], float]]:
    """Gives the processor seconds that so many trials of a set-up take."""
    with released_sources() as folders, answering(released_path(folders) + _TIMER) as seconds:
        yield seconds
