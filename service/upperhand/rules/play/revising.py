"""What an `adjust` changes on a sheet, and how its owner then stands."""

from typing import Any

from msgspec.structs import asdict, fields, replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.play import seats
from upperhand.rules.play.traits import starting_traits, value_of
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.rulesets.fields import first_given, within
from upperhand.rules.setup.admission import Admission, trait_names
from upperhand.schemas import limits
from upperhand.schemas.commands import Adjust
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.position import Contest, ContestantPosition, Revision
from upperhand.schemas.setup.setups import Contestant, ResolvedContestant
from upperhand.schemas.setup.sheets import Sheet

_OF_SHEET = ("armor", "ac", "max_hp", "attributes", "skills", "qualities", "attacks", "aids")
BEARING_ON_PLAY = (*_OF_SHEET, "drop", "sheet", "side", "rank", "arrives")
FIELDS = ("name", *BEARING_ON_PLAY)
# These say how someone entered, or were written out then.
_SETTLED = {
    **dict.fromkeys(("hp", "wounds", "dead"), "use hurt or heal"),
    **dict.fromkeys(("class_", "level", "build"), "give the numbers and the moves that change"),
    "name": "give it beside sheet",
}


def changes_in(command: Adjust) -> dict[str, Any]:
    """The fields of the sheet that the command gives."""
    sheet = command.sheet or Sheet()
    for each in fields(Sheet):
        if each.name in _SETTLED and first_given(sheet, (each.name,)):
            raise Invalid(f"this cannot change; {_SETTLED[each.name]}", field=f"sheet.{each.encode_name}")
    given = {name: value for name, value in asdict(sheet).items() if first_given(sheet, (name,))}
    return given | {name: getattr(command, name) for name in _OF_SHEET if first_given(command, (name,))}


def side_for(contest: Contest, name: str, is_new: bool) -> tuple[int, str]:
    """Its index and its spelling. A new side must be asked for, so that a slip makes none."""
    known = [side.name for side in contest.setup.sides]
    if is_new and not names.find(name, known):
        if len(known) >= limits.CONTESTANTS:
            raise Invalid(
                f"a contest holds at most {limits.CONTESTANTS} sides; name one of them", field="side"
            )
        return len(known), names.tidy(name, "side")
    try:
        index = seats.side_index(contest, name, "side")
    except Invalid as refusal:
        detail = refusal.detail.removeprefix("side: ")
        raise Invalid(f"{detail} (for a side of their own, set new_side)", field="side") from None
    return index, known[index]


def revision(contest: Contest, seat: int, command: Adjust) -> Revision:
    old, side = contest.sheets[seat], contest.side_of[seat]
    if command.side:
        side, _ = side_for(contest, command.side, command.new_side)
    sheet, changes = old, changes_in(command)
    if changes or command.drop:
        refuse_foreign(command, contest.setup.ruleset, "", d20=("ac", "max_hp"))
        sheet = _resolved(contest, seat, merged(contest, seat, changes, command.drop))
    if command.name:
        name, first = names.tidy(command.name, "name"), old.entered_as or old.name
        sheet = replace(sheet, name=name, entered_as=None if name == first else first)
    sheet = replace(sheet, rank=command.rank or old.rank)
    position = _standing_with(contest, seat, sheet, changes)
    if command.arrives:
        sheet, position = _arriving(contest, seat, sheet, position, command.arrives)
    return Revision(sheet=sheet, side=side, position=position)


