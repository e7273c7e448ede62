"""In any game of any ruleset, a player reads nothing of an unseen contestant."""

import random
from contextlib import suppress

import msgspec
import pytest

import upperhand
from tests.support.generate import states_after
from tests.support.generate_d20 import any_d20_fight
from tests.support.generate_fights import any_whole_fight
from upperhand.api.access.auth import NOBODY
from upperhand.formats.telling.recaps import recap_of
from upperhand.history.stories import Storyteller
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas import commands as c
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Refusal, WrongMoment
from upperhand.schemas.play.events import Event
from upperhand.schemas.setup.setups import Setup
from upperhand.store.live.contests import Secret
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import events_for, state_for
from upperhand.usecases.contests.play import _next_step


def log_of(contest):
    return msgspec.convert(msgspec.json.decode(contest.export())["events"], list[Event])


def with_lurker(rng, setup):
    """A copy of someone, in the first seat of their side, so that others move up."""
    terms = resolve(msgspec.convert(setup, Setup))
    cast = rng.choice(setup["sides"])["contestants"]
    lurker = {"id": "lurker-id", "name": "Lurker", "unseen": True, "count": 1, "meta": {"token": "lurker"}}
    cast.insert(0, rng.choice(cast) | lurker)
    return (
        setup
        | ({} if terms.ruleset == "d20" else {"skill": terms.skill})
        | ({"teamwork": "apart"} if terms.stakes == "advantage" else {})
    )


def answers_to_players(now, head):
    """What each other contestant's player is told, whatever they send."""
    for id_ in now.seats.keys() - {"lurker-id"}:
        player = Caller(id="p", workspace="any", role="player", read_only=False, contestants=(id_,))
        for command in (c.Act(), c.Pass(), c.Delay(), c.React(), c.RollInitiative(), c.Auto(until="needed")):
            try:
                step = _next_step(player, head, command, None)
            except Refusal as refusal:
                yield refusal.detail
            else:
                yield repr(step.answer) if step.head.contest.is_unknown(now.seats["lurker-id"]) else None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("any_fight", [any_whole_fight, any_d20_fight])
def test_nothing_names_the_unseen_and_timeouts_play_a_sound_log(any_fight, seed):
    rng = random.Random(seed)
    contest = upperhand.start(with_lurker(rng, any_fight(rng)) | {"seed": seed})
    for _ in range(25):
        if contest.state.outcome:
            break
        is_paused = contest.state.awaiting[0].command == "auto"
        contest.send({"type": "auto"} if is_paused else {"type": "timeout"})
        if rng.random() < 0.3:
            with suppress(WrongMoment):
                contest.send({"type": "adjust", "actor": "lurker-id", "unseen": True})
    upperhand.verify(contest.export())
    events = log_of(contest)[:150]
    states = states_after(events)
    unseen = [now for now in states if now.fighters[now.seats["lurker-id"]].unseen]
    for now in (unseen[0], rng.choice(unseen), unseen[-1]):
        head, past = Head("any", "any", now, "", Secret("", guessable=False)), events[: now.version]
        seen = events_for(NOBODY, head, past)
        assert [each.seq for each in seen] == [each.seq for each in past]
        shown = [state_for(NOBODY, head, then) for then in states[: now.version]]
        teller = Storyteller(now)
        teller.follow(past)
        for each in (*seen, *shown, *answers_to_players(now, head), recap_of(teller.story("any"))):
            assert b"urker" not in msgspec.json.encode(each)


def test_an_attack_gives_the_unseen_away_and_an_undo_takes_that_back():
    armed = {"attacks": [{"name": "Club", "damage": 1}]}
    sides = [{"contestants": [armed]}, {"contestants": [armed | {"name": "Lurker", "unseen": True}]}]
    contest = upperhand.start({"sides": sides, "order": "simultaneous"})
    (action,) = contest.send({"type": "act", "actor": "c2"}).events
    assert action.revealed == ("c2",)
    assert action.text.startswith("Lurker comes into view. Lurker attacks")
    assert not contest.state.contestants[1].unseen
    assert contest.send({"type": "undo"}).state.contestants[1].unseen
