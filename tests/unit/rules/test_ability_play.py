"""Abilities in `dice` and `cards`: given a sheet, when these dice fall, then this."""

import json
import random
from pathlib import Path

import msgspec
import pytest

from tests.support.generate import resolved, states_after
from tests.support.generate_abilities import any_able_fight
from tests.support.rules import Game, as_json, refused, two_sides
from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.analysis.study import knobs
from upperhand.formats.redaction import redact_event, redact_state
from upperhand.formats.telling.abilities import vocabulary_of
from upperhand.formats.telling.sentences import as_logged
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.setting import world_for
from upperhand.rules.view import state_of
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.exact import ExchangeRequest
from upperhand.schemas.play.events import Event
from upperhand.schemas.setup.setups import Setup
from upperhand.schemas.setup.sheets import Sheet

TOUGH = {"attributes": {"BE": 40}}
BRAND = TOUGH | {"attacks": [{"name": "Brand", "damage": 9, "kind": "fire"}]}
RESISTS = {"name": "Scales", "on": "take", "if": {"kind": "Fire"}, "do": {"scale": 50}}
RIPOSTE = {
    "name": "Riposte",
    "on": "attacked",
    "if": {"without": "hit"},
    "do": {"use": "Brand"},
    "reaction": True,
}


def left(game, who):
    return game[who]["attributes"]["BE"]


def events_of(game):
    return msgspec.convert(game.log, list[Event])


def told(game):
    return [event.text for event in as_logged(events_of(game), game.contest)]


@pytest.mark.parametrize(
    ("abilities", "taken"),
    [
        ([RESISTS], 3),
        ([RESISTS, RESISTS], 3),
        ([RESISTS | {"if": {"kind": "cold"}}], 7),
        ([RESISTS | {"do": {"scale": 0}}], 0),
        ([RESISTS | {"do": {"scale": 200}}], 14),
    ],
)
def test_a_resistance_scales_what_gets_through_armor_and_two_count_as_one(abilities, taken):
    game = Game(two_sides(BRAND, TOUGH | {"armor": 2, "abilities": abilities}))
    effect = game.exchange(15, 5)["effect"]
    assert left(game, "Bob") == 40 - taken == 40 - sum(effect["parts"].values())


def test_a_blow_tells_its_kind_and_what_fired():
    game = Game(two_sides(BRAND, TOUGH | {"abilities": [RESISTS]}))
    game.exchange(15, 5)
    assert told(game)[-1] == (
        "Ann wins the exchange by 10; Bob uses Scales; "
        "Bob takes 4 fire damage to BE (base 9, the target's abilities -5)."
    )


def test_a_miss_may_deal_half_and_inflicts_nothing():
    breath = {
        "damage": 9,
        "inflicts": {"name": "Burning", "damage": 1},
        "abilities": [{"on": "miss", "do": {"scale": 50}}],
    }
    game = Game(two_sides({"attacks": [breath]}, TOUGH))
    assert game.exchange(5, 15)["effect"]["grazed"]
    assert (left(game, "Bob"), game["Bob"].get("conditions")) == (36, None)


@pytest.mark.parametrize("order", ["initiative", "opposed"])
@pytest.mark.parametrize("has_acted", [False, True])
@pytest.mark.parametrize("goes_first_next", ["Ann", "Bob"])
def test_a_stun_until_their_turn_ends_costs_one_turn_in_any_order(order, has_acted, goes_first_next):
    stun = {"name": "Stunned", "stuns": True, "ends": "own_turn_end"}
    game = Game(two_sides({"attacks": [{"inflicts": stun, "against": "ME"}]}, TOUGH, order=order))
    if has_acted:
        game.open_round("Bob", "Ann")
        game.send("pass", "Bob")
    game.exchange(15, 5)
    for _ in range(3):
        game.open_round(goes_first_next, "Bob" if goes_first_next == "Ann" else "Ann")
        game.send("pass", next(each["contestant"] for each in game.state["awaiting"]))
    assert [each["actor"] for each in game.events("pass") if each.get("stunned")] == ["c2"]
    assert "conditions" not in game["Bob"]