def merged(contest: Contest, seat: int, changes: dict[str, Any], drop: tuple[str, ...]) -> Contestant:
    """The sheet with its changes, as a user would write it."""
    old, spell = contest.sheets[seat], trait_names(contest.setup, contest.sheets)
    own = [move.name for move in (*old.attacks, *old.aids)]
    gone = {names.choose(name, own, f"a move of {old.name}", f"drop[{i}]") for i, name in enumerate(drop)}
    written = {name: getattr(old, name) for name in Contestant.__struct_fields__}
    for name, value in changes.items():
        if isinstance(value, dict):
            had = getattr(old, name)
            value = had | {names.find(spell(key, name), had) or key: each for key, each in value.items()}
        written[name] = value
    for kind in ("attacks", "aids"):
        given = [
            replace(each, name=names.find(each.name, own) or each.name) for each in changes.get(kind, ())
        ]
        kept = (each for each in getattr(old, kind) if each.name not in gone)
        # The new come first, so that a refusal gives their place in the command.
        written[kind] = (*given, *(each for each in kept if all(each.name != new.name for new in given)))
    plan = tuple(line for line in old.tactics.plan if line.use not in gone)
    # A value that is given is the full one, and what they entered without stays lost.
    for name in ("attributes", "skills"):
        for trait in old.unhurt.keys() & {spell(key, name) for key in changes.get(name, ())}:
            full, lacking = written[name].get(trait, 0), old.unhurt[trait] - getattr(old, name).get(trait, 0)
            written[name][trait], written["unhurt"] = (
                max(0, full - lacking),
                written["unhurt"] | {trait: full},
            )
    if "max_hp" in changes:
        written["max_hp"] = max(1, changes["max_hp"] - contest.fighters[seat].tracked.get("maximum", 0))
        written["hp"] = min(old.hp or 0, written["max_hp"])
    return replace(Contestant(**written), tactics=replace(old.tactics, plan=plan))


def _resolved(contest: Contest, seat: int, written: Contestant) -> ResolvedContestant:
    old, others = contest.sheets[seat], contest.sheets[:seat] + contest.sheets[seat + 1 :]
    admission = Admission(contest.setup, len(contest.setup.sides), others)
    with within(lambda field: field.removeprefix("sheet[0]").lstrip(".") or "sheet"):
        (sheet,) = admission.admit([written], "sheet")
        admission.close()
    places = {move.name: place for place, move in enumerate((*old.attacks, *old.aids))}
    return replace(
        sheet,
        entered_as=old.entered_as,
        attacks=tuple(sorted(sheet.attacks, key=lambda each: places.get(each.name, len(places)))),
        aids=tuple(sorted(sheet.aids, key=lambda each: places.get(each.name, len(places)))),
    )


def _standing_with(
    contest: Contest, seat: int, sheet: ResolvedContestant, changes: dict[str, Any]
) -> ContestantPosition:
    """What has been lost or spent stays so. A move or a pool that is given anew is whole."""
    world, old, fighter = contest.setup.world, contest.sheets[seat], contest.fighters[seat]
    traits = dict(fighter.traits)
    if rules_of(world).has_stat_blocks:
        if "max_hp" in changes:
            traits["hp"] = min(traits["hp"], changes["max_hp"])
    else:
        before = starting_traits(world, old)
        for trait, value in starting_traits(world, sheet).items():
            lost = value_of(world, before, trait) - value_of(world, fighter.traits, trait)
            if lost > max(value, 0):
                raise Invalid(f"{old.name} has lost {lost} {trait}; heal that first", field="actor")
            traits[trait] = value - lost
    pools, old_pools = pools_of(sheet), pools_of(old)
    if fighter.actions_used >= sheet.actions:
        raise WrongMoment(
            f"{old.name} has used that many actions; finish the turn first", field="sheet.actions"
        )
    same = {move.name for move in (*sheet.attacks, *sheet.aids) if move in (*old.attacks, *old.aids)}
    renewed = {move.name for move in (*sheet.attacks, *sheet.aids)} - same
    return replace(
        fighter,
        traits=traits,
        pools=fighter.pools
        | {name: pool.size - pool.spent for name, pool in pools.items() if pool != old_pools.get(name)},
        attacks_rolled={name: n for name, n in fighter.attacks_rolled.items() if name not in renewed},
        moves_ready_in_round={name: n for name, n in fighter.moves_ready_in_round.items() if name in same},
    )


def _arriving(
    contest: Contest, seat: int, sheet: ResolvedContestant, position: ContestantPosition, round_: int
) -> tuple[ResolvedContestant, ContestantPosition]:
    """In a round that has begun they come at once, as reinforcements do. Their conditions wait for them."""
    if not position.absent:
        raise WrongMoment(f"{seats.label(contest, seat)} is not yet to come; leave this out", field="arrives")
    is_now = round_ <= contest.round
    first = contest.round + (contest.phase != "initiative") if is_now else round_
    later = first - (sheet.arrives or 0)
    held = (
        each if each.until is None else replace(each, until=each.until + later)
        for each in position.conditions
    )
    return replace(sheet, arrives=None if is_now else round_), replace(
        position, absent=not is_now, first_round=first if is_now else None, conditions=tuple(held)
    )
