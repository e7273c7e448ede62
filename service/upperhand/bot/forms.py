"""The messages that one user sees. A move's menus offer what `awaiting` lists, and know no rules."""

from typing import Any

from upperhand.bot.controls import Address, Controls, Picks
from upperhand.bot.fights import Fight
from upperhand.bot.panel import names_in
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.play.state import AidChoice, Awaiting, MoveChoice, State

Command = dict[str, Any]

PLAIN = "plain"
_TAKES = {"bonus": "bonus action", "free": "free"}
GM_TOOLS: dict[str, tuple[str, Command]] = {
    "exchange": ("Play an exchange", {"type": "auto", "until": "exchange"}),
    "round": ("Play a round", {"type": "auto", "until": "round"}),
    "undo": ("Undo", {"type": "undo"}),
    "end": ("End the fight", {"type": "end"}),
}


def usual_command(due: Awaiting) -> Command:
    command: Command = {"type": due.command}
    if due.contestant:
        command["actor"] = due.contestant
    if due.until:
        command["until"] = due.until[0]
    return command


def move_form(state: State, address: Address, picks: Picks) -> tuple[Controls, dict[str, Command]]:
    """The menus and buttons for one awaited move, and the command that each button sends as they stand."""
    due, controls = state.awaiting[address.due], Controls(address, picks)
    usual = usual_command(due)
    buttons: dict[str, Command] = {}
    if due.command == "ruling":
        buttons = {"grant": usual | {"granted": True}, "deny": usual | {"granted": False}}
    elif due.command == "push":
        points = _effort(controls, due.max_effort or 0, min((due.behind or 0) + 1, due.max_effort or 0))
        buttons = {"push": usual | {"points": points}, "decline": usual | {"points": 0}}
    elif due.ability:
        buttons = {"use": usual | {"use": True}, "decline": usual | {"use": False}}
    elif due.command == "react" or (due.command == "act" and (due.targets or due.aids)):
        buttons = {
            due.command: usual | _roll(controls, due, names_in(state), is_d20=rules_of(state).has_stat_blocks)
        }
    elif due.command != "act":
        buttons = {due.command: usual}
    buttons |= {other: usual | {"type": other} for other in due.alternatives or ()}
    for index, verb in enumerate(buttons):
        controls.button(verb, verb.capitalize(), is_main=index == 0)
    return controls, buttons


def _roll(controls: Controls, due: Awaiting, names: dict[str, str], *, is_d20: bool) -> Command:
    move = _move(controls, due, is_d20=is_d20)
    is_aid = isinstance(move, AidChoice)
    fields: Command = {"aid" if is_aid else "attack": move.name} if move else {}
    if move and len(move.levels) > 1:
        slots = {str(level): f"Slot of level {level}" for level in move.levels}
        fields["level"] = int(controls.menu("level", "Slot", slots, slots)[0])
    if due.plain and not move:
        fields["plain"] = True
    if due.command == "act":
        fields |= _targets(controls, due, move, names, is_d20=is_d20)
    if not is_aid and due.dice and len(due.dice) > 1:
        dice = {die: f"Roll {die}" for die in due.dice}
        fields["die"] = controls.menu("die", "Die", dice, [due.die or "", *dice])[0]
    most = due.max_effort or 0
    if move and (is_aid or move.effort_from is not None):
        most = max((move.effort_from or {}).values(), default=0)
    if points := _effort(controls, most, 0):
        fields["effort"] = points
    return fields


def _move(controls: Controls, due: Awaiting, *, is_d20: bool) -> MoveChoice | None:
    """Menus hold a move by its place, since a name may be too long for one."""
    moves = {str(index): move for index, move in enumerate([*(due.attacks or ()), *(due.aids or ())])}
    if not moves:
        return None
    reach = due.targets if due.plain_targets is None else due.plain_targets
    has_plain = (due.plain or not (due.attack or is_d20)) and (reach or due.command == "react")
    options = {PLAIN: "No named move"} if has_plain else {}
    options |= {value: _described(move) for value, move in moves.items()}
    usual = [value for value, move in moves.items() if move.name == due.attack]
    return moves.get(controls.menu("move", "Move", options, [*usual, *options])[0])


def _described(move: MoveChoice) -> str:
    power = move.power
    uses = min(filter(None, (move.uses, power.uses if power else None)), default=0)
    tax = move.tax + (power.tax if power else 0)
    notes = [move.dice, uses and f"{uses} left", tax and f"tax {tax}", _TAKES.get(move.takes)]
    notes.append(move.cost and f"costs {move.cost}")
    said = ", ".join(str(note) for note in notes if note)
    return f"{move.name} ({said})" if said else move.name


def _targets(
    controls: Controls, due: Awaiting, move: MoveChoice | None, names: dict[str, str], *, is_d20: bool
) -> Command:
    """In `d20` the table says whom an area catches, and a higher slot may take more targets."""
    own = move.targets if move else due.plain_targets
    reach = (due.targets or ()) if own is None else own
    most = move.max_targets if move else 1
    if len(reach) <= (1 if is_d20 else most):
        return {"targets": reach}
    places = {id_: str(place) for place, id_ in enumerate(names)}
    options = {places[id_]: names[id_] for id_ in reach}
    room = len(reach) if move and move.spreads else most
    chosen = controls.menu("targets", "Targets", options, list(options)[:most], most=room)
    return {"targets": [list(names)[int(place)] for place in chosen]}


def _effort(controls: Controls, most: int, usual: int) -> int:
    if not most:
        return 0
    options = {str(points): f"Effort {points}" for points in range(most + 1)}
    return int(controls.menu("effort", "Effort", options, [str(usual)])[0])


def claimable(fight: Fight, state: State, user: int) -> dict[str, str]:
    """Ids by their place. A claim opens a sheet to its player, so the hidden stay the GM's."""
    return {
        str(place): each.id
        for place, each in enumerate(state.contestants)
        if each.control == "manual"
        and not (each.hidden or each.unseen)
        and fight.claims.get(each.id, user) == user
    }


def claim_form(fight: Fight, state: State, user: int, address: Address, picks: Picks) -> tuple[str, Controls]:
    free, names = claimable(fight, state, user), names_in(state)
    controls = Controls(address, picks)
    if not free:
        return "Every character is taken, or plays itself.", controls
    own = [place for place, id_ in free.items() if id_ in fight.claims]
    options = {place: names[id_] for place, id_ in free.items()}
    controls.menu("claim", "Characters", options, own, least=0, most=len(options))
    return "Pick those whom you play. Unpick one to give it up.", controls


def gm_form(contest: str) -> Controls:
    controls = Controls(Address("", contest))
    for verb, (label, _) in GM_TOOLS.items():
        controls.button(verb, label)
    controls.button("free", "Free all claims")
    return controls
