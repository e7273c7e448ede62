"""Upperhand works when installed away from its checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.servers import Server, environment

ROOT = Path(__file__).parents[2]
DUEL = ROOT / "examples" / "duel.json"


def run(*argv, cwd):
    done = subprocess.run(
        [str(part) for part in argv], cwd=cwd, env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    return next(tmp_path.glob("*.whl"))


def git_url(tmp_path):
    """A repository of the working tree, so that what is tested is not only what was last committed."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", f"--git-dir={tmp_path}/repository.git", f"--work-tree={ROOT}"]
    run("git", "init", "--quiet", "--bare", "repository.git", cwd=tmp_path)
    run(*git, "add", "pyproject.toml", "README.md", "integrations", "schemas", "service", "workers", cwd=ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--quiet", "--no-verify", "--message", "test", cwd=ROOT)
    return f"git+file://{tmp_path}/repository.git"


def install(source, home, *, with_dependencies):
    """Return the new environment's `bin`. Without dependencies it borrows this one's, offline."""
    venv.create(home / "venv", symlinks=True)
    python = home / "venv" / "bin" / "python"
    options = []
    if not with_dependencies:
        packages = next((home / "venv").glob("lib/*/site-packages"))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(sys.executable, "-m", "pip", "--python", python, "install", *options, source, cwd=home)
    return python.parent


def test_a_git_url_installs_the_very_files_of_the_wheel(tmp_path):
    install(git_url(tmp_path), tmp_path, with_dependencies=False)
    packages = next(tmp_path.glob("venv/lib/*/site-packages"))
    script = f"import upperhand; print(upperhand.__file__, upperhand.start({str(DUEL)!r}).state.status)"
    printed = run(tmp_path / "venv" / "bin" / "python", "-c", script, cwd=tmp_path)
    assert printed.split() == [str(packages / "upperhand" / "__init__.py"), "active"]
    with ZipFile(wheel(tmp_path)) as built:
        names = [name for name in built.namelist() if name.startswith("upperhand/")]
        assert {"upperhand/kernel/engine.py", "upperhand/api/foundry_module/module.json"} <= set(names)
        assert [name for name in names if (packages / name).read_bytes() != built.read(name)] == []


# Dependencies take long to fetch, so those installs are in the soak.
@pytest.mark.parametrize(
    ("source", "with_dependencies"),
    [(wheel, False), *(pytest.param(source, True, marks=pytest.mark.soak) for source in (wheel, git_url))],
)
def test_an_installed_copy_serves_and_simulates(tmp_path, source, with_dependencies):
    programs = install(source(tmp_path), tmp_path, with_dependencies=with_dependencies)
    # One package from each of the checkout's three folders.
    script = "from upperhand import schemas, api, jobs; print(schemas.__file__, api.__file__, jobs.__file__)"
    places = run(programs / "python", "-c", script, cwd=tmp_path).split()
    assert [place.startswith(str(tmp_path)) for place in places] == [True] * 3

    local = run(
        programs / "upperhand", "simulate", DUEL, "--trials", 500, "--seed", 3, "--json", cwd=tmp_path
    )
    script = f"import upperhand; print(upperhand.simulate({str(DUEL)!r}, trials=500, seed=3).sides[0].wins)"
    wins = int(run(programs / "python", "-c", script, cwd=tmp_path))
    assert wins == json.loads(local)["result"]["sides"][0]["wins"]
    with Server(tmp_path, program=programs / "upperhand") as server, server.client() as client:
        request = {"contest": json.loads(DUEL.read_text()), "trials": 500, "seed": 3}
        simulation = client.post("/v1/simulations", json=request).json()
        served = client.get(f"/v1/simulations/{simulation['id']}", params={"wait": 30}).json()
        page = client.get("/")
        assert client.get("/foundry/module.json").json()["id"] == "upperhand"
    assert served["result"] == json.loads(local)["result"]
    assert page.headers["content-type"].startswith("text/html")
