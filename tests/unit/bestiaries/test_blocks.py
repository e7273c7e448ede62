"""Printed wordings become rows, and what is not read is named. The monsters are invented."""

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.audit_blocks import dropped
from tests.support.d20 import creature, fight, tally, win_rate
from upperhand.formats.rosters.d20.creatures import hit_dice_in
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.formats.stat_blocks.reading import sheet_of

HIT = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage"
ROLL = "Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Piercing damage"
SHOT = "Ranged Weapon Attack: +4 to hit, range 30/90 ft., one target. Hit: 4 (1d4 + 2) piercing damage."
ARMS = {"Maw": f"{HIT}.", "Tail Barb": f"{HIT}.", "Dart": SHOT}
FUME = (
    "Each creature in a 30-foot cone must make a DC 13 Constitution saving throw, taking 14 (4d6) poison"
    " damage"
)
FUME += " on a failed save, or half as much damage on a successful one."
POST = creature("Post", 10, 200, 3, "1d6 slashing")


def block(actions=None, **more):
    parts = {"actions": actions or {}, **more}
    listed = {
        part: tuple(Entry(*each) for each in value.items()) if isinstance(value, dict) else value
        for part, value in parts.items()
    }
    return Block(name="Mire Borer", ac=12, hp=40, **listed)


def read(actions=None, **more):
    """Every block here also passes the audit, and plays in the kernel."""
    printed = block(actions, **more)
    sheet = sheet_of(printed)
    assert not list(dropped(printed, sheet))
    setup = fight(msgspec.to_builtins(sheet), POST, max_rounds=5)
    assert tally(setup, 20).trials == 20
    return setup.sides[0].contestants[0]


def rows(holder):
    return [(each["on"], each.get("if", {}), each["do"]) for each in plain(holder.abilities)]


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


@pytest.mark.parametrize(
    ("text", "damage"),
    [
        ("Melee Attack Roll: +5, reach 10 ft. 10 (2d6 + 3) Bludgeoning damage.", "2d6+3 bludgeoning"),
        ("Melee Weapon Attack: +5 to hit. Hit: 2d6+3 damage plus 1d6 cold damage.", "2d6+3+1d6 cold"),
        (f"{HIT} or 8 (1d10 + 3) piercing damage if used with two hands.", "1d8+3 piercing"),
        (f"{HIT} plus 3 (ld6) fire damage.", "1d8+3 piercing + 1d6 fire"),
    ],
)
def test_attacks(text, damage):
    sheet = read({"Kick": text})
    assert ([(each.to_hit, each.damage) for each in sheet.attacks], sheet.unplayed) == ([(5, damage)], ())


@pytest.mark.parametrize(
    "text",
    [
        f"{HIT}. The target must succeed on a DC 12 Wisdom saving throw or be stunned for 1 minute. The"
        " target"
        " can repeat the saving throw at the end of each of its turns, ending the effect on itself on a"
        " success.",
        f"{ROLL}. If the target is a creature, it is subjected to the following effect. Wisdom Saving"
        " Throw: DC 12."
        " Failure: The target has the Stunned condition and repeats the save at the end of each of its turns."
        " After 1 minute, it succeeds automatically.",
    ],
)
def test_both_editions_word_one_rider(text):
    given = {"name": "stunned", "rounds": 10, "save": "WIS", "dc": 12}
    assert rows(read({"Maw": text}).attacks[0]) == [("hit", {"fails": "WIS", "dc": 12}, {"inflict": given})]


def test_what_befalls_the_fallen_is_not_given_to_the_standing():
    text = (
        f"{ROLL}. If this damage reduces the target to 0 Hit Points, it sleeps. While asleep, it is"
        " unconscious."
    )
    (maw,) = sheet_of(block({"Maw": text})).attacks
    assert (maw.inflicts, maw.abilities) == (None, ())


@pytest.mark.parametrize(
    ("text", "routines"),
    [
        ("makes two attacks: one with its maw and one with its barb.", [["Maw", "Tail Barb"]]),
        ("makes two attacks, using Maw and Dart in any combination.", [["Maw or Dart"] * 2]),
        ("makes two melee attacks, but can use its maw only once.", [["Maw or Tail Barb", "Tail Barb"]]),
        ("makes two maw attacks or three ranged attacks.", [["Maw"] * 2, ["Dart"] * 3]),
        ("makes two melee attacks, only one of which can be a maw.", [["Maw or Tail Barb", "Tail Barb"]]),
        ("makes two Maw attacks. It can replace one attack with a Dart attack.", [["Maw", "Maw or Dart"]]),
        (
            "makes three Maw attacks. It can replace two attacks with a use of Dart.",
            [["Maw"] * 3, ["Maw", "Dart"]],
        ),
    ],
)
def test_multiattack(text, routines):
    sheet = read({"Multiattack": f"The borer {text}", **ARMS})
    assert (plain(sheet.multiattack), sheet.unplayed) == (routines, ())


