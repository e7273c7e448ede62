"""`docs/reference/limits.md` states the limits that the code holds."""

import pkgutil
import re
from pathlib import Path

import pytest

from upperhand.schemas import limits

PAGE = (Path(__file__).parents[2] / "docs/reference/limits.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\|[^|]+\| ([^|]+)<!--([\w.]+)--> \|$", PAGE, re.MULTILINE)
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


@pytest.mark.parametrize(("stated", "constant"), ROWS, ids=[constant for _, constant in ROWS])
def test_a_row_states_the_value_of_its_constant(stated, constant):
    number, unit = re.search(r"(\d[\d,]*) ?([KMG]iB|)", stated).groups()
    assert int(number.replace(",", "")) * UNITS[unit] == pkgutil.resolve_name(f"upperhand.{constant}")


def test_every_shared_limit_has_a_row():
    shared = {f"schemas.limits.{name}" for name in vars(limits) if name.isupper()}
    assert shared <= {constant for _, constant in ROWS}


def test_no_row_escapes_the_comparison():
    assert len(ROWS) == len(re.findall(r"^\|[^|]+\|[^|]*\d[^|]*\|$", PAGE, re.MULTILINE))
