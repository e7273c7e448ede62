"""The hash chain, and the sentence for each event."""

import hashlib
import hmac
import json
import random
from functools import reduce
from operator import or_
from typing import get_args

import msgspec
import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.generate import any_game, any_setup, resolved, states_after
from tests.support.generate_abilities import able_other_command, any_able_fight
from tests.support.generate_d20 import d20_games
from tests.support.generate_fights import any_whole_fight, any_whole_game, whole_command
from tests.support.generate_tracker import any_tracked_game
from tests.support.logs import log_of, verified
from tests.support.rules import two_sides
from upperhand.formats.telling.sentences import names_in, narrate
from upperhand.history.chain import hash_of, seal
from upperhand.rules.decide import decide, fork, start
from upperhand.rules.evolve import FOLDS
from upperhand.rules.luck.chance import Chance
from upperhand.schemas.commands import Act, Adjust, React, Reopen, RollDamage, Timeout
from upperhand.schemas.play.events import Adjusted, Asked, ContestStarted, Event, Triggered


def games(count):
    for number in range(count):
        rng = random.Random(number)
        yield any_game(rng, any_setup(rng) | {"seed": number})[1]


def test_a_hash_covers_the_previous_hash_and_the_event_in_canonical_json():
    # These two keys sort one way by code point and the other way in UTF-16.
    awkward = {"skills": {"\U0001f5e1": 1, "\ufb33": 2, 'a"\\\n\x1f\x7f': 3}, "control": "auto"}
    first, _ = start(resolved(two_sides(awkward, {"control": "auto"})), Chance("secret"))
    plain, _ = start(resolved(two_sides({"skills": {'a"\\\n\x1f\x7f/': 3}})), Chance("secret"))
    for events in (first, plain, *games(10)):
        previous = ""
        for stored in map(json.loads, seal(events, "", "2030-01-01T00:00:00Z", "owner")):
            claimed = stored.pop("hash")
            previous = hashlib.sha256(previous.encode() + rfc8785.dumps(stored)).hexdigest()
            assert claimed == previous


AWKWARD = st.text('a"\\/\0\b\t\n\x1f\x7f\x80é\u2028\ud7ff\ue000\uffff\U00010000\U0010ffff') | st.text()


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.dictionaries(AWKWARD, st.integers(1 - 2**53, 2**53 - 1), max_size=4), AWKWARD)
@example({"\U00010000": 1, "\uffff": 2}, "")
@example({"\U0010ffff": 1, "\ue000": 2}, "")
def test_the_fast_canonical_form_is_that_of_rfc_8785(lost, reason):
    event = Adjusted(seq=2, round=1, step=2, actor="c1", lost=lost, reason=reason)
    canonical = rfc8785.dumps(json.loads(msgspec.json.encode(event)))
    assert hash_of("before", event) == hashlib.sha256(b"before" + canonical).hexdigest()


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.floats(0, 1_000))
@example(2.0)
@example(1e-6)
def test_a_log_whose_world_has_prices_is_hashed_by_rfc_8785_and_verifies(price):
    events, _ = start(resolved(two_sides({}, world={"prices": {"skill": price}})), Chance("secret"))
    log = log_of(events)
    assert log["events"][0]["setup"]["world"]["prices"] == {"skill": price}
    assert verified(log).head == hash_of("", events[0])


def test_floats_are_found_only_in_the_world_of_the_first_event():
    others = reduce(or_, set(get_args(Event)) - {ContestStarted})
    assert '"type": "number"' not in json.dumps(msgspec.json.schema(others))
    parts = msgspec.json.schema(ContestStarted)["$defs"]
    assert [name for name, part in parts.items() if '"type": "number"' in json.dumps(part)] == ["Prices"]
    assert [name for name, part in parts.items() if '/Prices"' in json.dumps(part)] == ["World"]


@pytest.mark.parametrize("secret", ["", "é", "s" * 63, "s" * 64, "s" * 65, "é" * 200])
def test_a_draw_is_the_hmac_of_its_address(secret):
    chance = Chance(secret)
    for address, more in ((b"3/1/2/damage/0", ()), (b"3/1/2/damage/4/0/5/6", (4, 5, 6))):
        due = hmac.digest(secret.encode(), address, "sha256")[:4]
        assert chance.fraction(3, 1, 2, "damage", *more).to_bytes(4) == due


