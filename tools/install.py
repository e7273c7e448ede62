"""`pip install` for the Makefile, done by uv where it can be: that is several times as fast.

uv reads none of pip's configuration, so it is handed over. Only the standard library is here yet.
"""

import ast
import os
import subprocess
import sys
from importlib.util import find_spec

UV = "uv==0.13.15"
# A setting of pip, and the variable that tells uv the same.
HANDED_OVER = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
}
# These change neither what is installed nor where it comes from.
HARMLESS = {
    "break-system-packages", "cache-dir", "config-file", "default-timeout", "disable-pip-version-check",
    "no-cache-dir", "no-input", "progress-bar", "require-virtualenv", "retries", "root-user-action",
    "timeout",
}  # fmt: skip


def pip_settings(listed: str) -> dict[str, str]:
    """What holds for `pip install`, from the output of `pip config list`."""
    given = dict(line.split("=", 1) for line in listed.splitlines())
    return {
        name.partition(".")[2]: ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for name, value in given.items()
        if name.startswith(section)
    }


def uv_variables(settings: dict[str, str]) -> dict[str, str] | None:
    """None if pip has a setting that uv would not keep to."""
    if settings.keys() - HANDED_OVER.keys() - HARMLESS:
        return None
    return {
        variable: ("," if name == "find-links" else " ").join(settings[name].split())
        for name, variable in HANDED_OVER.items()
        if name in settings
    }


def find_pip() -> tuple[list[str], str]:
    """The command, and its configuration.

    A new environment borrows the pip of the Python that made it, which saves the seconds of `ensurepip`.
    """
    pip = [sys.executable, "-m", "pip"]
    if not find_spec("pip"):
        borrowed = [os.path.realpath(sys.executable), "-m", "pip", "--python", sys.executable]
        listing = subprocess.run([*borrowed, "config", "list"], capture_output=True, text=True, check=False)
        if listing.returncode == 0:
            return borrowed, listing.stdout
        subprocess.run([sys.executable, "-m", "ensurepip", "--default-pip"], stdout=sys.stderr, check=True)
    return pip, subprocess.check_output([*pip, "config", "list"], text=True)


def install(arguments: list[str]) -> bool:
    pip, listed = find_pip()
    # Whoever activates the environment expects a pip in it.
    arguments = [*arguments, "pip"]
    variables = uv_variables(pip_settings(listed))
    if variables is not None and (find_spec("uv") or _run(*pip, "install", "--only-binary", "uv", UV)):
        # As pip does, it looks in every index.
        as_pip = ("--no-config", "--index-strategy", "unsafe-best-match", "--python", sys.executable)
        if _run(sys.executable, "-m", "uv", "pip", "install", *as_pip, *arguments, **variables):
            return True
        print("uv could not install these, so pip does.", file=sys.stderr)
    return _run(*pip, "install", *arguments)


def _run(*command: str, **variables: str) -> bool:
    env = os.environ | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"} | variables
    return subprocess.run([*command, "--quiet"], env=env, check=False).returncode == 0


if __name__ == "__main__":
    sys.exit(not install(sys.argv[1:]))