def test_a_routine_may_be_written_in_short():
    assert read({"Multiattack": "maw + 2 darts", **ARMS}).multiattack == (("Maw", "Dart", "Dart"),)


def test_breaths_share_their_recharge():
    sleep = (
        "Each creature in a 15-foot cone must succeed on a DC 11 Wisdom saving throw or be blinded for 1"
        " minute."
    )
    text = f"The borer uses one of the following breaths.\nFoul Breath. {FUME}\nDust Breath. {sleep}"
    foul, dust = read({"Breaths (Recharge 5-6)": text}).attacks
    assert (foul.targets, foul.damage, foul.half, dust.inflicts.name) == (3, "4d6 poison", True, "blinded")
    assert {(each.recharge, each.tags) for each in (foul, dust)} == {(5, ("shared",))}


def test_the_swallowed_are_digested():
    maw = (
        f"{HIT}, and the target is grappled (escape DC 30). Until this grapple ends, the target is"
        " restrained."
    )
    gulp = (
        "The borer makes one maw attack against a Medium or smaller target it is grappling. If the attack"
        " hits,"
        " the target is swallowed. While swallowed, it takes 350 (100d6) acid damage at the start of each"
        " of its turns."
    )
    borer = msgspec.to_builtins(sheet_of(block({"Maw": maw, "Gulp": gulp})))
    rates = [win_rate(fight(borer, POST | {"size": size}, max_rounds=5), 500) for size in ("small", "large")]
    assert rates[0] > 0.9
    assert rates[1] == 0


def test_legendary_actions_and_resistance():
    sheet = read(
        ARMS,
        traits={"Legendary Resistance (2/Day)": "If the borer fails a saving throw, it can succeed instead."},
        legendary_actions={"Lash": "The borer makes a barb attack.", "Reek (Costs 2 Actions)": FUME},
    )
    assert {each.name: each.legendary for each in sheet.attacks if each.legendary} == {
        "Tail Barb": 1,
        "Reek": 2,
    }
    assert (sheet.pools["Legendary Resistance"].size, sheet.legendary_actions) == (2, 3)


def test_spells():
    text = (
        "The borer is a 5th-level spellcaster (spell save DC 14).\n3rd level (2 slots): fireball, mud song\n"
    )
    sheet = read(traits={"Spellcasting": text + "1/day each: hold person, light"})
    cast = {each.name: (each.dc, each.slot, each.uses) for each in sheet.attacks}
    assert cast == {"Fireball": (14, True, None), "Hold Person": (14, False, 1)}
    assert (sheet.pools["Slot 3"].size, sheet.unplayed) == (2, ("Mud Song",))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Pack Tactics",
            "It has advantage on attacks beside an ally.",
            [("roll", {"ally": "near"}, {"best_of": 2})],
        ),
        (
            "Knit",
            "At the start of its turn, the borer regains 5 hit points.",
            [("turn_start", {}, {"heal": 5})],
        ),
        (
            "Spines",
            "Any creature that hits the borer with a melee attack takes 3 (1d6) piercing damage.",
            [("attacked", {"with": ["hit", "melee"]}, {"damage": "1d6 piercing"})],
        ),
        ("Burrower", "The borer digs through wet clay as fast as it walks.", []),
    ],
)
def test_traits(name, text, expected):
    sheet = read(ARMS, traits={name: text})
    assert (rows(sheet), sheet.unplayed) == (expected, ())


@pytest.mark.parametrize(
    ("part", "name", "text"),
    [
        ("traits", "Moonstruck", "Under a full moon the borer deals 2d6 more damage."),
        ("traits", "Glint", "While in bright light, it glints. Onlookers make a DC 9 Wisdom saving throw."),
        ("traits", "Brawn", "The borer has advantage on " + "Strength and " * 400),
        ("actions", "Call", "The borer summons its brood."),
        ("actions", "Hex", "One creature must succeed on a DC 12 Wisdom saving throw or turn into a newt."),
        ("actions", "Variant: Fumes", FUME),
        ("actions", "Drone", "word " * 100_000),
    ],
)
def test_what_is_not_read_is_named(part, name, text):
    sheet = read(**{part: {name: text}})
    assert (sheet.unplayed, sheet.attacks, sheet.abilities) == ((name,), (), ())


