"""A plan's tests do not read everyone's sheet again for each action."""

import cProfile

import pytest

from tests.support.generate import resolved
from upperhand.rules.decide import start
from upperhand.rules.luck.chance import Chance


def calls_for_an_event(size, when, ruleset):
    sheet = {
        "count": size // 2,
        "control": "auto",
        "attacks": [{"name": "Cut", "damage": 1}],
        "tactics": {"plan": [{"use": "Cut", "when": when}, {"use": "Cut"}]},
    }
    sides = [{"name": name, "contestants": [sheet | {"name": name}]} for name in ("Red", "Blue")]
    setup = resolved({"ruleset": ruleset, "max_rounds": 3, "sides": sides})
    with cProfile.Profile(builtins=False) as profile:
        events, _ = start(setup, Chance("secret"))
    # The rules' one-line sums are left out: a test on targets must ask each of them.
    counted = (each for each in profile.getstats() if "arithmetic" not in each.code.co_filename)
    return sum(each.callcount for each in counted) / len(events)


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
@pytest.mark.parametrize(
    "when",
    [{"out": "Red 2"}, {"target_is": "Red"}, {"target_at_most": 50}, {"allies_at_most": 2}],
    ids=str,
)
def test_an_event_takes_about_as_many_calls_among_240_as_among_24(when, ruleset):
    assert calls_for_an_event(240, when, ruleset) < 1.3 * calls_for_an_event(24, when, ruleset)
