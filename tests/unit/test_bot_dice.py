"""Whatever is typed as a plain roll gets an answer or a refusal."""

import random
from contextlib import suppress

import pytest

from upperhand.formats.dice import bots
from upperhand.schemas.errors import Invalid

TERMS = ["1d6", "d20", "2d1", "4dF", "d%", "d0", "0d6", "3", "0", "1.5", "9" * 90, "(2d6,1)", "()", "2 w 6"]
SIGNS = ["+", "-", "*", "/", "%", "kh", "k0", "p1", "!", "rr1", "ra1", "mi2", "[a d4]", "[", "]", " ", ","]


@pytest.mark.parametrize("label", ["[foo d4]", "[fire]", " [cold iron]", "[2d6 > 3]"])
def test_a_label_changes_nothing(label):
    written, remark = bots.split_words(f"1d6{label}+2d8 to hit")
    assert (bots.throw(written, 1), remark) == (bots.throw("1d6+2d8", 1), "to hit")
    assert bots.odds(written).distribution == bots.odds("1d6+2d8").distribution


def test_the_most_dice_that_have_odds():
    assert bots.odds("1000d1").distribution == {1000: 1}
    with pytest.raises(Invalid, match="1,000 faces"):
        bots.odds("1001d1")


def test_any_mixture_is_rolled_within_its_odds_or_refused():
    pick, answered = random.Random(1), 0
    for seed in range(1_500):
        parts = (pick.choice(SIGNS) + pick.choice(["", *TERMS]) for _ in range(pick.randrange(3)))
        written, total = pick.choice(TERMS) + "".join(parts), None
        with suppress(Invalid):
            total = bots.throw(written, seed).total
        with suppress(Invalid):
            assert total in (None, *bots.odds(written).distribution), written
            answered += 1
    assert answered > 200
