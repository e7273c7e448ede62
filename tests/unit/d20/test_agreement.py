"""The kernel and the events play every d20 fight alike, from any event, and a log audits."""

import os
import random
from collections import Counter

import msgspec
import pytest

from tests.support.d20 import creature, fight
from tests.support.generate_d20 import any_d20_game, resolved_d20_fight
from upperhand.kernel.compiler.builds import D20_EVERYTHING, D20_PLAIN
from upperhand.kernel.d20 import running
from upperhand.rules.d20.live.commands import play_on
from upperhand.rules.decide import decide
from upperhand.rules.evolve import evolve, replay
from upperhand.rules.luck.chance import TrialChance
from upperhand.rules.luck.logged_chance import LoggedChance
from upperhand.rules.play.step import OpenStep
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.trial import trial_steps
from upperhand.schemas.commands import Auto
from upperhand.schemas.play.events import Event, Landed
from upperhand.schemas.setup.setups import Setup

FIRST = 1_000 * int(os.environ.get("AGREEMENT_ROUND", "0"))


def ending_of(contest):
    winners = [side.name for side in contest.setup.sides]
    winner = winners.index(contest.outcome.winner) if contest.outcome.winner else -1
    return winner, contest.round, [(each.traits["hp"], each.out == "down") for each in contest.fighters]


def ending_in_kernel(contest, trial):
    tally = running.run(running.pack(contest), 7, trial, 1, details=True)
    (ending,) = tally.endings
    return ending.winner, ending.rounds, [(*each.left, bool(each.down)) for each in tally.details.contestants]


def played_out(contest, trial):
    step = OpenStep(contest, Auto(), TrialChance(7, trial))
    while not step.contest.outcome:
        step.events.clear()
        play_on(step, "contest")
    return step.contest


@pytest.mark.parametrize("seed", range(FIRST, FIRST + 60))
def test_a_trial_replays_as_it_was_counted(seed):
    setup, taken = resolved_d20_fight(random.Random(seed)), Counter()
    assert resolve(msgspec.json.decode(msgspec.json.encode(setup), type=Setup)) == setup
    tally = running.run(running.pack_setup(setup), 7, 0, 3, details=True)
    ends = []
    for trial in range(3):
        steps = list(trial_steps(setup, 7, trial))
        for event in (event for events, _ in steps for event in events if isinstance(event, Landed)):
            for each in event.landed:
                taken[each.to] += sum((each.lost or {}).values())
        ends.append(steps[-1][1])
    counted = Counter({(each.winner, each.rounds): each.count for each in tally.endings})
    assert counted == Counter(ending_of(end)[:2] for end in ends)
    for seat, (sheet, own) in enumerate(zip(ends[0].sheets, tally.details.contestants, strict=True)):
        assert own.left == Counter(end.fighters[seat].traits["hp"] for end in ends)
        assert own.died == sum("is_dead" in end.fighters[seat].tracked for end in ends) or sheet.dead
        assert tally.taken[seat] == taken[sheet.id]


@pytest.mark.parametrize("seed", range(FIRST, FIRST + 30))
def test_both_go_on_alike_from_any_event_of_a_game(seed):
    rng, contest = random.Random(seed), None
    for event in any_d20_game(rng):
        contest = evolve(contest, msgspec.json.decode(msgspec.json.encode(event), type=Event))
        # The kernel does not take a d20 that the table has given and the beat has yet to use.
        is_given = contest.beat and contest.beat.choice.roll and not contest.beat.shown
        if rng.random() < 0.08 and not (contest.outcome or is_given):
            assert ending_in_kernel(contest, event.seq) == ending_of(played_out(contest, event.seq)), (
                event.seq
            )


@pytest.mark.parametrize("seed", range(FIRST, FIRST + 12))
def test_play_goes_on_from_any_event_as_it_first_did(seed):
    ((opening, _), (events, end), *_) = trial_steps(resolved_d20_fight(random.Random(seed)), 7, 1)
    contest = replay(opening)
    for event in events[:-1]:
        contest = evolve(contest, event)
        if event.seq % 7 == 0 and end.outcome:
            assert played_out(contest, 1).fighters == end.fighters, event.seq


@pytest.mark.parametrize("seed", range(FIRST, FIRST + 20))
def test_each_step_is_decided_again_from_its_own_faces(seed):
    events = any_d20_game(random.Random(seed))
    for first in (each for each in events[1:] if each.command and each.beat):
        before, step = replay(events[: first.seq - 1]), [each for each in events if each.step == first.seq]
        again, _ = decide(before, first.command, LoggedChance(before, step))
        assert [each for each in again if each.beat] == [each for each in step if each.beat]


def test_the_plain_build_counts_what_the_other_does():
    guards = creature("Guard", 16, 11, 3, "1d6+1", count=6, resistances=["fire"])
    packed = running.pack_setup(
        fight(creature("Knight", 18, 30, 5, "2d6+3", count=2, multiattack=2, hero=True), guards)
    )
    assert packed.build == D20_PLAIN
    tallies = [
        running.run(packed._replace(build=each), 1, 0, 5_000, details=True)
        for each in (D20_PLAIN, D20_EVERYTHING)
    ]
    assert tallies[0] == tallies[1]
