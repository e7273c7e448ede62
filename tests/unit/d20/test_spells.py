import re
from pathlib import Path

import msgspec
import pytest

from tests.support.d20 import creature, fight, tally
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.formats.stat_blocks.reading import sheet_of
from upperhand.rules.d20.sheets import spells
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet

CASTER = {"hp": 40, "ac": 12, "scores": {"INT": 17}, "caster_level": 9}


def resolved(*known, **more):
    return resolve_sheet(msgspec.convert(CASTER | {"spells": known} | more, Sheet), "")


def moves(sheet):
    return {each.name: each for each in (*sheet.attacks, *sheet.aids)}


def test_every_played_spell_is_written_out_in_every_way_and_resolves_to_itself():
    for name, written in spells.grimoire().played.items():
        for way in (name, {"name": name, "uses": 2, "level": written["level"] and 9}):
            sheet = resolved(way, caster_level=20)
            assert name in {each.name for each in (*sheet.attacks, *sheet.aids, *sheet.abilities)}
            assert (name in moves(sheet)) == spells.is_move(name)
            assert sheet.spells == ()
            assert resolve_sheet(msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet), "") == sheet


def test_each_of_the_spells_has_one_bearing():
    book = spells.grimoire()
    listed = [*book.played, *book.unplayed, *book.idle]
    assert [spells.find(name) for name in listed] == list(dict.fromkeys(listed))


@pytest.mark.parametrize(
    ("written", "meant"),
    [("FIRE BOLT*", "Fire Bolt"), ("Melf\u2019s acid arrow", "Acid Arrow"), ("hunters mark", "Hunter's Mark"),
     ("long-strider", "Longstrider"), ("enlarge", "Enlarge/Reduce"), ("Bigby's Hand", "Arcane Hand"),
     ("", None)],
)  # fmt: skip
def test_a_spell_is_found_as_people_write_it(written, meant):
    assert spells.find(written) == meant


def test_the_numbers_come_from_the_caster():
    sheet = resolved("fire bolt", "fireball", "cure wounds", challenge="6")
    known = moves(sheet)
    assert (known["Fire Bolt"].to_hit, known["Fire Bolt"].damage) == (6, "2d10 fire")
    assert (known["Fireball"].dc, known["Fireball"].targets, known["Cure Wounds"].heals) == (14, 4, "1d8+3")
    assert [pool.size for pool in sheet.pools.values()] == [4, 3, 3, 3, 1]
    assert moves(resolved("fire bolt", spell_dc=19))["Fire Bolt"].to_hit == 11


def test_an_innate_spell_takes_no_slot_and_may_be_cast_higher():
    sheet = resolved(
        {"name": "Fireball", "at_will": True},
        {"name": "Fireball", "uses": 1, "level": 5},
        {"name": "Scorching Ray", "at_will": True, "level": 3},
        {"name": "Shield", "uses": 3},
    )
    known = moves(sheet)
    assert (known["Fireball"].slot, known["Fireball (level 5)"].damage) == (False, "10d6 fire")
    assert (known["Scorching Ray"].times, list(sheet.pools)) == (4, ["Shield"])


def test_only_a_spell_that_bears_on_a_fight_is_named_as_unplayed():
    sheet = resolved("wish", "detect magic")
    assert (sheet.unplayed, moves(sheet)) == (("Wish",), {})


@pytest.mark.parametrize(
    ("known", "more", "said"),
    [("firebal", {}, "did you mean 'Fireball'"), ("Meteor Swarm", {}, "needs a slot of level 9"),
     ("Fireball", {"scores": {}}, "give spell_dc"), ({"name": "Fireball", "level": 1}, {}, "of level 3")],
)  # fmt: skip
def test_a_spell_that_cannot_be_meant_is_refused(known, more, said):
    with pytest.raises(Invalid, match=said):
        fight(creature("Mage", 12, 40) | CASTER | {"spells": [known]} | more, creature("Rat", 10, 1, 0, 1))


def test_every_ruling_is_served_and_the_manual_quotes_them_rightly():
    manual = (Path(__file__).parents[3] / "docs/reference/heroes.md").read_text(encoding="utf-8")
    book = spells.grimoire()
    rows = re.findall(
        r"^\| (.*) \| (.*) \|$", manual.partition("| Spell | Ruling |")[2].partition("##")[0], re.M
    )
    said = {name: ruling for listed, ruling in rows[1:] for name in listed.split(", ")}
    served = {each.name: each.ruling for each in spells.known_spells() if each.ruling}
    assert served == {name: each["ruling"] for name, each in book.played.items() if "ruling" in each}
    assert said
    assert said.items() <= served.items()
    assert all(f"- {len(each)} " in manual for each in (book.played, book.idle, book.unplayed))


def test_a_spell_written_as_a_move_takes_a_slot_unless_it_says_otherwise():
    zap = {"name": "Zap", "level": 1, "to_hit": 5, "damage": "2d8"}
    ways = [zap, zap | {"name": "Free", "slot": False}, zap | {"name": "Daily", "uses": 1}]
    sheet = resolved({"name": "Shatter", "at_will": True}, attacks=ways, slots=[2])
    assert [bool(each.slot) for each in sheet.attacks] == [True, False, False, False]
    assert resolve_sheet(msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet), "") == sheet
    assert not resolved(attacks=[zap]).attacks[0].slot


def test_a_foe_meets_a_gaze_once_and_then_averts_their_eyes():
    text = (
        "If a creature starts its turn within 30 feet of the toad and the two of them can see each other, "
        "the toad can force the creature to make a DC 40 Constitution saving throw if the toad isn't "
        "incapacitated. On a failed save, the creature takes 5 psychic damage. "
        "A creature that isn't surprised can avert its eyes to avoid the saving throw at the start "
        "of its turn."
    )
    toad = sheet_of(Block(name="Toad", hp=500, ac=10, traits=(Entry(name="Stare", text=text),)))
    setup = fight(creature("Knight", 10, 50, 0, 1), msgspec.to_builtins(toad), max_rounds=4)
    assert tally(setup, 20).details.contestants[0].left == {45: 20}
    assert toad.abilities[-1].do.best_of == 2
