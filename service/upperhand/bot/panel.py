"""The message that everyone in the channel sees: what is awaited, and where all stand."""

from collections.abc import Iterator

from upperhand.bot.controls import Address, Controls, fitted
from upperhand.bot.fights import Fight
from upperhand.formats.telling.escaping import escape_markdown
from upperhand.formats.telling.standings import holding
from upperhand.formats.telling.wording import count
from upperhand.schemas.play.state import Awaiting, ContestantState, State

# The moves that can be made with one click, as they are usually made.
QUICK = {"initiative": "Roll initiative", "react": "React", "damage": "Roll damage", "auto": "Go on"}
MOST_PROMPTS = 8


def names_in(state: State) -> dict[str, str]:
    return {each.id: each.label or each.name for each in state.contestants}


def prompt(due: Awaiting, names: dict[str, str]) -> str:
    name = names.get(due.contestant or "")
    sentence = {
        "initiative": "A new round begins.",
        "act": f"It is {name}'s turn." + (f" Actions left: {due.actions_left}." if due.actions_left else ""),
        "react": f"{name} answers {names.get(due.attacker or '')}.",
        "push": f"{name} may push" + (f", and is {due.behind} behind." if due.behind else "."),
        "damage": f"{name} rolls for damage.",
        "ruling": f"{name} asks to roll {due.skill or 'another skill'}.",
        "auto": "Automatic play has paused.",
    }[due.command]
    if due.save:
        sentence = f"{name} makes a {due.save} save" + (f", with {due.edge}." if due.edge else ".")
    elif due.ability:
        sentence = f"{name} may use {due.ability}."
    elif due.legendary_left:
        sentence = f"{name} may take a legendary action, and has {due.legendary_left} left."
    elif due.command == "act" and due.attacker:
        sentence = f"{name} may strike back at {names.get(due.attacker)}."
    elif due.command == "react" and not due.attacker:
        sentence = f"{name} answers."
    return escape_markdown(sentence)


def panel(fight: Fight, state: State) -> tuple[str, Controls, set[int]]:
    """The text, its buttons, and the users who are awaited. `state` must be a spectator's."""
    names, lines, awaited = names_in(state), [], set()
    for due in state.awaiting[:MOST_PROMPTS]:
        player = fight.gm if due.command == "ruling" else fight.claims.get(due.contestant or "", fight.gm)
        if due.contestant:
            awaited.add(player)
        lines.append(f"**{prompt(due, names)}**" + (f" <@{player}>" if due.contestant else ""))
    if state.stakes == "advantage":
        lines += (escape_markdown(f"{side.name}: {holding(state, side)}") for side in state.sides)
    lines += (escape_markdown(_standing(each, state.vital)) for each in state.contestants)

    controls = Controls(Address("", state.id, state.version))
    # Nobody is awaited while the move is an unseen contestant's.
    first = state.awaiting[0].command if state.awaiting else ""
    is_quick = first in QUICK and not state.awaiting[0].ability
    if is_quick:
        controls.button("quick", QUICK[first], is_main=True)
    if any(due.contestant and due.command != "damage" for due in state.awaiting):
        controls.button("open", "Choose a move", is_main=not is_quick)
    controls.button("claims", "Claim a character")
    controls.button("tools", "GM")
    return fitted(lines), controls, awaited


def _standing(each: ContestantState, vital: str) -> str:
    return f"{each.label or each.name} ({each.side}): {'; '.join(_notes(each, vital))}".removesuffix(": ")


def _notes(each: ContestantState, vital: str) -> Iterator[str]:
    if each.out:
        yield "fled" if each.yielded else "broke" if each.chips == 0 else "dead" if each.dead else "down"
        if saves := each.death_saves:
            yield (
                "stable" if saves.stable else f"death saves: {saves.successes} made, {saves.failures} failed"
            )
        return
    if each.arrives:
        yield f"arrives in round {each.arrives}"
    elif each.chips:
        yield count(each.chips, "chip")
    elif each.hp is not None:
        yield f"hp {each.hp} of {each.max_hp}"
    elif each.attributes and vital in each.attributes:
        yield f"{vital} {each.attributes[vital]}"
    elif each.tracks and vital in each.tracks:
        yield f"wounds {(each.wounds or {}).get(vital, 0)} of {each.tracks[vital]}"
    if each.assists:
        yield "assists"
    elif each.rank == "back":
        yield "back rank, covered" if each.covered else "back rank"
    for held in each.conditions:
        yield held.name + (f" through round {held.until}" if held.until and each.hp is None else "")
    for move, ready in each.recharging.items():
        yield f"{move} ready in round {ready}"
