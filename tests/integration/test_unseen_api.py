"""What a player's token is told, and refused, beside an unseen contestant."""

import msgspec
import pytest

from upperhand import Client
from upperhand.schemas.errors import Refusal

ARMED = {"skills": {"Club": 2, "Lore": 1}, "attacks": [{"name": "Club", "skill": "Club", "damage": 1}]}
LURKER = ARMED | {"id": "lurker", "name": "Lurker", "unseen": True, "meta": {"token": "lurker"}}


@pytest.fixture
def table(server):
    sides = [{"contestants": [ARMED | {"id": "hero"}]}, {"contestants": [LURKER, ARMED | {"id": "guard"}]}]
    sides.append({"name": "Lurkers", "contestants": [LURKER | {"id": "other", "surprised": True}]})
    with Client(server.url, server.key) as gm:
        contest = gm.start({"order": "simultaneous", "sides": sides})
        with Client(server.url, contest.token("player", "hero")) as player:
            yield contest, player.contest(contest.id)


def test_a_player_plays_as_if_the_unseen_were_not_there(table, server):
    contest, seat = table
    assert seat.state.turns == ("hero", "guard")
    assert seat.state.awaiting[0].targets == ("guard",)
    assert seat.odds(trials=100).sides
    assert seat.send({"type": "act"}).events[0].target == "guard"
    contest.send({"type": "react", "actor": "guard"})
    contest.send({"type": "pass", "actor": "guard"})
    assert seat.refresh().awaiting == ()
    for command in ({"type": "act"}, {"type": "react"}, {"type": "auto", "until": "needed"}):
        with pytest.raises(Refusal) as refused:
            seat.send(command)
        assert refused.value.status == 409
        assert "urker" not in refused.value.detail
    assert b"urker" not in msgspec.json.encode((seat.refresh(), seat.events()))
    with server.client(contest.token("spectator")) as spectator:
        for read in ("/recap", "/transcript", "/posts", "?at=1"):
            assert "urker" not in spectator.get(contest.path + read).raise_for_status().text
    contest.send({"type": "act", "actor": "lurker", "target": "hero"})
    assert seat.refresh().awaiting[0].attacker == "lurker"
    assert seat.state.contestants[1].meta == {"token": "lurker"}
    contest.send({"type": "adjust", "actor": "lurker", "hidden": True})
    assert b"token" not in msgspec.json.encode((seat.refresh(), seat.events()))


def test_the_player_is_told_that_a_grant_would_change_nothing(table):
    step = table[1].send({"type": "petition", "skill": "Lore"})
    assert "To have it rolled" in step.warnings[0]
    assert step.state.awaiting[-1].warning == step.warnings[0]
