"""The coach, against exhaustive search and against what a thoughtful player would do."""

import itertools
import random

import pytest

from tests.support.contests import example
from tests.support.generate_fights import any_adventure, any_whole_fight
from tests.support.rules import as_json, refused
from upperhand.analysis.coaching.coached import pupils_of, with_tactics
from upperhand.analysis.coaching.coaching import plan_coaching
from upperhand.analysis.coaching.habits import Use, learning, tactics_of
from upperhand.analysis.coaching.ideas import ideas_for
from upperhand.analysis.coaching.wording import sentence_of
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.study.subjects import resolved_of, subject_of
from upperhand.formats.reading.decoding import convert
from upperhand.jobs.local import run_locally
from upperhand.jobs.play import play
from upperhand.rules.setup.mends import mended
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.coachings import CoachingRequest
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import When

BOUND = {"die": "1d20", "effort": "off"}
AIMS = ("weakest", "strongest", "random")


def fighter(name, health, *attacks, **more):
    return {"name": name, "attributes": {"BE": health}, "attacks": list(attacks), **more}


def blow(name, dice, **more):
    return {"name": name, "dice": dice, **more}


def fight(party, foes, **terms):
    return {
        "sides": [{"name": "Party", "contestants": party}, {"name": "Foes", "contestants": foes}],
        **terms,
    }


def request(written, **fields):
    return convert(
        {"adventure" if "scenes" in written else "contest": written, "seed": 1} | fields, CoachingRequest
    )


def coached(written, threads=1, **fields):
    return run_locally(plan_coaching(request(written, **fields), 0), threads=threads).result


def rate(subject, trials, seed=99):
    stage = Stage(1, trials, lambda _: Cell(StartingPoint(resolved_of(subject)), seed))
    return wins_by_side(as_tally(play(stage, 0, trials, 600).counts[0]))[0] / trials


def without_tactics(subject):
    plain = as_json(subject)
    for side in plain["sides"]:
        for each in side["contestants"]:
            each.pop("tactics", None)
    return plain


def lines(move, *whens):
    return [[{"use": move, "when": when}] for when in whens]


def plans(*choices, fallback):
    """Every choice of one line or none from each list, in every order."""
    for chosen in itertools.product(*([[], *each] for each in choices)):
        for order in itertools.permutations(filter(None, chosen)):
            yield [*itertools.chain(*order), {"use": fallback}]


HEALER = fight(
    [fighter("Hero", 40, blow("Sword", "2d6"))],
    [
        fighter("Brute", 12, blow("Club", "1d6")),
        fighter("Rat", 8, blow("Bite", "1")),
        fighter(
            "Priest",
            10,
            blow("Staff", "1d6"),
            aids=[{"heals": 9, "to": "others", "uses": 6, "revives": True}],
        ),
    ],
    **BOUND,
)
SPELL = fight(
    [fighter("Mage", 24, blow("Doom", "4d8", uses=1, harms="ME"), blow("Staff", "1d8"))],
    [
        fighter("Imp", 3, blow("Claw", "1d4")),
        fighter("Golem", 20, blow("Rock", "1d6", ranged=True), armor=4, rank="back"),
    ],
    **BOUND,
)
POTION = {"name": "Potion", "to": "self", "uses": 2}
SIP = fight(
    [fighter("Hero", 20, blow("Axe", "2d6"), aids=[POTION | {"heals": 1}])],
    [fighter("Orc", 20, blow("Axe", "2d6"))],
    **BOUND,
)
EARLY = fight(
    [fighter("Hero", 20, blow("Axe", "2d6"), aids=[POTION | {"heals": 20}])],
    [fighter("Ogre", 24, blow("Maul", "1d4+9"))],
    **BOUND,
)
EARLY["sides"][0]["contestants"][0]["tactics"] = {"plan": lines("Potion", {"target_at_most": 10})[0]}
EFFORT = fight(
    [fighter("Hero", 20, blow("Axe", "1d8"))],
    [fighter("Orc", 12, blow("Axe", "2d8"))],
    effort="after",
    effort_from="endurance",
    max_effort=6,
)

