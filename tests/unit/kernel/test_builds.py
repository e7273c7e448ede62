"""The builds that are compiled, and the one that checks itself."""

import random

import pytest

from tests.support.agreement import SEED, assert_agreement, played_on, where_they_part
from tests.support.checked_kernel import OutOfBounds, run_checked
from tests.support.generate import any_game, any_setup, resolved, states_after
from tests.support.generate_fights import any_whole_fight, on_plain_terms
from tests.support.rules import two_sides
from upperhand.kernel import engine, records
from upperhand.kernel.compiler.builds import BUILDS
from upperhand.kernel.packing.contest import pack, pack_setup

SHEET = {"attacks": [{"damage": 3}], "count": 2}


def packed_fight(sheet=SHEET, **terms):
    return pack_setup(resolved(two_sides(sheet, sheet, **terms)))


def with_field(packed, name, change):
    words = packed.image.words.copy()
    (field,) = (place for place, layout, _ in packed.image.extents if layout is records.Field)
    words[packed.image.index_of(field) + records.Field.NAMES.index(name)] += change
    return packed._replace(image=packed.image._replace(words=words))


def test_the_checked_build_stays_in_bounds_and_plays_as_the_compiled_one():
    for number in range(80):
        rng = random.Random(number)
        _, events = any_game(rng, any_setup(rng) | {"seed": number}, most_commands=6)
        start = rng.choice(states_after(events))
        packed = pack(start)
        assert run_checked(packed, SEED, 0, 2)[0] == engine.run(packed, SEED, 0, 2, details=True), number
        assert where_they_part(packed, 0, start, played_on(start, 0)[0]) is None, number


@pytest.mark.parametrize(("reach", "generator"), [("plain", any_setup), ("tactics", any_whole_fight)])
def test_the_least_builds_agree_with_the_event_engine(reach, generator):
    written = (generator(random.Random(number)) for number in range(90))
    setups = [
        on_plain_terms(each, is_whole=reach == "tactics") for each in written if each["ruleset"] == "dice"
    ]
    packs = [each for each in map(pack_setup, map(resolved, setups)) if each.build.reach == reach]
    assert len(packs) > 40
    for trial, packed in enumerate(packs):
        assert_agreement(packed, trial, packed.contest, *played_on(packed.contest, trial), trial)
    for packed in packs[:12]:
        assert run_checked(packed, SEED, 0, 2)[0] == engine.run(packed, SEED, 0, 2, details=True)


def test_a_plain_fight_needs_only_the_plain_build_and_plays_the_same_in_any():
    packed = packed_fight()
    assert (packed.build.reach, packed_fight(order="winner").build.reach) == ("plain", "terms")
    tally = engine.run(packed, SEED, 0, 5, details=True)
    assert run_checked(packed, SEED, 0, 5)[0] == tally
    assert (
        engine.run(packed._replace(build=packed.build._replace(reach="everything")), SEED, 0, 5, details=True)
        == tally
    )


def test_a_build_leaves_out_only_fields_that_there_are():
    fields = {name for each in vars(records).values() for name in getattr(each, "NAMES", ())}
    assert {name for build in BUILDS for name in build.constants} <= fields


def test_the_checked_build_refuses_to_read_past_a_list():
    with pytest.raises(OutOfBounds):
        run_checked(with_field(packed_fight(), "standing", 40), SEED, 0)


def test_a_disagreement_names_its_exchange():
    start, armored = packed_fight().contest, packed_fight(SHEET | {"armor": 1})
    with pytest.raises(AssertionError, match=r"exchange \d+: the kernel has Exchange\(round=1"):
        assert_agreement(armored, 0, start, *played_on(start, 0))


def test_more_effects_than_there_is_room_for_are_an_error():
    packed = packed_fight(order="simultaneous")
    cramped = with_field(packed, "deferred_limit", -4 * records.Impact.BYTES)
    with pytest.raises(RuntimeError, match="room"):
        engine.run(cramped, SEED, 0, 20)
