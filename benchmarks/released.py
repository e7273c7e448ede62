"""Another commit, taken from git and run beside this tree.

It is reached only by what every release promises: the `upperhand` command, the library and HTTP.
"""

import compileall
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
from typing import Any, NamedTuple

LAST_RELEASE = "6f6e1d5"
FOLDERS = ("schemas", "service", "workers")
LOCK = "requirements.lock"
REPOSITORY = Path(__file__).resolve().parent.parent


class Tree(NamedTuple):
    """Its `upperhand` command, and a Python that imports it. What they start is its own too."""

    program: str
    python: str


OURS = Tree(str(Path(sys.executable).with_name("upperhand")), sys.executable)


@contextmanager
def checked_out(commit: str) -> Iterator[Tree]:
    archive = subprocess.check_output(["git", "archive", commit, LOCK, *FOLDERS], cwd=REPOSITORY)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        _install_what_only_it_needs(folder)
        compileall.compile_dir(folder, quiet=1)
        theirs, ours = ([str(Path(root, name)) for name in FOLDERS] for root in (folder, REPOSITORY))
        # Every folder named `upperhand` on the path is part of the package, so this tree's must go.
        Path(folder, "sitecustomize.py").write_text(
            f"import sys; sys.path = {theirs!r} + [each for each in sys.path if each not in {ours!r}]"
        )

        def script(name: str, *arguments: str) -> str:
            path, command = Path(folder, name), shlex.join([sys.executable, "-P", *arguments])
            path.write_text(f'#!/bin/sh\nPYTHONPATH={shlex.quote(folder)} exec {command} "$@"\n')
            path.chmod(0o755)
            return str(path)

        yield Tree(script("upperhand", "-c", "from upperhand.cli.main import main; main()"), script("python"))


def _install_what_only_it_needs(folder: str) -> None:
    theirs, ours = (set(Path(root, LOCK).read_text().splitlines()) for root in (folder, REPOSITORY))
    if wanted := sorted(theirs - ours):
        install = [sys.executable, str(REPOSITORY / "tools" / "install.py")]
        subprocess.run([*install, "--no-deps", "--target", folder, *wanted], check=True)


@contextmanager
def answering(tree: Tree, program: str) -> Iterator[Callable[..., Any]]:
    """Runs a program that answers each line of JSON with another. Gives the function that asks it."""
    command = [tree.python, "-c", program]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(*question: Any) -> Any:
            assert process.stdin
            assert process.stdout
            print(json.dumps(question), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
