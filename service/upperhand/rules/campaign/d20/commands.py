"""What makes a `d20` character, and what commands and contests do to them."""

from collections.abc import Mapping

from upperhand.rules import names
from upperhand.rules.campaign.d20.amending import amend, origin_of
from upperhand.rules.campaign.d20.checks import roll_check
from upperhand.rules.campaign.d20.standing import MAXIMUM, changes, made_whole, renamed_stores, standing_of
from upperhand.rules.campaign.renaming import respelled
from upperhand.rules.d20 import between
from upperhand.rules.d20.between import Standing
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.rules.d20.words import HIT_DICE, HP
from upperhand.rules.names import path
from upperhand.schemas.campaign import character_commands as commands
from upperhand.schemas.campaign import character_events as events
from upperhand.schemas.campaign.character_events import CharacterEvent, WorldCopy
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import SceneRest
from upperhand.schemas.setup.sheets import Sheet

_TRAITS = {HP: HP, "hit points": HP, MAXIMUM: MAXIMUM, "max_hp": MAXIMUM}


def create(written: Sheet, home: WorldCopy, field: str) -> events.CharacterCreated:
    sheet = resolve_sheet(written, field)
    if not between.full_hp(sheet):
        raise Invalid("they would have no hit points when whole; give max_hp", field=path(field, "max_hp"))
    return events.CharacterCreated(
        seq=1,
        ruleset="d20",
        sheet=made_whole(sheet),
        written=origin_of(written),
        world=home,
        cost=0,
        **changes(sheet, between.as_written(sheet)),
    )


def outcome(character: Character, command: commands.CharacterCommand, secret: str) -> CharacterEvent:
    sheet, now = character.unhurt, standing_of(character)
    is_raised = isinstance(command, commands.Heal) and command.revive
    if now.dead and not (is_raised or isinstance(command, commands.Amend)):
        raise WrongMoment(
            f"{character.name} is dead; to bring them back, heal them with revive", field="type"
        )
    match command:
        case commands.Hurt():
            return events.CharacterHurt(seq=0, **changes(sheet, _hurt(sheet, now, command), character))
        case commands.Heal():
            return events.CharacterHealed(seq=0, **changes(sheet, _healed(sheet, now, command), character))
        case commands.Rest():
            return events.CharacterRested(
                seq=0,
                days=command.days or 0,
                percent=command.percent,
                length=command.length,
                **changes(sheet, _rested(sheet, now, command), character),
            )
        case commands.UsePower():
            label = names.choose(
                command.power, now.left, f"a pool or a move with uses of {character.name}", "power"
            )
            if not now.left[label]:
                raise Invalid(f"{label} has no uses left; use something else, or rest", field="power")
            return events.PowerUsed(seq=0, power=label, spent={label: 1})
        case commands.MakeCheck():
            return events.CheckMade(seq=0, check=roll_check(sheet, command, secret))
        case commands.Amend():
            return amend(character, command)
    raise Invalid(
        f"{command.__struct_config__.tag} belongs to the dice and cards rulesets; in d20 use amend, "
        "with a level or a new sheet",
        field="type",
    )


def _points(given: Mapping[str, int], field: str) -> tuple[int, int]:
    """Of hit points, and of their maximum."""
    points = names.respell(
        given, lambda name, at: _TRAITS[names.choose(name, _TRAITS, "a trait in d20", at)], field
    )
    return points.get(HP, 0), points.get(MAXIMUM, 0)


def _hurt(sheet: Sheet, now: Standing, command: commands.Hurt) -> Standing:
    if command.fatigue:
        raise Invalid("d20 has no fatigue; give damage to hp", field="fatigue")
    if not (command.damage or command.kill):
        raise Invalid("nothing is named; give points of hp or maximum", field="damage")
    lost, drained = _points(command.damage, "damage")
    is_slain = command.kill or (sheet.hero and lost - now.hp >= now.most)
    return now._replace(hp=now.hp - lost, most=now.most - drained, dead=int(is_slain))


def _healed(sheet: Sheet, now: Standing, command: commands.Heal) -> Standing:
    is_named = bool(command.points or command.uses)
    if command.all == is_named and (is_named or not command.revive):
        raise Invalid("give `points` of hp and `uses` by name, or else `all: true`", field="points")
    if command.all:
        return between.whole(sheet)
    healed, restored = _points(command.points, "points")
    uses = names.respell(
        command.uses, lambda name, at: names.choose(name, now.left, "a pool or a move with uses", at), "uses"
    )
    left = {label: count + uses.get(label, 0) for label, count in now.left.items()}
    return Standing(max(now.hp + healed, now.dead), max(now.most + restored, now.dead), 0, left)


def _rested(sheet: Sheet, now: Standing, command: commands.Rest) -> Standing:
    if sum(map(bool, (command.length, command.days, command.percent))) > 1:
        raise Invalid("give one of length, days and percent", field="length" if command.length else "percent")
    spent, rolled, dice = command.hit_dice, command.roll, between.hit_dice_of(sheet)
    if command.length != "short" and (spent, rolled) != (None, None):
        field = "roll" if spent is None else "hit_dice"
        raise Invalid("hit dice are spent in a short rest; remove this, or set length to short", field=field)
    if spent is not None and spent > now.left[HIT_DICE]:
        raise Invalid(f"they have {now.left[HIT_DICE]} hit dice left; spend at most that", field="hit_dice")
    if rolled is not None:
        if not spent:
            raise Invalid("say how many hit dice were rolled", field="hit_dice")
        if not spent <= rolled <= spent * dice.size:
            faces = f"give the sum of the faces, {spent} to {spent * dice.size}"
            raise Invalid(f"{spent}d{dice.size} cannot come to {rolled}; {faces}", field="roll")
    rest = command.length or SceneRest(days=command.days, percent=command.percent)
    return between.after_rest(sheet, now, rest, spent=spent, rolled=rolled)


def carried_back(character: Character, contest: Contest, seat: int, contest_id: str) -> CharacterEvent:
    """What the contest changed is added to them as they now stand."""
    now, entered = standing_of(character), between.as_written(contest.sheets[seat])
    left = between.after_fight(contest, seat, entered)
    gains = {name: left.left[name] - count for name, count in entered.left.items()}
    gains = respelled(gains, renamed_stores(contest.sheets[seat], character.unhurt))
    after = Standing(
        now.hp + left.hp - entered.hp,
        now.most + left.most - entered.most,
        now.dead if left.dead == entered.dead else left.dead,
        {name: count + gains.get(name, 0) for name, count in now.left.items()},
    )
    return events.ContestCarriedBack(
        seq=0,
        contest=contest_id,
        contest_name=contest.setup.name,
        **changes(character.unhurt, after, character),
    )
