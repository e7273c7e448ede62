"""What follows from an earlier save, a full grip, a bar and a shared recharge."""

import pytest

from tests.support.d20 import creature, fight, win_rate

POST = creature("Post", 10, 1000)


def sure(name, **more):
    return {"name": name, "tags": ["unerring"], **more}


@pytest.mark.parametrize(("went", "chance"), [("passed", 0.5), ("failed", 0.5), ("failed by 5", 0.3)])
def test_a_row_can_follow_the_save_before(went, chance):
    rows = [
        {"on": "hit", "if": {"fails": "CON", "dc": 11}, "do": {"damage": 1}},
        {"on": "hit", "if": {"last_save": went}, "do": {"slay": True}},
    ]
    asp = creature("Asp", 10, 9, attacks=[sure("Fang", damage=1, abilities=rows)])
    assert win_rate(fight(asp, POST, max_rounds=1), 20_000) == pytest.approx(chance, abs=0.015)


@pytest.mark.parametrize(("at_once", "wins"), [(1, 0), (2, 1)])
def test_a_condition_is_kept_on_only_so_many(at_once, wins):
    doom = {"name": "in a coil", "at_once": at_once, "abilities": [{"on": "round_end", "do": {"slay": True}}]}
    coil = creature("Coil", 10, 9, attacks=[sure("Wrap", targets=2, damage=1, inflicts=doom)])
    assert win_rate(fight(coil, [POST, POST | {"name": "Pole"}], max_rounds=1), 50) == wins


@pytest.mark.parametrize(("bars", "wins"), [("healing", 1), ("multiattack", 0), ("bonus", 0)])
def test_bars_cut_a_turn_short(bars, wins):
    attacks = [sure("Jab", damage=1), sure("Nip", damage=1, takes="bonus")]
    barred = [{"on": "always", "do": {"bars": bars}}]
    imp = creature("Imp", 10, 9, attacks=attacks, multiattack=["2 Jab"], abilities=barred)
    assert win_rate(fight(imp, creature("Post", 10, 3), max_rounds=1), 50) == wins


def test_moves_can_share_a_recharge():
    both = [
        {"name": name, "damage": 1, "recharge": 6, "tags": ["unerring", "shared"]} for name in ("Hot", "Cold")
    ]
    setup = fight(creature("Wyrm", 10, 9, attacks=both), creature("Post", 10, 2), max_rounds=2)
    assert win_rate(setup, 20_000) == pytest.approx(1 / 6, abs=0.015)