def test_a_condition_ends_on_the_turn_that_its_fallen_source_would_have_had():
    mark = {"name": "Marked", "modifier": -1, "ends": "source_turn_start"}
    game = Game(two_sides({"attacks": [{"inflicts": mark}], "count": 2}, TOUGH))
    for round_ in (1, 2):
        game.send("initiative", rolls={"c1": 20, "c2": 10, "c3": 1} if round_ == 1 else {})
        if round_ == 1:
            game.exchange(15, 5, "c1")
            game.send("yield", "c1")
        assert game["Bob"]["conditions"][0]["source"] == "c1"
        game.next_round()
    assert "conditions" not in game["Bob"]


def test_a_counter_blow_waits_for_the_defence_takes_no_action_and_earns_none():
    fencer = BRAND | {"abilities": [RIPOSTE], "actions": 2}
    game = Game(two_sides(fencer, fencer))
    game.exchange(5, 15)
    game.send("act", "Bob", roll=10)
    assert told(game)[-1].startswith("Bob, in a counter-blow, attacks Ann with Brand")
    game.send("react", "Ann", roll=1, modifier=-5)
    assert left(game, "Ann") == 31
    assert (game.state["turns"], game.state["awaiting"][0]["contestant"]) == (["c1", "c2"], "c1")
    # The reaction comes back only when Bob's turn starts.
    assert "counters" not in game.exchange(5, 15)["effect"]
    game.exchange(5, 15, "Bob", "Ann")
    game.send("act", "Ann", roll=10)
    assert "counters" not in game.send("react", "Bob", roll=20, modifier=5)[1]


def amid_a_sweep(**fencer):
    """Ann's sweep has missed the first of two fencers."""
    sweep = TOUGH | {"attacks": [{"name": "Sweep", "damage": 3, "targets": 2}]}
    game = Game(two_sides(sweep, BRAND | {"abilities": [RIPOSTE], "count": 2} | fencer))
    game.send("initiative", rolls={"c1": 20, "c2": 10, "c3": 1})
    game.send("act", "c1", targets=["c2", "c3"], roll=5)
    game.send("react", "c2", roll=15)
    return game


def awaited(game):
    return [(each["contestant"], each["command"]) for each in game.state["awaiting"]]


def test_a_counter_blow_interrupts_an_area_attack_and_its_maker_rolls_it():
    game = amid_a_sweep()
    (due,) = game.state["awaiting"]
    assert (due["contestant"], due["attack"], due["targets"], due["attacker"]) == (
        "c2",
        "Brand",
        ["c1"],
        "c1",
    )
    with refused("actor", "to strike back", WrongMoment):
        game.send("act", "c3")
    with refused("improvise", "Brand on Ann"):
        game.send("act", "c2", improvise=1)
    with refused("actor", "open exchange", WrongMoment):
        game.send("yield", "c3")
    (blow,) = game.send("act", "c2", roll=19)
    assert (blow["source"], blow["counter"]["by"]) == ("table", "c2")
    game.send("react", "c1", roll=2)
    assert (left(game, "Ann"), awaited(game)) == (31, [("c3", "react")])
    game.send("react", "c3", roll=1)
    assert (left(game, "c3"), game.state["turns"]) == (37, ["c2", "c3"])


def test_a_counter_blow_may_be_declined_at_no_cost_to_the_turn():
    game = amid_a_sweep()
    game.send("pass", "c2")
    assert (awaited(game), game.state["turns"]) == ([("c3", "react")], ["c2", "c3"])


def test_the_server_rolls_the_counter_blow_of_one_whose_reactions_are_automatic():
    game = Game(two_sides(BRAND, BRAND | {"abilities": [RIPOSTE], "reacts": "auto", "modifier": 30}))
    game.open_round()
    game.send("act", "Ann", roll=1)
    assert (game.log[-1]["counter"]["by"], awaited(game)) == ("c2", [("c1", "react")])


@pytest.mark.parametrize(("word", "keep"), [("best_of", max), ("worst_of", min)])
def test_the_exact_odds_count_two_rolls(word, keep):
    faces = range(1, 21)
    counted = sum(keep(a, b) > c for a in faces for b in faces for c in faces) / 20**3
    actor = {"character": {"abilities": [{"on": "roll", "do": {word: 2}}]}}
    odds = exchange_odds(msgspec.convert({"actor": actor, "target": {"character": {}}}, ExchangeRequest))
    assert odds.win == pytest.approx(counted)


