"""Contests that are not fights: the two loops agree on them, and help never hurts."""

import copy
import math
from collections import Counter

import msgspec

from tests.support.agreement import SEED, assert_agreement, forced, played_on, summary_of_kernel
from tests.support.generate import ORDERS, QUALITIES, SKILLS, any_game, resolved, sometimes, states_after
from tests.support.generate_abilities import able_other_command
from tests.support.generate_fights import whole_command
from tests.support.generate_social import any_member, any_social_contest
from tests.unit.kernel.test_whole_fights import cases
from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.kernel import engine
from upperhand.kernel.packing.contest import pack, pack_setup
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Act, Command, Push, React
from upperhand.schemas.play import events as e

TRIALS = 10_000


def rules_reached(events, end):
    for event in events:
        yield from (
            "another acts" for each in getattr(event, "teams", ()) if each.actor not in (None, each.leader)
        )
        yield from ("chips" for each in getattr(event, "landed", ()) if each.kind == "chips")
        if isinstance(event, e.Rolled):
            yield from {"assistance"} & event.parts.keys()
            if event.attack and event.attack.kind == "ploy":
                yield f"ploy as {event.__struct_config__.tag}"
    yield from ("broke" for each in end.fighters if each.chips == 0)
    yield from ["skills start again"] * (1 < len(end.setup.skills) < end.round)
    if end.outcome.reason == "lead":
        yield from ("own lead" for side in end.setup.sides if side.lead and side.name == end.outcome.winner)


def test_fresh_trials_agree_and_keep_every_chip():
    reached = set()
    for number, rng in cases(150):
        packed = pack_setup(resolved(any_social_contest(rng)))
        events, end = played_on(packed.contest, number)
        assert_agreement(packed, number, packed.contest, events, end, number)
        assert sum(each.chips or 0 for each in end.fighters) == sum(each.chips or 0 for each in end.sheets)
        reached.update(rules_reached(events, end))
    assert reached == {
        *("another acts", "assistance", "ploy as action", "ploy as reaction"),
        *("chips", "broke", "skills start again", "own lead"),
    }


def test_they_agree_from_any_event_after_any_move_and_after_other_trials():
    for number, rng in cases(50):
        setup = any_social_contest(rng) | {"seed": number}
        states = states_after(any_game(rng, setup, 12, whole_command, able_other_command)[1])
        for trial, contest in enumerate(rng.sample(states, min(len(states), 5))):
            packed = pack(contest)
            assert_agreement(packed, trial, contest, *played_on(contest, trial), number)
            alone = Counter()
            for each in range(4):
                alone.update(dict(enumerate(summary_of_kernel(packed, each)["advantage"])))
            together = engine.run(packed, SEED, 0, 4, details=True).details.contestants
            assert [each.advantage for each in together] == list(alone.values())
            state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
            move = state["awaiting"] and msgspec.convert(whole_command(rng, state), Command)
            if isinstance(move, Act | React | Push):
                first, after = forced(contest, move, trial)
                rest, end = played_on(after, trial)
                assert_agreement(pack(contest, move), trial, contest, first + rest, end, number)


def odds(setup):
    return [wins / TRIALS for wins in wins_by_side(engine.run(pack_setup(resolved(setup)), SEED, 0, TRIALS))]


def test_an_ally_never_lowers_the_odds_and_a_further_foe_never_raises_them():
    gains = []
    for number, rng in cases(150):
        ruleset = rng.choice(["dice", "cards"])
        skills = SKILLS[:3] if ruleset == "dice" else QUALITIES
        setup = {
            "ruleset": ruleset,
            "stakes": "advantage",
            "teamwork": "together",
            "order": rng.choice(ORDERS),
            "skill": rng.choices(skills, k=rng.randint(1, 3)),
            "sides": [
                {"contestants": [any_member(rng, ruleset)]}
                | sometimes(rng, head_start=(0.3, [2, 10]), lead=(0.2, [3, 15]))
                for _ in range(3 if number % 5 == 0 else 2)
            ],
        } | sometimes(rng, max_rounds=(0.5, [1, 5]))
        before = odds(setup)
        for _ in range(3):
            setup, side = copy.deepcopy(setup), rng.randrange(2)
            members = setup["sides"][side]["contestants"]
            members.insert(rng.randint(0, len(members)), any_member(rng, ruleset))
            after = odds(setup)
            # Among three, a stronger rival may hold back another.
            foes = [before[1 - side] - after[1 - side]] if len(after) == 2 else []
            for gain in (after[side] - before[side], *foes):
                # Four standard errors of the difference, at their widest.
                assert gain > -4 * math.sqrt(0.5 / TRIALS), (number, side, before, after, setup)
                gains.append(gain)
            before = after
    assert sum(gains) / len(gains) > 0.05
