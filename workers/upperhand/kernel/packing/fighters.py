"""Packs a contestant as they stand."""

from upperhand.kernel import records
from upperhand.kernel.compiled.draws import signed
from upperhand.kernel.packing.cells import Book
from upperhand.kernel.packing.memory import CHANGING, Fields, Place
from upperhand.rules import names
from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.arithmetic import dice_score, fixed_key
from upperhand.rules.luck import cards, chance, dice
from upperhand.rules.play import rounds, seats, teams
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.traits import damage_path, left_and_unhurt, vitals
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.rules.setup.qualities import quality_level, track_size

_STATUSES = {None: records.STANDING, "down": records.DOWN, "yielded": records.FLED}


def fighter_fields(book: Book, seat: int) -> Fields:
    contest = book.contest
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    left, unhurt = left_and_unhurt(contest, seat)
    fields: Fields = {
        "left": left,
        "unhurt": unhurt,
        "status": records.ABSENT if fighter.absent else _STATUSES[fighter.out],
        "actions_left": sheet.actions - fighter.actions_used if seat in contest.turns else 0,
        "more_actions": sheet.actions - 1,
        "acts_from": 2 * sheet.surprised,
        "arrives": (sheet.arrives or 0) * fighter.absent,
        "is_back": seat in book.back,
        "assists": bool(contest.teams) and seats.is_held_back(contest, seat),
        "keeps_turn": seats.has_teams(contest) and teams.keeps_turn(contest, seat),
        "chips": fighter.chips or 0,
        "hindrance": fighter.hindrance,
        "has_next_skill": fighter.next_skill is not None,
        "seat": seat,
        "stream": signed(seat * chance.PLACES_PER_SEAT * chance.STRIDE),
        "yield_at": sheet.tactics.yield_at,
        "to_group": signed(
            (cast_of(contest).rolling_as[seat] - seat) * chance.PLACES_PER_SEAT * chance.STRIDE
        ),
    }
    if fighter.initiative is not None:
        behind = len(contest.order) - 1 - contest.order.index(seat)
        fields["fixed_key"] = fixed_key(fighter.initiative, 0, behind << 8, seat)
    fields.update(_initiative(book, seat))
    return fields | _conditions(book, seat) if book.slots else fields


def other_vitals(book: Book, seat: int) -> Place:
    setup = book.contest.setup
    return book.memory.add_list(
        [book.trait(seat, each) for each in vitals(setup.world) if each != setup.harms]
    )


def paths(book: Book, seat: int) -> Place:
    """One for each trait that anyone harms, so all attacks must be packed first."""
    return book.memory.add_rows(records.Path, [_path(book, seat, *harm) for harm in book.harmed])


def _initiative(book: Book, seat: int) -> Fields:
    contest, world = book.contest, book.contest.setup.world
    sheet = contest.sheets[seat]
    die = book.rules.die(sheet.tactics)
    is_given = contest.entered and contest.fighters[seat].stands
    entered = rounds.shared_rolls(contest, rounds.entered_rolls(contest)).get(seat) if is_given else None
    if die:
        shown = 0 if entered is None else dice.table_throw(die, entered, "rolls").total - die.flat
        steady = book.steady_value(seat, agility := world.roles["BS"])
        speed: Fields = (
            {"speed": die.flat, "speed_cell": book.trait(seat, agility)}
            if steady is None
            else {"speed": dice_score(die.flat, 0, steady, 0, 0, 0)}
        )
        return book.die(die.sizes) | speed | {"entered": shown}
    fields = book.die(None) | {"speed": quality_level(sheet, cards.INITIATIVE_SKILL)}
    fields["entered"] = 0 if entered is None else cards.table_card(entered, "rolls", cards.deck_of(world))
    for track in cards.TRACK_QUALITIES:
        fields |= {f"{track}_cell": book.trait(seat, track), f"{track}_track": track_size(sheet, track)}
    return fields


def _conditions(book: Book, seat: int) -> Fields:
    fighter = book.contest.fighters[seat]
    held = {names.loose(each.name): each for each in fighter.conditions}
    slots: list[Fields] = [
        {"condition": book.condition(each), "until": book.until(each, seat)}
        if (each := held.get(name))
        else {}
        for name in book.slots
    ]
    return {
        "slots": book.memory.add_rows(records.Slot, slots, CHANGING),
        "held": len(held),
        **dict(zip(("added_modifier", "added_armor", "drain", "stuns"), sums_of(held.values()), strict=True)),
    }


def _path(book: Book, seat: int, trait: str, armored: bool) -> Fields:
    world = book.contest.setup.world
    *first, endurance = damage_path(world, trait)
    path: Fields = {
        "other_vital": 0 if endurance == book.contest.setup.harms else book.trait(seat, endurance),
        "armor": book.contest.sheets[seat].armor * armored,
        "feels_armor": armored,
    }
    if first:
        attribute = controlling_attribute(world, trait)
        path["first_skill"] = book.constant(0) if trait == attribute else book.trait(seat, trait)
        path["first_attribute"] = book.constant(0) if attribute == endurance else book.trait(seat, attribute)
    return path
