"""A proposed encounter in a game master's words: who they are, how it plays, and what makes it dangerous."""

from collections import Counter
from collections.abc import Sequence

from upperhand.analysis.simulations.contestants import contestant_results
from upperhand.analysis.simulations.verdicts import share
from upperhand.analysis.study.measures import Aim, amount
from upperhand.rules import names
from upperhand.schemas import limits
from upperhand.schemas.jobs.proposals import ProposedEncounter, Shape
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup
from upperhand.schemas.setup.sheets import Attack, Sheet

SHAPE_WORDS: dict[Shape, str] = {
    "boss": "a lone boss",
    "leader": "a leader with minions",
    "horde": "a horde",
    "band": "a mixed band",
    "pack": "a few of a kind",
}
# Leaves room for a scene's number.
TITLE_CHARS = limits.NAME_CHARS - 4


def title_of(foes: Sequence[Contestant]) -> str:
    title = " + ".join(
        f"{each.name} \u00d7{each.count}" if each.count > 1 else f"{each.name}" for each in foes
    )
    return title if len(title) <= TITLE_CHARS else f"{title[: TITLE_CHARS - 1]}…"


def how_it_plays(shape: Shape, fights: int, rounds: Sequence[int], minutes: float) -> str:
    what = SHAPE_WORDS[shape] if fights == 1 else f"{fights} fights that end with {SHAPE_WORDS[shape]}"
    short, long = rounds
    length = f"{short} to {long} rounds" if short < long else f"{short} round{'s' * (short > 1)}"
    return f"{what.capitalize()}: {length}, and about {max(1, round(minutes))} minutes at the table."


def what_harms(setup: ResolvedSetup, tally: Tally) -> str:
    """The move that does most harm, the condition that is tried most, and who bears the brunt."""
    party, foes = setup.sides
    results = contestant_results(setup, tally)
    heroes = results[: len(party.contestants)]
    sheets = {each.name: each for each in foes.contestants}
    harm: Counter[tuple[str, str]] = Counter()
    landed: Counter[tuple[str, str]] = Counter()
    for foe in results[len(heroes) :]:
        for move in foe.moves or ():
            harm[foe.name, move.name] += round(move.damage * tally.trials)
            landed[foe.name, move.name] += round(move.uses * (move.hit_rate or 0) * tally.trials)
    sentences = []
    if harm.total():
        (name, move_name), most = harm.most_common(1)[0]
        attack = _attack(sheets[name], move_name)
        wide = ", which can hit several at once" if attack and (attack.area or attack.targets != 1) else ""
        source = f"{name}'s {move_name}" if attack else name
        sentences.append(f"Of the damage, {share(most, harm.total())} comes from {source}{wide}.")
    for (name, move_name), times in landed.most_common():
        attack = _attack(sheets[name], move_name)
        if 4 * times >= tally.trials and attack and (condition := _condition(attack)):
            is_named = bool(harm.total()) and harm.most_common(1)[0][0] == (name, move_name)
            source = "That" if is_named else f"{name}'s {move_name}"
            sentences.append(f"{source} can leave them {condition}.")
            break
    if proof := [name for name, sheet in sheets.items() if _shrugs_off_weapons(sheet)]:
        sentences.append(f"Plain weapons do little to {names.listing(proof)}.")
    weakest = max(heroes, key=lambda each: each.fell_rate or 0)
    if len(heroes) > 1 and weakest.fell_rate:
        sentences.append(f"{weakest.label} falls most often, in {share(weakest.fell_rate)}.")
    return " ".join(sentences)


def _attack(sheet: Sheet, name: str) -> Attack | None:
    return next((each for each in sheet.attacks if each.name == name), None)


def _condition(attack: Attack) -> str | None:
    """Only one that is named by a single word reads as a state, such as `paralyzed`."""
    riders = (each.do.inflict for each in attack.abilities if not isinstance(each, str) and each.on == "hit")
    states = (name for each in (attack.inflicts, *riders) if each for name in (*each.counts_as, each.name))
    return next((name.lower() for name in states if " " not in name), None)


def _shrugs_off_weapons(sheet: Sheet) -> bool:
    return any(each.endswith("slashing") for each in (*sheet.resistances, *sheet.immunities))


def summary(encounters: Sequence[ProposedEncounter], asked: int, aim: Aim, max_minutes: float | None) -> str:
    noun = "day" if encounters[0].adventure else "encounter"
    goal = aim.words if aim.grade else f"{_GOALS[aim.measure]} of {aim.words}"
    goal += f" within {max_minutes:g} minutes" if max_minutes else ""
    met = sum(each.reached for each in encounters)
    mend = "Allow more foes or more time, or widen the roster."
    if not met:
        nearest = encounters[0]
        has = f"is {nearest.verdict.grade}" if aim.grade else f"gives {amount(aim.measure, nearest.measured)}"
        takes = f" in {nearest.minutes:.0f} minutes" * bool(max_minutes)
        return f"No {noun} was found with {goal}. The nearest, {nearest.name}, {has}{takes}. {mend}"
    found = f"{met} {noun}{' has' if met == 1 else 's have'} {goal}"
    found += "" if aim.grade else f", to within {100 * aim.tolerance:g} points"
    if met == asked:
        return f"{found}."
    return f"Only {found}.{' The rest are the nearest.' * (met < len(encounters))} {mend}"


_GOALS = {
    "win_rate": "a win rate",
    "any_fell_rate": "a chance that someone falls",
    "any_down_rate": "a chance that someone stays down",
    "any_died_rate": "a chance that a hero dies",
}
