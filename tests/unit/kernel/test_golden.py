"""Golden seeds pin the order of draws. If one changes, stored simulations no longer replay as they ran."""

import json
import random
from pathlib import Path

import msgspec
import pytest

from tests.support.generate import any_setup, resolved
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack_setup
from upperhand.rules.luck.chance import Chance, secret_for_seed

GOLDEN = Path(__file__).parents[2] / "fixtures/golden.jsonl"
SEED, TRIALS = 2**32 - 1, 500


def tally_of(setup):
    return msgspec.to_builtins(engine.run(pack_setup(resolved(setup)), SEED, 0, TRIALS))


@pytest.mark.parametrize("line", range(len(GOLDEN.read_text().splitlines())))
def test_a_golden_seed_gives_its_recorded_tally(line):
    recorded = json.loads(GOLDEN.read_text().splitlines()[line])
    assert json.loads(json.dumps(tally_of(recorded["setup"]))) == recorded["tally"]


def test_a_live_seed_gives_its_recorded_draw():
    assert Chance(secret_for_seed(7)).fraction(1, 0, 1, "reaction") == 3138858518


if __name__ == "__main__":
    # Only for a new rules version: python -m tests.unit.kernel.test_golden
    examples = json.loads((GOLDEN.parent / "expected.json").read_text())
    setups = [json.loads((GOLDEN.parents[2] / "examples" / name).read_text()) for name in examples]
    setups += [any_setup(random.Random(number)) for number in range(24)]
    lines = (json.dumps({"setup": each, "tally": tally_of(each)}, separators=(",", ":")) for each in setups)
    GOLDEN.write_text("\n".join(lines) + "\n")