def test_every_kind_of_event_can_be_folded():
    assert {ContestStarted, *FOLDS, Triggered, Asked} == set(get_args(Event))


def test_an_exchange_reads_as_plain_sentences():
    ann = {"skills": {"Sword": 3}, "attacks": [{"name": "Rapier", "skill": "Sword", "damage": 12}]}
    chance = Chance("secret")
    events, contest = start(
        resolved(two_sides(ann, {"attacks": [{"damage": 1, "against": "ME"}]}, order="opposed")), chance
    )
    for command in (Act(actor="Ann", roll=10, effort=2), React(actor="Bob", roll=7)):
        new, contest = decide(contest, command, chance)
        events += new
    assert [event.text for event in narrate(events, names_in(contest))] == [
        "The contest begins: Ann against Bob.",
        "Ann attacks Bob with Rapier and scores 15 (Sword, 10 on 1d20, effort 2).",
        "Bob reacts and scores 7 (BS, 7 on 1d20); that is 8 behind.",
        "Ann pays 2 BE for the effort.",
        "Ann wins the exchange by 8; Bob takes 12 damage to BE; Bob is out.",
        "The contest is won by Ann, as the last side standing.",
    ]


def test_those_who_get_one_condition_share_a_clause():
    bless = {"name": "Bless", "targets": "all", "grants": {"name": "Blessed", "modifier": 2}}
    chance = Chance("secret")
    _, contest = start(resolved(two_sides({"aids": [bless], "count": 2}, order="opposed")), chance)
    blessed, contest = decide(contest, Act(actor="c1", aid="Bless", targets=("c1", "c2")), chance)
    healed, contest = decide(contest, Adjust(actor="Bob", heal={"BE": 3}), chance)
    assert [event.text for event in narrate(blessed + healed, names_in(contest))] == [
        "Ann 1 aids Ann 1 and Ann 2 with Bless; Ann 1 and Ann 2 get Blessed (+2 to rolls).",
        "By the GM's word, Bob has nothing to heal.",
    ]


def whole_games(count):
    """Each one that has ended is reopened."""
    for number in range(count):
        rng = random.Random(100 + number)
        events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number})[1]
        states = states_after(events)
        if states[-1].outcome and states[-1].undo_to:
            events += decide(states[-1], Reopen(), Chance("new"), states[states[-1].undo_to - 1])[0]
        yield events


def able_games(count):
    for number in range(count):
        rng = random.Random(number)
        yield any_game(rng, any_able_fight(rng) | {"seed": number}, 15, whole_command, able_other_command)[1]


def test_a_game_with_abilities_verifies_with_its_secret_and_without():
    for events in able_games(25):
        for log in (events, events[: events[-1].step - 1] or events):
            assert verified(log_of(log)).events == len(log)


def damage_rolled_at_the_table():
    """Generated games seldom come to this."""
    chance, ann = Chance("secret"), {"attacks": [{"damage": 3, "dice": "1d6"}]}
    events, contest = start(resolved(two_sides(ann, order="simultaneous")), chance)
    hit = Act(actor="Ann", roll=20, ask_damage=True), React(actor="Bob", roll=1)
    for command in (*hit, RollDamage(actor="Ann", roll=4), Adjust(meta={}), Timeout()):
        new, contest = decide(contest, command, chance)
        events += new
    return events


def test_every_kind_of_event_has_a_one_line_sentence():
    kinds = set()
    for events in (
        *games(30),
        *whole_games(40),
        *able_games(15),
        *d20_games(12),
        *(any_tracked_game(random.Random(n), n, is_d20=n % 2) for n in range(6)),
        damage_rolled_at_the_table(),
    ):
        first, *_, last = states_after(events)
        for event in narrate(events + fork(first, "origin", Chance("new"))[0], names_in(last)):
            kinds.add(type(event))
            assert event.text.endswith((".", '"'))
            assert "None" not in event.text
            assert "\n" not in event.text
    assert kinds == set(get_args(Event))
