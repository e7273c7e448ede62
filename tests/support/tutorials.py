"""Follows a tutorial in one shell, as its reader would."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.support.contests import EXAMPLES
from tests.support.servers import UPPERHAND, environment

STEP = re.compile(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
END_OF_STEP = "-- end of step --\n"


def follow(name, folder, **variables):
    """Each `sh` block must print the `text` block under it, in which three dots stand for anything."""
    steps = STEP.findall((EXAMPLES.parent / "docs/tutorials" / name).read_text(encoding="utf-8"))
    assert any(shown for _, shown in steps)
    shutil.copytree(EXAMPLES, folder / "examples")
    script = "exec 2>&1\n" + "".join(f"{commands}echo {END_OF_STEP}" for commands, _ in steps)
    path = f"{Path(UPPERHAND).parent}{os.pathsep}{os.environ['PATH']}"
    env = environment(PATH=path, no_proxy="127.0.0.1", **variables)
    done = subprocess.run(["sh", "-euc", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    for (commands, shown), printed in zip(steps, done.stdout.split(END_OF_STEP)[:-1], strict=True):
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.fullmatch(pattern, " ".join(printed.split())), f"{commands}\n{printed}"
