"""Stat blocks that are legal, but cannot do what their writer most likely meant."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from upperhand.rules.abilities.rows import listed
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.moves import every_row
from upperhand.rules.d20.sheets.resolve import choices_of
from upperhand.rules.notices import hurt_characters, plans
from upperhand.rules.notices.cast import Member
from upperhand.rules.notices.moves import USUAL_HEALING_USES
from upperhand.schemas.setup.reviews import Notice, Path
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.schemas.setup.sheets import Aid, Attack, Sheet

# In a bestiary many cannot harm one another. Past so many pairs, one notice stands for all.
MOST_IMMUNE_PAIRS = 5
_MARK_WEAPONS = "If a weapon is magical or silvered, say so on its attack."


def notices(setup: ResolvedSetup, cast: Sequence[Member], *, all_meet: bool) -> Iterator[Notice]:
    field = plans.Field(setup)
    yield from hurt_characters.entering_hurt(cast)
    # A class brings its own rank, which nobody meant as cover.
    if any(each.sheet.rank == "back" and not each.sheet.build for each in cast):
        yield from plans.idle_terms(setup, cast, field)
    yield from _immunities(setup, cast, all_meet=all_meet)
    for member in cast:
        yield from _unarmed(member)
        yield from _written_moves(member)
        yield from _screened(member, field)
        yield from plans.late_arrival(member)
        yield from plans.idle_tests(member, field)


def _unarmed(member: Member) -> Iterator[Notice]:
    sheet, name = member.sheet, member.name
    if not (sheet.attacks or sheet.aids or sheet.abilities):
        text = f"{name} has no attack, and can harm nobody. Give them one with to_hit and damage."
        yield member.notice("no_damage", ("attacks",), text)


def _immunities(setup: ResolvedSetup, cast: Sequence[Member], *, all_meet: bool) -> Iterator[Notice]:
    pairs = ((member, foe) for member in cast for foe in _immune_foes(member, cast, all_meet=all_meet))
    first = list(islice(pairs, MOST_IMMUNE_PAIRS + 1))
    is_common = len(setup.sides) > 2 and len(first) > MOST_IMMUNE_PAIRS
    for member, foe in first[:1] if is_common else chain(first, pairs):
        text = f"{foe.name} is immune to all the damage that {member.name} can deal"
        text += ", and it is so with other pairs" * is_common
        yield member.notice("no_damage", ("attacks",), f"{text}. {_MARK_WEAPONS}")


def _immune_foes(member: Member, cast: Sequence[Member], *, all_meet: bool) -> Iterator[Member]:
    sheet = member.sheet
    attacks = [each for each in sheet.attacks if each.damage is not None]
    if not attacks or any(
        row.do.damage or row.do.slay for row in every_row((sheet, *sheet.attacks, *sheet.aids))
    ):
        return
    for foe in cast:
        meets = foe.side != member.side and (all_meet or 0 in (foe.side, member.side))
        if meets and foe.sheet.immunities and all(_is_immune(foe.sheet, each) for each in attacks):
            yield foe


def _is_immune(foe: Sheet, attack: Attack) -> bool:
    is_magical = attack.magical or attack.level is not None
    grades = {
        "": True,
        "magical ": is_magical,
        "nonmagical ": not is_magical,
        "nonsilvered ": not (is_magical or attack.silvered),
        "nonadamantine ": not (is_magical or "adamantine" in listed(attack.tags)),
    }
    return all(
        any(applies and grade + term.kind in foe.immunities for grade, applies in grades.items())
        for term in notation.terms_of(attack.damage or 0)
    )


def _written_moves(member: Member) -> Iterator[Notice]:
    """Only those that stand in the set-up at the same place: a class or a spell gives sound ones."""
    sheet, name = member.sheet, member.name
    written: list[tuple[Path, Attack | Aid]] = [
        (at, move)
        for at, move in member.moves()
        if move.name in [each.name for each in getattr(member.written, str(at[0]))[int(at[1]) :][:1]]
    ]
    for at, move in written:
        is_limited = move.uses is not None or move.slot or move.spend or move.recharge
        if move.uses == 0:
            text = f"{name} can never use {move.name}: it has 0 uses. Raise uses, or leave that out."
            yield member.notice("never_usable", (*at, "uses"), text)
        elif move.takes == "none" and not move.legendary and move.name not in _called_for(sheet):
            text = (
                f"{name} can never use {move.name}: it takes no part of a turn, and nothing calls for it. "
                "Put it in the multiattack, or remove its takes."
            )
            yield member.notice("never_usable", (*at, "takes"), text)
        elif isinstance(move, Aid) and move.heals and move.takes != "none" and not is_limited:
            text = f"{name}'s {move.name} heals without end, which makes stalemates. Give it uses or a slot."
            mend = member.mend(
                f"Give {move.name} {USUAL_HEALING_USES} uses", (*at, "uses"), USUAL_HEALING_USES
            )
            yield member.notice("endless_healing", (*at, "uses"), text, mend)


def _called_for(sheet: Sheet) -> set[str | None]:
    moves = (*sheet.attacks, *sheet.aids)
    known = [move.name for move in moves]
    routines = sheet.multiattack if isinstance(sheet.multiattack, tuple) else ()
    stepped = {name for routine in routines for step in routine for name in choices_of(step, known)}
    return {*stepped, *(row.do.use for row in every_row((sheet, *moves)))}


def _screened(member: Member, field: plans.Field) -> Iterator[Notice]:
    sheet, name = member.sheet, member.name
    reaches = any(
        each.ranged or (each.to_hit is None and "melee" not in listed(each.tags)) for each in sheet.attacks
    )
    if sheet.rank == "back" and member.side in field.fronts and not (reaches or sheet.aids):
        text = (
            f"{name} is in the back rank with melee attacks alone, and does nothing while the front stands. "
            "Mark an attack as ranged, or set their rank to front."
        )
        yield member.notice(
            "no_effect", ("rank",), text, member.mend(f"Put {name} in front", ("rank",), None)
        )
