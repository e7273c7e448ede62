"""In any game, a spectator reads nothing of a hidden latecomer who has yet to arrive."""

import random

import msgspec
import pytest

import upperhand
from tests.support.generate import states_after
from tests.support.generate_fights import any_whole_fight, any_whole_game
from upperhand.api.access.auth import NOBODY
from upperhand.formats.telling.recaps import recap_of
from upperhand.history.stories import Storyteller
from upperhand.schemas.play.events import Event, Reopened, Undone
from upperhand.store.live.contests import Secret
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import events_for, state_for


@pytest.mark.parametrize("seed", range(30))
def test_nothing_names_a_hidden_latecomer_before_they_arrive(seed):
    rng = random.Random(seed)
    setup = any_whole_fight(rng) | {"seed": seed}
    # In the first seat, so that all the others move up.
    cast = setup["sides"][0]["contestants"]
    cast.insert(0, {"id": "lurker-id", "name": "Lurker", "hidden": True, "arrives": rng.randint(2, 4)})
    _, events = any_whole_game(rng, setup)
    states = states_after(events[:150])
    unknown = [now for now in states if now.is_unknown(0)]
    for now in (unknown[0], rng.choice(unknown), unknown[-1]):
        head, past = Head("any", "any", now, "", Secret("", guessable=False)), events[: now.version]
        seen = events_for(NOBODY, head, past)
        assert [each.seq for each in seen] == [each.seq for each in past]
        shown = [state_for(NOBODY, head, then) for then in states[: now.version]]
        assert shown[-1].turns == tuple(now.sheets[seat].id for seat in now.turns)
        teller = Storyteller(now)
        if not any(isinstance(each, Undone | Reopened) for each in past):
            teller.follow(past)
        assert b"urker" not in msgspec.json.encode((seen, shown, recap_of(teller.story("any"))))
    for now in states:
        assert not (now.fighters[0].stands and now.is_unknown(0))


@pytest.mark.parametrize("wounds", [{}, {"body": 8}], ids=["put out", "enters out"])
def test_a_hidden_latecomer_who_is_out_before_their_round_stays_unknown_after_it(wounds):
    late = {"id": "lurker", "name": "Lurker", "hidden": True, "arrives": 2, "wounds": wounds}
    armed = {"attacks": [{"name": "Twig", "damage": 1}], "qualities": {"Endurance": 10}}
    # So that turns are logged, of those who are out too.
    marked = armed | {"conditions": [{"name": "Dazed", "modifier": -1, "ends": "own_turn_end"}]}
    sides = [{"contestants": [marked]}, {"contestants": [armed, late]}]
    contest = upperhand.start({"sides": sides, "seed": 1, "ruleset": "cards"})

    def is_seen(*commands):
        for command in commands:
            contest.send(command)
        events = msgspec.convert(msgspec.json.decode(contest.export())["events"], list[Event])
        head = Head("any", "any", states_after(events)[-1], "", Secret("", guessable=False))
        return b"urker" in msgspec.json.encode((events_for(NOBODY, head, events), state_for(NOBODY, head)))

    hurt = {"type": "adjust", "actor": "lurker", "hurt": {"body": 99}}
    assert not is_seen(*([] if wounds else [hurt]))
    while contest.state.round < 2:
        contest.send({"type": "auto", "until": "round"})
    assert not is_seen()
    if not wounds:
        assert not is_seen({"type": "undo"}, {"type": "undo"}, hurt, {"type": "auto", "until": "round"})
        assert is_seen({"type": "adjust", "actor": "lurker", "heal": {"body": 99}}, hurt)
