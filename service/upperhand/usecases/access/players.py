"""What a player's token may ask for, and what it may leave unsaid."""

from collections.abc import Iterable

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.meaning.commands import with_granted_reputation
from upperhand.rules.play import aids, moves, rounds, seats, usable
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.admission import trait_names
from upperhand.rules.setup.attributes import choose_attribute
from upperhand.schemas import commands as c
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Forbidden, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.usecases.access import blind_moves
from upperhand.usecases.access.visibility import known_to, still_playing

_WITH_AN_ACTOR = (c.Act, c.React, c.RollDamage, c.Push, c.Pass, c.Yield, c.Petition, c.Adjust, c.Delay)
_TABLE_ROLLS = ("roll", "rolls", "damage_roll", "damage_rolls", "heal_roll", "heal_rolls")
_NAMING = ("actor", "after", "target", "targets", "only", "rolls", "damage_rolls", "heal_rolls")
_OWN_ADJUSTMENTS = ("actor", "control", "reacts", "expected_version", "idempotency_key")
_NO_ADJUSTMENT = c.Adjust()


def check_role(caller: Caller, command: c.Command) -> None:
    """The refusals that hold whatever the contest's state."""
    if caller.is_gm:
        return
    if isinstance(command, c.Auto):
        if command.until != "needed":
            raise Forbidden(
                "this would play for other players too; send `needed`, or ask the GM",
                field="until",
                code="gm_only",
            )
    elif not isinstance(command, (c.RollInitiative, *_WITH_AN_ACTOR)):
        raise Forbidden(
            f"{command.__struct_config__.tag} is the GM's; ask them", field="type", code="gm_only"
        )
    if isinstance(command, c.Adjust):
        for field in command.__struct_fields__:
            if field not in _OWN_ADJUSTMENTS and getattr(command, field) != getattr(_NO_ADJUSTMENT, field):
                raise Forbidden(
                    "a player sets only control and reacts; ask the GM for the rest",
                    field=field,
                    code="gm_only",
                )
    if isinstance(command, c.RollCommand) and command.modifier:
        raise Forbidden("only the GM sets one; leave it out", field="modifier", code="gm_only")
    if isinstance(command, c.RollCommand | c.RollDamage) and command.overrule:
        raise Forbidden("only the GM overrules; leave it out", field="overrule", code="gm_only")
    if isinstance(command, c.Act) and command.edge:
        raise Forbidden("only the GM grants one; leave it out", field="edge", code="gm_only")
    if not caller.table_rolls and (roll := _table_roll_in(command)):
        raise Forbidden(
            "the GM has not allowed this token the table's own rolls; leave it out, and the server rolls",
            field=roll,
            code="table_rolls_not_allowed",
        )


def _with_actor(caller: Caller, command: c.Command) -> c.Command:
    """A player of one contestant need not name them."""
    if isinstance(command, _WITH_AN_ACTOR) and command.actor is None and len(caller.contestants) == 1:
        return replace(command, actor=caller.contestants[0])
    return command


def waiting_for_others(
    caller: Caller, contest: Contest, command: c.RollInitiative, tokens: Iterable[Caller]
) -> c.RollInitiative:
    """While another player has dice of their own to enter, a player's initiative is for their own alone."""
    caller = still_playing(caller, contest)
    rolling = (still_playing(token, contest) for token in tokens if token.table_rolls and not token.read_only)
    rollers = {id_ for token in rolling for id_ in token.contestants}
    due = [seat for seat in rounds.yet_to_roll(contest) if seats.is_manual(contest, seat)]
    if command.only or not rollers.difference(caller.contestants).intersection(seats.ids(contest, due)):
        return command
    own = tuple(id_ for id_ in seats.ids(contest, rounds.yet_to_roll(contest)) if id_ in caller.contestants)
    if not own and contest.phase == "initiative":
        raise WrongMoment("other players have yet to enter their initiative; wait for them, or ask the GM")
    return replace(command, only=own)


def checked(caller: Caller, contest: Contest, command: c.Command) -> c.Command:
    """The command as the rules are to get it. It is read, and refused, by what the caller knows."""
    if caller.is_gm:
        return command
    caller, known = still_playing(caller, contest), known_to(caller, contest)
    if not caller.contestants:
        raise Forbidden(
            "the GM took back the joining of this token's contestant; ask them for a new token",
            code="not_your_contestant",
        )
    command = _with_actor(caller, command)
    if known is not contest:
        blind_moves.refuse_while_the_gm_moves(caller, contest, command)
        command = _by_id(known, command)
    command = with_granted_reputation(known, command)
    _check_move(caller, known, command)
    return command if known is contest else blind_moves.aimed(caller, contest, command)


def _by_id(known: Contest, command: c.Command) -> c.Command:
    """Among all the contestants a name might mean another, and a slip would be answered with their names."""

    def id_of(who: str, field: str) -> str:
        return known.sheets[seats.seat_of(known, who, field)].id

    ids: dict[str, object] = {}
    for field in _NAMING:
        match getattr(command, field, None):
            case str(who):
                ids[field] = id_of(who, field)
            case tuple(listed):
                ids[field] = tuple(id_of(who, f"{field}[{index}]") for index, who in enumerate(listed))
            case dict(rolls):
                ids[field] = names.respell(rolls, id_of, field)
    return replace(command, **ids)


