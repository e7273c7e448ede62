"""The declared dependencies, the lock files and the compose file agree with the code."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_product_imports_is_a_dependency():
    sources = [path for top in ("schemas", "service", "workers") for path in (ROOT / top).rglob("*.py")]
    imported = {name for path in sources for name in imported_by(path)} - sys.stdlib_module_names
    providers = packages_distributions()
    needed = {
        canonicalize_name(providers[name][0]) for name in imported - {"upperhand", "win32api", "win32job"}
    }
    declared = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["discord"]
    assert needed <= {canonicalize_name(Requirement(line).name) for line in declared}


@pytest.mark.parametrize(
    ("lock", "extra"),
    [("requirements.lock", []), ("requirements-dev.lock", EXTRAS)],
)
def test_the_lock_pins_every_dependency_by_version_alone(lock, extra):
    pins = [Requirement(line) for line in (ROOT / lock).read_text().splitlines()]
    assert all(not pin.url and str(pin.specifier).startswith("==") for pin in pins)
    for wanted in map(Requirement, PROJECT["dependencies"] + extra):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions, f"{wanted.name} is not in {lock}: run `make lock`"
        assert all(version in wanted.specifier for version in versions), "run `make lock`"


def test_compose_keeps_redis_private_and_has_no_default_key():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert all("healthcheck" in service for service in services.values())
    assert services["redis"]["volumes"]
    assert services["api"]["environment"]["UPPERHAND_API_KEY"].startswith("${UPPERHAND_API_KEY:?")


def test_compose_bounds_the_memory_of_redis_and_tells_the_others_so_that_the_quota_fits():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    [mib] = {services[name]["environment"]["UPPERHAND_REDIS_MIB"] for name in ("api", "worker")}
    assert services["redis"]["command"][-2:] == ["--maxmemory", f"{mib}mb"]


def test_the_packaged_worlds_are_the_examples():
    packaged, shown = (
        {path.name: path.read_bytes() for path in (ROOT / folder).glob("*.json")}
        for folder in ("service/upperhand/formats/example_worlds", "examples/worlds")
    )
    assert packaged == shown != {}
