"""In any game, a spectator reads nothing of a hidden latecomer who has yet to arrive."""

import random

import msgspec
import pytest

from tests.support.generate import states_after
from tests.support.generate_fights import any_whole_fight, any_whole_game
from upperhand.api.access.auth import NOBODY
from upperhand.formats.telling.recaps import recap_of
from upperhand.history.stories import Storyteller
from upperhand.schemas.play.events import Reopened, Undone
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
