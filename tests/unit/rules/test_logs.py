"""The hash chain, and the sentence for each event."""

import hashlib
import json
import random
from typing import get_args

import rfc8785

from tests.support.generate import any_game, any_setup, resolved, states_after
from tests.support.generate_fights import any_whole_fight, any_whole_game
from tests.support.rules import two_sides
from upperhand.formats.sentences import names_in, narrate
from upperhand.history.chain import seal
from upperhand.rules.decide import decide, fork, start
from upperhand.rules.luck.chance import Chance
from upperhand.schemas.commands import Act, React, Reopen
from upperhand.schemas.events import Event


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


def whole_games(count):
    """Each one that has ended is reopened."""
    for number in range(count):
        rng = random.Random(number)
        events = any_whole_game(rng, any_whole_fight(rng) | {"seed": number})[1]
        states = states_after(events)
        if states[-1].outcome and states[-1].undo_to:
            events += decide(states[-1], Reopen(), Chance("new"), states[states[-1].undo_to - 1])[0]
        yield events


def test_every_kind_of_event_has_a_one_line_sentence():
    kinds = set()
    for events in (*games(30), *whole_games(40)):
        first, *_, last = states_after(events)
        for event in narrate(events + fork(first, "origin", Chance("new"))[0], names_in(last)):
            kinds.add(type(event))
            assert event.text.endswith((".", '"'))
            assert "None" not in event.text
            assert "\n" not in event.text
    assert kinds == set(get_args(Event))
