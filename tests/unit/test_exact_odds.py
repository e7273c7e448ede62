"""Dice on hand, and the odds of one exchange, against icepool and against brute force."""

from fractions import Fraction
from itertools import islice, product

import pytest

from tests.support.exchanges import generated_exchange, icepool_die
from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.analysis.exact.substitutions import describe, page_of_substitutes, sizes_in, substitutes
from upperhand.formats.reading.decoding import convert
from upperhand.rules.luck.dice import SIZES, parse
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import ExchangeRequest


def odds_of(**request):
    return exchange_odds(convert(request, ExchangeRequest))


def chances(margin):
    return [margin.probability(comparison, 0) for comparison in (">", "==", "<")]


@pytest.mark.parametrize("seed", range(90))
def test_the_odds_of_an_exchange_equal_icepools(seed):
    request, margin = generated_exchange(seed)
    odds, expected = odds_of(**request), margin()
    assert [Fraction(odds.exact.win), Fraction(odds.exact.stand_off), Fraction(odds.exact.lose)] == chances(
        expected
    )
    assert odds.margins == {outcome: float(expected.probability(outcome)) for outcome in expected}
    assert odds.mean_margin == float(expected.mean())
    for side, steps in (("actor", odds.actor_effort), ("target", odds.target_effort)):
        for step in (*steps[:2], *steps[-1:]):
            more = step.points - request[side]["effort"]
            before, after = (chances(margin(**{f"{side}_more": points})) for points in (more - 1, more))
            own = 0 if side == "actor" else 2
            assert [step.win, step.stand_off, step.lose] == [float(chance) for chance in after]
            assert step.gain == float(after[own] - before[own])


def test_an_effort_table_ends_where_no_more_can_be_paid_or_gained():
    odds = odds_of(actor={"character": {"attributes": {"BE": 99}}}, target={"effort": 2})
    assert (odds.actor_effort[-1].points, odds.actor_effort[-1].win) == (22, 1)
    assert [step.points for step in odds.target_effort] == list(range(3, 10))


def test_effort_buys_nothing_against_a_botch():
    odds = odds_of(actor={}, target={"character": {"attributes": {"BS": 0}}})
    assert (odds.win, odds.actor_effort, odds.target_effort) == (1, (), ())


def test_a_reputation_rolls_on_mi_against_me():
    cook = {"attributes": {"MI": 14, "BS": 3}, "skills": {"Cooking": 3}}
    gang = {"attributes": {"ME": 8}, "skills": {"Cooking": 9}}
    odds = odds_of(skill="Cooking", reputation=True, actor={"character": cook}, target={"character": gang})
    assert odds.mean_margin == 3 + 4 + 2


def test_a_power_that_is_lacking_or_used_up_is_drawn_at_level_0():
    def mean(power):
        psychic = {"character": {"powers": {"Telepathy": "Good"}}}
        other = {"character": {"powers": power}}
        return odds_of(ruleset="cards", skill="telepathy", actor=psychic, target=other).margins

    assert mean({}) == mean({"Telepathy": {"level": 7, "uses": 1, "spent": 1}}) != mean({"Telepathy": 1})
    assert max(mean({})) == 5 - 1 + 8


def every_page(points, on_hand, limit):
    items, after = [], ""
    while after is not None:
        page = page_of_substitutes(points, on_hand, after, limit)
        items, after = items + page.items, page.next
    return items


@pytest.mark.parametrize("points", [0, 1, 2, 5, 10, 23])
@pytest.mark.parametrize("on_hand", [None, (6, 20), (4,), ()])
def test_pages_hold_every_substitute_once_the_simplest_first(points, on_hand):
    sizes = SIZES if on_hand is None else on_hand
    every_set = product(*(range(2 * points // size + 1) for size in sizes))
    fitting = [counts for counts in every_set if sum(map(int.__mul__, counts, sizes)) <= 2 * points]
    listed = [parse(item.dice) for item in every_page(points, on_hand, limit=7)]
    assert sorted(tuple(dice.sizes.count(size) for size in sizes) for dice in listed) == sorted(fitting)
    assert {dice.worth for dice in listed} == {points}
    simplicity = [(dice.text.count("+"), len(dice.sizes)) for dice in listed]
    assert simplicity == sorted(simplicity)


@pytest.mark.parametrize("text", ["10", "1d20", "3d6+1", "5d4", "1d12+1d8", "9d20+7d6+3"])
def test_a_substitute_has_its_true_range_mean_and_distribution(text):
    described, expected = describe(parse(text)), icepool_die(text)
    assert (described.min, described.max) == (expected.min_outcome(), expected.max_outcome())
    assert described.mean == expected.mean()
    assert described.distribution == {total: float(expected.probability(total)) for total in expected}


def test_a_page_deep_among_millions_is_reached_without_the_ones_before():
    start = parse("20d20+15d12+15d10+15d8+15d6+15d4+3")
    following = list(islice(substitutes(start.worth, None, start), 2))
    assert [dice.text for dice in following] == [
        "20d20+15d12+15d10+15d8+14d6+16d4+4",
        "20d20+15d12+15d10+15d8+13d6+17d4+5",
    ]


def test_a_page_of_long_distributions_is_cut_short_and_goes_on():
    page = page_of_substitutes(1000, None, "80-0-0-0-0-0", 2000)
    assert 1 < len(page.items) < 200
    assert page_of_substitutes(1000, None, page.next, 1).items[0] not in page.items


@pytest.mark.parametrize("cursor", ["x", "1-2", "9-0-0-0-0-0", "0-0-0-0-0-1", "0-0-0-0-0--1"])
def test_a_cursor_of_another_list_is_refused(cursor):
    with pytest.raises(Invalid, match=r"^after:"):
        page_of_substitutes(10, (6, 20), cursor)


def test_the_dice_on_hand_are_read_as_people_list_them():
    assert sizes_in("6,20") == sizes_in(" D6, W20 ") == sizes_in("6 20") == (6, 20)
    for text in ("7", "6,x", "2d6", ",", "-6"):
        with pytest.raises(Invalid, match="not a die with a worth"):
            sizes_in(text)