def test_a_counter_blow_lapses_if_its_target_is_out():
    thorns = {"on": "attacked", "do": {"damage": 40}}
    game = Game(two_sides(BRAND | {"count": 2}, BRAND | {"abilities": [RIPOSTE, thorns]}))
    game.send("initiative", rolls={"c1": 20, "c2": 10, "c3": 1})
    game.exchange(5, 15, "c1")
    assert "Bob can no longer strike back." in told(game)
    assert len(game.events("action")) == 1


def test_temporary_points_go_first_and_do_not_add_up():
    ward = {"on": "turn_start", "do": {"gain": {"Temporary": 4}}}
    game = Game(two_sides(BRAND, TOUGH | {"abilities": [ward], "pools": {"Temporary": 3}}))
    game.open_round("Bob", "Ann")
    assert game["Bob"]["pools"] == {"Temporary": 4}
    game.send("pass", "Bob")
    game.exchange(15, 5)
    assert (left(game, "Bob"), game["Bob"]["pools"]) == (35, {"Temporary": 0})


def test_a_move_is_paid_from_its_pool_and_refused_when_that_is_short():
    game = Game(
        two_sides(
            {
                "pools": {"Ki": 3},
                "actions": 2,
                "attacks": [{"name": "Palm", "damage": 1, "spend": "ki", "cost": 2}],
            }
        )
    )
    game.exchange(15, 5)
    assert game["Ann"]["pools"] == {"Ki": 1}
    with refused("attack", "Palm costs 2 of Ki, which has 1 left"):
        game.send("act", "Ann", attack="Palm")


def test_a_hidden_sheet_keeps_its_abilities_and_pools_to_itself():
    secret = {"name": "Secret", "spend": "Secret pool"}
    rows = [
        secret | {"on": on, "do": do}
        for on, do in (
            ("roll", {"add": 1}),
            ("take", {"scale": 50}),
            ("hurt", {"damage": 1, "heal": 1}),
            ("turn_start", {"gain": {"Secret pool": 1}}),
            ("round_end", {"inflict": {"name": "Secret"}}),
        )
    ]
    bob = BRAND | {"hidden": True, "control": "auto", "pools": {"Secret pool": 9}, "abilities": rows}
    game = Game(two_sides(BRAND | {"control": "auto", "modifier": 9}, bob))
    assert {each["on"] for event in game.log for each in event.get("fired", ())} == {
        row["on"] for row in rows
    }
    states = (redact_state(state_of(each, "game"), {"c2"}) for each in states_after(events_of(game)))
    shown = as_logged([redact_event(event, {"c2"}) for event in events_of(game)], game.contest)
    assert "Secret" not in json.dumps(as_json([*shown, *states]))


@pytest.mark.parametrize(
    ("sheet", "field", "naming"),
    [
        ({"abilities": [{"on": "deal", "do": {"dice": 2}}]}, "abilities[0].do.dice", "d20"),
        ({"abilities": ["Ambusher"]}, "abilities[0].if", "d20"),
        ({"abilities": [{"on": "hit", "do": {"damage": "1d6"}}]}, "abilities[0].do.damage", "whole number"),
        ({"abilities": [RESISTS | {"slot": 1}]}, "abilities[0].slot", "pool"),
        ({"abilities": [RESISTS | {"spend": "Ki"}]}, "abilities[0].spend", "not a pool"),
        ({"abilities": [RIPOSTE]}, "abilities[0].do.use", "not an attack"),
        ({"abilities": [RIPOSTE | {"on": "hit"}]}, "abilities[0].do.use", "attacked, hurt"),
        ({"attacks": [{"damage": 1, "abilities": [RESISTS]}]}, "attacks[0].abilities[0].on", "on the sheet"),
        ({"aids": [{"heals": 1, "abilities": [RESISTS]}]}, "aids[0].abilities", "condition"),
        ({"conditions": [{"name": "Held", "ends": "source_turn_end"}]}, "conditions[0].ends", "own_turn"),
    ],
)
def test_what_would_not_be_played_is_refused(sheet, field, naming):
    with refused(f"sides[0].contestants[0].{field}", naming):
        resolved(two_sides(sheet))


