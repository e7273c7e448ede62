"""A contest played on the pure rules, for given-when-then tests."""

import msgspec
import pytest

from tests.support.generate import resolved
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Invalid


def two_sides(ann=None, bob=None, **terms):
    """Ann (c1) against Bob (c2)."""
    sides = [
        {"name": name, "contestants": [{"name": name, **(sheet or {})}]}
        for name, sheet in (("Ann", ann), ("Bob", bob))
    ]
    return {"sides": sides, **terms}


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def refused(field, naming="", kind=Invalid):
    """Expect a refusal at `field` whose detail holds `naming`."""
    return pytest.raises(kind, check=lambda error: error.field == field and naming in error.detail)


class Game:
    def __init__(self, setup, seed=1):
        self.chance = Chance(secret_for_seed(seed))
        events, self.contest = start(resolved(setup), self.chance)
        self.log = as_json(events)
        self._states = {self.contest.version: self.contest}

    def send(self, kind, actor=None, **fields):
        """Returns the new events, as JSON."""
        command = msgspec.convert({"type": kind, **fields} | ({"actor": actor} if actor else {}), Command)
        events, self.contest = decide(
            self.contest, command, self.chance, self._states.get(self.contest.undo_to)
        )
        self._states[self.contest.version] = self.contest
        self.log += as_json(events)
        return as_json(events)

    def open_round(self, first="Ann", second="Bob"):
        """Roll initiative if it is due, so that `first` goes first."""
        if self.contest.phase == "initiative":
            rolls = (1, 7) if self.contest.setup.ruleset == "cards" else (20, 1)
            self.send("initiative", rolls=dict(zip((first, second), rolls, strict=True)))

    def exchange(self, action, reaction, actor="Ann", target="Bob", react=None, **act):
        """One exchange with the table's rolls. Returns its events by type."""
        self.open_round(actor, target)
        events = self.send("act", actor, target=target, roll=action, **act)
        events += self.send("react", target, roll=reaction, **(react or {}))
        return {event["type"]: event for event in events}

    def next_round(self):
        """Everyone who still has a turn passes."""
        round_ = self.contest.round
        while self.contest.round == round_ and self.contest.turns:
            self.send("pass", self.contest.sheets[self.contest.turns[0]].id)

    def events(self, kind):
        return [event for event in self.log if event["type"] == kind]

    @property
    def state(self):
        return as_json(state_of(self.contest, "game"))

    def __getitem__(self, name):
        return next(each for each in self.state["contestants"] if name in (each["id"], each["name"]))