HEALING = lines("Potion", *({"target_at_most": percent} for percent in range(5, 100, 5)))
SPACES = {
    "healer": (
        HEALER,
        [
            {"target": aim, "plan": plan}
            for aim in AIMS
            for plan in plans(
                *(lines("Sword", {"target_is": name}) for name in ("Brute", "Rat", "Priest")),
                fallback="Sword",
            )
        ],
        "Go for Priest first",
    ),
    "spell": (
        SPELL,
        [
            {"target": aim, "plan": plan}
            for aim in AIMS
            for plan in plans(
                lines(
                    "Doom",
                    {},
                    {"target_is": "Golem"},
                    {"target_is": "Imp"},
                    {"out": "Imp"},
                    {"from_round": 3},
                ),
                lines("Staff", {"target_is": "Golem"}, {"target_is": "Imp"}),
                fallback="Staff",
            )
        ],
        "Keep Doom",
    ),
    "sip": (SIP, [{"plan": plan} for plan in plans(HEALING, fallback="Axe")], "never Potion"),
    "early": (EARLY, [{"plan": plan} for plan in plans(HEALING, fallback="Axe")], "Use Potion when at"),
    "effort": (
        EFFORT,
        [
            {"die": die, "effort": effort, "reserve": reserve}
            for die in ("1d20", "10", "3d6+1", "5d4")
            for effort in range(7)
            for reserve in (1, 7, 13)
        ],
        "Roll 5d4",
    ),
}


@pytest.mark.parametrize("name", SPACES)
def test_the_coach_comes_within_two_points_of_exhaustive_search(name):
    written, space, lesson = SPACES[name]
    setup = request(written).contest
    every = [mended(setup, [Edit(("sides", 0, "contestants", 0, "tactics"), tactics)]) for tactics in space]
    leaders = sorted(every, key=lambda each: -rate(each, 2_000, seed=5))[:6]
    best, result = max(rate(each, 30_000) for each in leaders), coached(written)
    assert best > rate(setup, 30_000) + 0.04, "the written tactics must leave something to find"
    assert rate(result.contest, 30_000) >= best - 0.02
    assert any(lesson in change.text for change in result.changes), result.changes


def test_the_rates_are_those_of_plain_simulations_on_the_confirming_seed_and_only_tactics_change():
    setup = request(example("duel")).contest
    result = coached(example("duel"), trials=5_000)
    assert result.confirming_seed != 1
    assert [rate(each, 5_000, result.confirming_seed) for each in (setup, result.contest)] == [
        result.before.win_rate,
        result.after.win_rate,
    ]
    assert result.before.interval[1] < 0.45 < 0.9 < result.after.interval[0]
    assert result.text.endswith("set die to 1d20, and effort_from to endurance.")
    assert without_tactics(result.contest) == without_tactics(setup)
    assert result.contest.sides[1] == setup.sides[1]
    assert mended(setup, result.edits) == result.contest
    assert coached(example("duel"), threads=3, trials=5_000) == result


def test_a_changes_worth_is_what_is_lost_without_it():
    result = coached(example("duel"), trials=5_000)
    (die,) = (change for change in result.changes if change.text.startswith("Roll 5d4 (Knight): +"))
    usual_die = mended(result.contest, [Edit(("sides", 0, "contestants", 0, "tactics", "die"), None)])
    assert die.worth == result.after.win_rate - rate(usual_die, 5_000, result.confirming_seed)


def test_where_the_terms_leave_no_choice_nothing_changes():
    result = coached(example("duel") | BOUND, side="orc", trials=500)
    assert (result.changes, result.edits, result.after) == ([], [], result.before)
    assert "win rate of Orc" in result.text
    assert "forbid" not in result.text
    with refused("side", "Knight, Orc"):
        coached(example("duel"), side="Elves")


def test_the_coach_climbs_from_no_wins_at_all():
    hero = fighter("Hero", 20, blow("Dagger", "1d4"), blow("Maul", "3d8"))
    result = coached(
        fight([hero], [fighter("Knight", 10, blow("Sword", "1d4"), armor=6)], **BOUND), trials=2_000
    )
    assert (result.before.win_rate, result.after.win_rate > 0.9) == (0, True)
    assert as_json(result.edits[0].value) == {"plan": [{"use": "Maul"}]}


def test_a_spell_that_is_freed_sooner_is_not_said_to_be_kept():
    mage = fighter("Mage", 20, blow("Bolt", "4d8", uses=3), blow("Staff", "1d4"))
    mage["tactics"] = {"plan": lines("Bolt", {"foes_at_least": 3})[0]}
    setup = request(fight([mage], [fighter("Orc", 9, count=3)], **BOUND)).contest
    (pupil,) = pupils_of(setup, resolved_of(setup), [0])
    told = [sentence_of(pupil, Use("Bolt", When(foes_at_least=foes), "same", 0)) for foes in (2, 4)]
    assert told == ["Use Bolt when 2 foes stand", "Keep Bolt until 4 foes stand"]