def test_the_exact_odds_count_what_abilities_add():
    def odds(actor, target):
        return exchange_odds(msgspec.convert({"actor": actor, "target": target}, ExchangeRequest)).exact

    keen = [{"on": "roll", "do": {"add": 3}}, {"on": "roll", "if": {"self_at_most": 50}, "do": {"add": 9}}]
    wary = [{"on": "defend", "do": {"add": 1}, "reaction": True}] * 2
    assert odds({"character": {"abilities": keen}}, {"character": {"abilities": wary}}) == odds(
        {"modifier": 2}, {}
    )


def test_an_ability_has_a_price_and_a_weakness_gives_nothing_back():
    def total(**sheet):
        return cost_of(world_for("dice", None), msgspec.convert(sheet, Sheet)).total

    assert total(abilities=[RESISTS]) == 2
    assert total(abilities=[{"on": "take", "do": {"scale": 50}}], pools={"Ki": 4}) == 4 + 2
    assert total(abilities=[RESISTS | {"do": {"scale": 200}}]) == 0


def test_every_number_of_an_ability_is_a_knob_that_turns():
    setup = msgspec.convert(two_sides(BRAND, {"abilities": [RESISTS]}), Setup)
    assert (
        knobs.find_knob(setup, "Bob.Scales.scale", "knob").field
        == "sides[1].contestants[0].abilities[0].do.scale"
    )
    for number in range(3):
        written = any_able_fight(random.Random(number))
        setup = knobs.spelt_out(msgspec.convert(written, Setup), resolved(written))
        found = knobs.seat_knobs(seat := knobs.seats_of(setup)[0], resolved(written))
        assert len({knob.name for knob in found}) == len(found)
        for knob in (each for each in found if {"abilities", "pools"} & set(each.path)):
            assert knobs.turn(setup, seat.path + knob.path, knob.value) == setup


def test_the_vocabulary_of_dice_has_only_what_it_plays():
    vocabulary = vocabulary_of(world_for("dice", None))
    traits = {each.name: each.text for each in vocabulary.traits}
    assert traits["Graze"] == "When they miss, if it is melee, the damage is 25 %."
    assert "Pack Tactics" in traits
    assert traits.keys().isdisjoint({"Reckless", "Ambusher", "Evasion"})
    assert next(word.on for word in vocabulary.effects if word.name == "use") == ("attacked", "hurt")


def test_the_manuals_salamander_breathes_twice_and_then_uses_its_tail():
    page = (Path(__file__).parents[3] / "docs/reference/abilities.md").read_text()
    salamander = json.loads(page.split("```json")[1].split("```")[0]) | {"control": "auto"}
    game = Game(two_sides(salamander, {"attributes": {"BE": 99}, "control": "auto"}, max_rounds=3))
    own = (each for each in game.events("action") if each["actor"] == "c1" and "counter" not in each)
    assert [each["attack"]["name"] for each in own] == ["Flame", "Flame", "Tail"]


def test_the_trait_graze_deals_a_quarter_on_a_miss():
    game = Game(two_sides(BRAND | {"abilities": ["graze"]}, TOUGH))
    game.exchange(5, 15)
    assert left(game, "Bob") == 38


def test_the_trait_bloodied_fury_adds_damage_at_half_health():
    for unhurt, taken in ((79, 9), (80, 11)):
        game = Game(two_sides(BRAND | {"abilities": ["Bloodied Fury"], "unhurt": {"BE": unhurt}}, TOUGH))
        game.exchange(15, 5)
        assert left(game, "Bob") == 40 - taken


def test_a_condition_that_an_attack_inflicts_fires_after_that_attack():
    brittle = {"name": "Brittle", "abilities": [{"on": "hurt", "do": {"damage": 2, "to": "self"}}]}
    game = Game(two_sides({"attacks": [{"damage": 3, "inflicts": brittle}]}, TOUGH))
    game.exchange(15, 5)
    assert left(game, "Bob") == 35


def test_what_a_simultaneous_rounds_end_gives_counts_turns_from_the_next_round():
    guard = {"on": "round_end", "do": {"inflict": {"name": "Guard", "ends": "own_turn_end"}}}
    game = Game(two_sides({"abilities": [guard]}, order="simultaneous"))
    game.next_round()
    assert game["Ann"]["conditions"][0]["until"] == 2
