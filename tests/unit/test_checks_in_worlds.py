"""Checks and exact odds under a world's terms, schools and deck."""

import pytest

from tests.support.rules import refused
from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.formats.reading.decoding import convert
from upperhand.rules.campaign.checks import check
from upperhand.schemas.campaign.checks import CheckRequest
from upperhand.schemas.jobs.exact import ExchangeRequest

COOK = {"attributes": {"MI": 14, "BS": 8}, "skills": {"Cooking": 5}, "skill_attributes": {"Cooking": "BS"}}
WITCH = {"powers": {"Fire": "Superior"}}
SCHOOLS = {"ruleset": "cards", "powers": {"Fire": {"covers": ["Spark"], "uses": 2}}}


def tried(skill="Cooking", character=COOK, terms=None, **fields):
    request = {"skill": skill, "character": character, "world": {"terms": terms}} | fields
    return check(convert(request, CheckRequest), "secret")


def odds(**fields):
    return exchange_odds(convert({"actor": {}, "target": {}} | fields, ExchangeRequest))


def test_a_reputation_rolls_the_skills_bonus_on_mi_and_is_paid_from_me():
    result = tried(reputation=True, effort=2)
    assert (result.attribute, result.target, result.fatigue) == ("MI", 7 + 4 + 5 + 2, {"ME": 2})
    assert "only if the GM allows" in tried(reputation=True, terms={"reputation": "ruling"}).warnings[0]
    with refused("skill", "needs its skill"):
        tried("Knitting", reputation=True)


@pytest.mark.parametrize(
    ("terms", "fields", "field"),
    [
        ({"die": "1d20"}, {"die": "10"}, "die"),
        ({"reputation": "off"}, {"reputation": True}, "reputation"),
        ({"max_effort": 2}, {"effort": 3}, "effort"),
        ({"effort": "off"}, {"effort": 1}, "effort"),
        ({"effort_from": "endurance"}, {"effort": 1, "effort_from": "BI"}, "effort_from"),
    ],
)
def test_a_check_keeps_the_worlds_terms(terms, fields, field):
    tried(**fields)
    with refused(field, "terms"):
        tried(terms=terms, **fields)


def test_a_push_stops_at_the_most_effort_allowed():
    assert [tried(push=9, terms=terms).exact_chance for terms in (None, {"max_effort": 2})] == ["3/4", "2/5"]


def test_the_worlds_die_is_everyones_and_its_roll_may_be_a_total():
    result = tried(terms={"die": "3d6+1"}, roll={"total": 6})
    assert (result.dice, result.roll, result.faces, result.exact_chance) == ("3d6+1", 6, None, "5/108")
    assert "certain to fail" in tried(die="10").warnings[0]


def test_the_reaction_die_binds_only_the_target():
    exact = odds(world={"terms": {"reaction_die": "10"}}).exact
    assert (exact.win, exact.stand_off) == ("1/2", "1/20")


def test_a_spell_is_drawn_as_its_school_and_spends_its_use():
    result = tried("spark", WITCH, world=SCHOOLS)
    assert (result.skill, result.exact_chance, result.spent) == ("Fire", "19/22", {"Fire": 1})
    by_spell, by_school = (
        odds(world=SCHOOLS, actor={"character": WITCH, "skill": s}) for s in ("Spark", "Fire")
    )
    assert by_spell == by_school


def test_a_worlds_deck_is_the_one_drawn_and_counted():
    world = {"ruleset": "cards", "deck": [1, 7, 7]}
    assert tried("Cooking", {}, world=world).exact_chance == "1/3"
    assert {tried("Cooking", {}, world=world, seed=seed).roll for seed in range(20)} == {1, 7}
    assert odds(world=world).exact.win == "2/9"
    with refused("roll", "not a card"):
        tried("Cooking", {}, world=world, roll=3)
