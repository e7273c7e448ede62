"""What a granted petition is used on."""

import msgspec
import pytest

import upperhand
from upperhand.history.chain import seal
from upperhand.rules.decide import decide, start
from upperhand.rules.evolve import replay
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas import commands as c
from upperhand.schemas.setup.setups import Setup

pytestmark = pytest.mark.filterwarnings("ignore")

HERO = {
    "skills": {"Sword": 3, "Medicine": 1, "Lore": 5},
    "attacks": [{"name": "Blade", "skill": "Sword", "damage": 1}],
    "aids": [{"name": "Bandage", "skill": "Medicine", "heals": 1, "to": "self"}],
}
SETUP = {"order": "simultaneous", "seed": 1, "sides": [{"contestants": [HERO]}, {"contestants": [HERO]}]}


def granted(terms=None, **petition):
    contest = upperhand.start(SETUP | (terms or {}))
    contest.send({"type": "petition", "actor": "c1", "skill": "Lore", **petition})
    contest.send({"type": "ruling", "granted": True})
    return contest


def test_the_check_of_an_aid_is_the_next_roll():
    contest = granted(scope="next_roll")
    step = contest.send({"type": "act", "actor": "c1", "aid": "Bandage"})
    assert (step.events[0].check.skill, step.state.contestants[0].next_skill) == ("Lore", None)
    upperhand.verify(contest.export())


def test_a_log_whose_grant_spared_the_check_still_verifies():
    chance = Chance(secret_for_seed(1))
    log, _ = start(resolve(msgspec.convert(SETUP, Setup)), chance)
    for command in (c.Petition(actor="c1", skill="Lore", scope="next_roll"), c.Ruling(granted=True)):
        log += decide(replay(log), command, chance)[0]
    log += decide(replay(log), c.Act(actor="c1", aid="Bandage"), chance)[0]
    assert (log[-1].check.skill, replay(log).fighters[0].next_skill) == ("Medicine", "Lore")
    seal(log, "", "2026-01-01T00:00:00.000Z", "owner")
    upperhand.verify(msgspec.json.decode(granted().export()) | {"events": log})


@pytest.mark.parametrize(
    ("term", "petition"),
    [("free", {"scope": "next_roll"}), ("free", {"reputation": True}), ("ruling", {"reputation": True})],
)
def test_a_reputation_starts_on_the_skill_that_was_granted(term, petition):
    contest = granted({"reputation": term}, **petition)
    assert contest.state.awaiting[0].reputation[0] == "Lore"
    assert contest.send({"type": "act", "actor": "c1", "reputation": True}).events[0].skill == "Lore"