def test_an_attack_keeps_its_damage_but_no_condition_whose_end_was_not_read():
    text = f"{HIT}, and the target is paralyzed. A sneeze is enough to undo this."
    sheet = read({"Maw": text})
    assert (sheet.attacks[0].damage, sheet.attacks[0].inflicts, sheet.unplayed) == (
        "1d8+3 piercing",
        None,
        ("Maw",),
    )


def test_an_entry_that_is_printed_twice_counts_once():
    stubborn = Entry(
        "Legendary Resistance (2/Day)", "If the borer fails a saving throw, it can succeed instead."
    )
    sheet = read(traits=(stubborn,) * 2, bonus_actions=(Entry("Maw", f"{HIT}."),) * 2)
    assert (len(sheet.abilities), len(sheet.attacks)) == (1, 1)


@pytest.mark.parametrize(
    ("lists", "spells", "unplayed"),
    [
        ("1st (2 slots): bless\nConstant: blur", {"Bless", "Blur"}, ()),
        ("2/day ea: light (out to 90 ft. or so), web", {"Web"}, ()),
        ("At will: fire bolt (2d10)", {"Fire Bolt"}, ()),
        (
            "At will: fire bolt (2d10), ray of frost (3d8)",
            {"Fire Bolt", "Ray of Frost"},
            ("Ray of Frost (3d8)",),
        ),
        ("1/day: sleep (up to 9d8 hp)", {"Sleep"}, ("Sleep (up to 9d8 hp)",)),
        ("1/day: web (only in its burrow)", {"Web"}, ("Web (only in its burrow)",)),
        ("Each dawn: bless\nAt will: web", {"Web"}, ("Spellcasting",)),
        ("At will: web\nOnce a week: fireball", {"Web"}, ("Spellcasting",)),
        ("At will: web. Fear, sleep", {"Web"}, ("Spellcasting",)),
        ("At will: web\nIt can cast fear when cornered.", {"Web"}, ("Spellcasting",)),
    ],
)
def test_all_of_a_list_of_spells_is_played_or_named(lists, spells, unplayed):
    sheet = read(traits={"Spellcasting": f"The borer knows these spells (spell save DC 12):\n{lists}"})
    assert ({each.name for each in (*sheet.attacks, *sheet.aids)}, sheet.unplayed) == (spells, unplayed)


def test_a_lone_spell_has_the_uses_of_its_entry():
    text = "The borer can innately cast web (spell save DC 12). Its spellcasting ability is Wisdom."
    assert [each.uses for each in read(traits={"Innate Spellcasting (1/Day)": text}).attacks] == [1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Maw (Recharge 6)", f"{HIT}, or 13 (2d10 + 2) piercing damage if the target is prone."),
        ("Maw", f"{HIT} in melee or 5 (1d4 + 3) piercing damage at range."),
        ("Maw", "The borer polymorphs into a mole. Whoever holds it takes 7 (2d6) acid damage."),
    ],
)
def test_other_dice_that_are_not_played_are_named(name, text):
    assert read({name: text}).unplayed == ("Maw",)


def test_a_block_in_shorthand():
    text = (
        "Melee Weapon Attack: +5 to hit, 10', one target, 7 (1d8+3) piercing damage + 3 (1d6) cold and"
        " target: DC 12 Str save or be knocked prone."
    )
    sheet = read({"Maw": text}, resistances="nonmagic b/p/s attacks not made w/silvered weapons")
    assert (sheet.attacks[0].damage, sheet.unplayed) == ("1d8+3 piercing + 1d6 cold", ())
    assert rows(sheet.attacks[0]) == [("hit", {"fails": "STR", "dc": 12}, {"inflict": {"name": "prone"}})]
    assert "nonsilvered piercing" in sheet.resistances


def test_a_cure_for_blindness_frees_nobody_from_a_gullet():
    text = f"{HIT}, and the target is swallowed. While swallowed, it is blinded and restrained."
    assert plain(read({"Maw": text}).attacks[0].inflicts.counts_as) == ["restrained"]


@pytest.mark.parametrize(
    ("printed", "rolled"), [("9d8", "9d8+18"), ("9d8 + 8", "9d8+18"), ("9d8+17", "9d8+17")]
)
def test_hit_dice_have_the_printed_mean(printed, rolled):
    assert hit_dice_in(printed, 58) == rolled


def test_the_audit_finds_what_a_sheet_lacks():
    printed = block(
        {"Maw": f"{HIT}, and the target is grappled (escape DC 13).", "Fume": FUME},
        traits={"Innate Spellcasting": "The borer can cast these (spell save DC 12).\nAt will: fear"},
    )
    sheet = sheet_of(printed)
    robbed = replace(sheet, attacks=(replace(sheet.attacks[0], inflicts=None),), spells=())
    assert {fact for _, fact in dropped(printed, robbed)} == {"DC 13", "grappled", "4d6", "Fear"}