def test_the_range_has_four_ways_to_play_each_with_its_set_up():
    result = coached(example("duel"), range=True, trials=4_000)
    written, players, foes, both = result.range
    assert (written.win_rate, players.win_rate) == (result.before.win_rate, result.after.win_rate)
    assert foes.win_rate < min(written.win_rate, both.win_rate) - 0.1
    assert both.win_rate < players.win_rate - 0.1
    assert {who for change in both.foe_changes for who in change.contestants} == {"Orc"}
    assert {who for change in both.changes for who in change.contestants} == {"Knight"}
    for point in result.range:
        assert rate(point.contest, 4_000, result.confirming_seed) == point.win_rate


def test_foes_who_cannot_win_play_to_put_someone_down():
    party = [fighter("Giant", 200, blow("Club", "1d6")), fighter("Scribe", 6, blow("Pen", "1"))]
    goblins = fighter("Goblin", 5, blow("Spear", "1d4"), count=3, tactics={"target": "strongest"})
    written, _, foes, _ = coached(fight(party, [goblins], **BOUND), range=True, trials=2_000).range
    assert (written.any_down_rate, foes.any_down_rate > 0.7) == (0, True)
    assert {change.goal for change in foes.changes} == {"down"}


def test_in_an_adventure_the_spell_is_kept_for_the_last_scene():
    mage = fighter("Mage", 30, blow("Fireball", "6d8", uses=2, per="day"), blow("Staff", "1d8"))
    scenes = [
        {"name": "Cellar", "foes": [fighter("Rat", 2, blow("Bite", "1"), count=2)]},
        {"name": "Lair", "foes": [fighter("Dragon", 25, blow("Bite", "3d6"))]},
    ]
    result = coached({"party": {"contestants": [mage]}, "scenes": scenes} | BOUND, trials=4_000)
    assert result.after.win_rate > result.before.win_rate + 0.3
    assert rate(result.adventure, 4_000, result.confirming_seed) == result.after.win_rate
    assert result.changes[0].text.startswith("Keep Fireball")
    assert result.edits[0].path == ("party", "contestants", 0, "tactics")


@pytest.mark.parametrize("generate", [any_whole_fight, any_adventure])
def test_every_idea_can_be_told_and_written_down_and_is_played_as_it_is_written(generate):
    tried = 0
    for seed in range(10):
        rng = random.Random(seed)
        subject = subject_of(request(generate(rng)))
        try:
            resolved = resolved_of(subject)
        except Invalid:
            continue
        pupils, lessons = pupils_of(subject, resolved, [seed % 2]), {}
        for turn in range(4):
            ideas = ideas_for(pupils, lessons, turn)
            assert all(sentence_of(*each) for idea in ideas for each in idea)
            lessons = learning(lessons, rng.choice(ideas)) if ideas else lessons
            taught = {pupil: tactics_of(pupil, habits) for pupil, habits in lessons.items()}
            written = mended(
                subject, [Edit((*pupil.path, "tactics"), each) for pupil, each in taught.items()]
            )
            assert resolved_of(written) == with_tactics(resolved, taught)
            tried += bool(ideas)
    assert tried > 20


def plans_tried(foe):
    """The plan after each single idea."""
    subject = subject_of(request(fight([fighter("Ann", 20, AXE), fighter("Bo", 9, AXE)], [foe], **BOUND)))
    (pupil,) = pupils = pupils_of(subject, resolved_of(subject), [1])
    lessons = [learning({}, idea) for idea in ideas_for(pupils, {}, 0)]
    return [pupil.spelled_out(tactics_of(pupil, each[pupil]).plan) for each in lessons]


AXE, BITE, CLAW = blow("Axe", "1d8"), blow("Bite", "1d6", recharge=0), blow("Claw", "2d6")


def test_nothing_is_put_ahead_of_a_line_that_flees_or_changed_before_it():
    plan = [{"use": "Bite"}, {"flee": True, "when": {"self_at_most": 20}}, {"use": "Claw"}]
    plans = plans_tried(fighter("Troll", 40, BITE, CLAW, blow("Rock", "1d4", uses=1), tactics={"plan": plan}))
    assert any(plan[2].use == "Rock" for plan in plans)
    for plan in plans:
        *ahead, _ = plan[: 1 + [line.flee for line in plan].index(True)]
        assert {line.use for line in ahead} == {"Bite"}
        assert ahead[-1].when == When()


@pytest.mark.parametrize(("defense", "is_kept"), [("Armor Class", True), ("Dodge", False)])
def test_a_converted_multiattack_keeps_its_attacks_and_only_their_targets_change(defense, is_kept):
    plans = plans_tried(fighter("Troll", 40, BITE, CLAW, actions=3, defense=defense, skills={defense: 3}))
    assert any(line.when.target_is for plan in plans for line in plan)
    untargeted = {tuple((line.use, line.when) for line in plan if not line.when.target_is) for plan in plans}
    assert (untargeted == {(("Bite", When()), ("Claw", When()))}) == is_kept
