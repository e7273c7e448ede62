"""The kernel plays an adventure as the event engine does, scene by scene."""

import json
import random
from collections import Counter
from functools import reduce
from pathlib import Path

import msgspec

from tests.support.agreement import SEED, summary_of_events, summary_of_tally
from tests.support.generate import states_after
from tests.support.generate_abilities import any_able_adventure
from tests.support.generate_fights import any_adventure
from tests.support.generate_social import any_social_adventure
from upperhand.analysis.counting.tallies import brief, merge
from upperhand.analysis.planning.plans import Cell, Pair, Search, Stage, StartingPoint
from upperhand.jobs.play import play
from upperhand.kernel import adventures
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.adventure.trial import first_contest, played_scenes
from upperhand.rules.play.traits import is_down
from upperhand.rules.setup.qualities import powers_of
from upperhand.rules.trial import trial_steps
from upperhand.schemas.errors import Refusal
from upperhand.schemas.jobs.common import Wanted
from upperhand.schemas.jobs.tally import Ending, HeroTally
from upperhand.schemas.setup.adventures import Adventure

ROOT = Path(__file__).parents[3]


def resolved(written):
    return resolve_adventure(msgspec.convert(written, Adventure))


def barrow(**changes):
    return resolved(json.loads((ROOT / "examples/barrow.json").read_text()) | changes)


def generated(count):
    for number in range(count):
        generator = (any_able_adventure, any_adventure, any_social_adventure, any_adventure)[number % 4]
        try:
            yield number, resolved(generator(random.Random(number)))
        except Refusal:
            continue


def heroes_of(adventure, party):
    first = first_contest(adventure)
    heroes = []
    for sheet, carried in zip(first.sides[0].contestants, party, strict=True):
        most = {each.name: each.uses for each in (*sheet.attacks, *sheet.aids)}
        most |= {name: power.uses for name, power in powers_of(sheet).items()}
        uses = {name: most[name] - spent for name, spent in (carried.moves | carried.powers).items()}
        uses |= {name: sheet.pools[name].size - spent for name, spent in carried.pools.items()}
        down = is_down(first.world, carried.traits)
        heroes.append(HeroTally(left={carried.traits[first.harms]: 1}, down=down, uses=uses))
    return heroes


def test_they_agree_on_every_scene_of_generated_adventures():
    reached = Counter()
    for trial, adventure in generated(130):
        packed = adventures.pack_adventure(adventure)
        tally, played = adventures.run(packed, SEED, trial, 1), list(played_scenes(adventure, SEED, trial))
        assert [n for n, scene in enumerate(tally.scenes) if scene.reached] == [
            each.number for each in played
        ]
        fell = any(hero.down for hero in heroes_of(adventure, played[0].entered))
        for scene in played:
            counted, case = tally.scenes[scene.number], (trial, scene.number)
            assert counted.heroes == heroes_of(adventure, scene.entered), case
            assert (counted.won, counted.victories, counted.defeats, counted.fight is None) == (
                scene.won,
                scene.then == "victory",
                scene.then == "defeat",
                scene.end is None,
            ), case
            if scene.end:
                events = [
                    each for step, _ in trial_steps(scene.setup, SEED, trial, scene.number) for each in step
                ]
                expected = summary_of_events(states_after(events[:1])[0], events[1:], scene.end)
                assert summary_of_tally(counted.fight) == expected, case
                fell |= expected["any_fell"][0]
                reached["someone enters down"] += any(hero.down for hero in counted.heroes)
            reached["healing rest"] += scene.end is None and scene.left != scene.entered
            reached["pool refilled"] += scene.end is None and [each.pools for each in scene.left] != [
                each.pools for each in scene.entered
            ]
            reached["nobody stands"] += scene.end is None and not scene.won
            reached["daily use"] += [each[1:] for each in scene.left] != [each[1:] for each in scene.entered]
        lost, rounds = played[-1].then == "defeat", sum(each.end.round for each in played if each.end)
        assert (tally.endings, tally.any_fell) == ([Ending(lost, rounds, 1, trial)], fell), trial
        assert tally.heroes == heroes_of(adventure, played[-1].left), trial
        outcomes = [each.tolist() for each in adventures.run_each(packed, SEED, trial, 1)]
        assert outcomes == [[lost], [rounds], [[each.down for each in tally.heroes]], [played[-1].number]]
    assert len(+reached) == 5, reached


def test_trials_played_together_count_as_they_do_alone():
    for number, adventure in generated(25):
        packed = adventures.pack_adventure(adventure)
        alone = reduce(merge, (adventures.run(packed, SEED, trial, 1) for trial in range(5, 13)))
        assert adventures.run(packed, SEED, 5, 8) == alone, number
        assert brief(adventures.run(packed, SEED, 5, 8, details=False)) == brief(alone), number


def test_a_change_to_one_scene_packs_no_other_again():
    day, replace = barrow(), msgspec.structs.replace
    *others, last = day.scenes
    changed = replace(day, scenes=(*others, replace(last, setup=replace(last.setup, max_rounds=7))))
    # The first packing may be the one at which all is forgotten.
    _, before, after = (adventures.pack_adventure(each).scenes for each in (day, day, changed))
    assert all(one is other for one, other in zip(before[:-1], after[:-1], strict=True))
    assert after[-1].contest.setup.max_rounds == 7


def test_the_barrow_has_the_odds_of_independent_simulators():
    trials, odds = 100_000, json.loads((ROOT / "tests/fixtures/whole_fights.json").read_text())["barrow.json"]
    tally = adventures.run(adventures.pack_adventure(barrow()), 1, 0, trials)
    counts = (tally.victories, *(scene.reached for scene in tally.scenes))
    for count, known in zip(counts, (odds["win_rate"], *odds["reached"]), strict=True):
        error = (known * (1 - known) * (1 / trials + 1 / odds["trials"])) ** 0.5
        # The published rates have four places.
        assert abs(count / trials - known) < 4 * error + 0.0001


def test_a_job_counts_pairs_and_finds_trials_of_an_adventure():
    start, eager = StartingPoint(barrow()), StartingPoint(barrow(order="simultaneous"))
    cells = [
        Cell(start, 3),
        Cell(eager, 3),
        Pair(eager, start, 3),
        Search(start, 3, Wanted(winner=1, scene=4), 2),
    ]
    usual, changed, paired, found = play(Stage(4, 500, cells.__getitem__), 0, 2000, 600).counts.values()
    assert paired.wins == [changed.victories, 500 - changed.victories]
    assert paired.gained[0] - paired.lost[0] == changed.victories - usual.victories
    assert len(found.matches) == 2
    for match in found.matches:
        *_, last = played_scenes(start.source, 3, match.trial)
        assert (last.number, last.then, match.scene) == (4, "defeat", 4)