def _check_move(caller: Caller, contest: Contest, command: c.Command) -> None:
    if isinstance(command, c.RollInitiative):
        for who in command.rolls:
            _check_own(caller, contest, who, f"rolls.{who}")
        for index, who in enumerate(command.only):
            _check_own(caller, contest, who, f"only[{index}]")
    if isinstance(command, _WITH_AN_ACTOR):
        _check_own(caller, contest, command.actor, "actor")
    if isinstance(command, c.Act | c.React) and command.reputation and contest.setup.reputation == "ruling":
        _check_reputation(contest, command)
    if isinstance(command, c.Act | c.React | c.Push) and rules_of(contest.setup).rolls_dice:
        _check_die_and_payer(contest, command)
    if isinstance(command, c.Act | c.React) and command.skill:
        usual = _tables_skill(contest, command)
        if usual and trait_names(contest.setup, contest.sheets)(command.skill, "skill") != usual:
            raise Forbidden(
                f"this roll is made with {usual}; leave it out, or send a petition for the GM to rule on",
                field="skill",
                code="petition_needed",
            )


def _table_roll_in(command: c.Command) -> str | None:
    return next((field for field in _TABLE_ROLLS if getattr(command, field, None) not in (None, {})), None)


def _check_reputation(contest: Contest, move: c.Act | c.React) -> None:
    """One on the sheet is rolled by naming its attack. Any other needs the GM's leave."""
    seat = seats.seat_of(contest, move.actor, "actor")
    if not names.find(move.skill or usable.default_skill(contest, seat), contest.fighters[seat].reputations):
        raise Forbidden(
            "in this contest a reputation needs the GM's leave; send a petition for it",
            field="reputation",
            code="petition_needed",
        )


def _check_die_and_payer(contest: Contest, move: c.Act | c.React | c.Push) -> None:
    """Under `ruling` a player keeps to the die and the payers that the set-up gives them."""
    setup, die = contest.setup, None if isinstance(move, c.Push) else move.die
    die = die if setup.die_choice == "ruling" else None
    payer = move.effort_from if setup.effort_from == "ruling" else None
    if die is None and payer is None:
        return
    tactics = contest.sheets[seats.seat_of(contest, move.actor, "actor")].tactics
    allowed = [dice.parse(each) for each in (tactics.die, setup.reaction_die) if each is not None]
    allowed = allowed if _only_defends(contest, move) else allowed[:1]
    if die is not None and not any(map(dice.parse(die, "die").same_as, allowed)):
        raise Forbidden(
            f"in this contest you roll {allowed[-1].text}; leave it out, or ask the GM",
            field="die",
            code="gm_only",
        )
    usual = payer and _usual_payer(contest, move)
    if (
        payer
        and usual
        and choose_attribute(setup.world, payer, "effort_from") not in (usual, *tactics.effort_from)
    ):
        raise Forbidden(
            f"in this contest {usual} pays for this effort; leave it out, or ask the GM",
            field="effort_from",
            code="gm_only",
        )


def _only_defends(contest: Contest, move: c.Command) -> bool:
    is_due = isinstance(move, c.React) and contest.phase == "reaction"
    return is_due and not moves.intend_reaction(contest, replace(move, die=None))[1]  # type: ignore[arg-type]


def _usual_payer(contest: Contest, move: c.Act | c.React | c.Push) -> str | None:
    """None where the rules will refuse the move anyway."""
    if isinstance(move, c.Push):
        return moves.pusher(contest)[1] if contest.phase == "push" else None
    if isinstance(move, c.React):
        is_due = contest.phase == "reaction"
        return (
            moves.intend_reaction(contest, replace(move, effort_from=None, effort=0))[0].payer
            if is_due
            else None
        )
    if contest.phase != "action":
        return None
    plain = replace(move, effort_from=None, effort=0)
    intent = aids.intend_aid(contest, plain).check if move.aid else moves.intend_action(contest, plain)[0]
    return intent.payer if intent else None


def _check_own(caller: Caller, contest: Contest, who: str | None, field: str) -> None:
    seat = seats.seat_of(contest, who, field)
    if contest.sheets[seat].id not in caller.contestants:
        raise Forbidden(
            f"{seats.label(contest, seat)} is not yours; this token plays {', '.join(caller.contestants)}",
            field=field,
            code="not_your_contestant",
        )


def _tables_skill(contest: Contest, move: c.Act | c.React) -> str | None:
    """None where the player may choose (a reputation), or where the rules will refuse the move anyway."""
    if rules_of(contest.setup).has_stat_blocks:
        return None
    if isinstance(move, c.React):
        is_due = contest.phase == "reaction"
        return moves.intend_reaction(contest, replace(move, skill=None))[0].skill if is_due else None
    if move.reputation or move.aid is not None or contest.phase != "action":
        return None
    return moves.intend_action(contest, replace(move, skill=None))[0].skill
