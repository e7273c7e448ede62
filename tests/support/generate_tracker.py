"""Games in which the GM changes the order and the cast, and overrules the rules."""

import msgspec

from tests.support import generate_abilities, generate_d20, generate_fights, generate_social
from tests.support.generate import resolved
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Refusal

CHANGES = {
    "dice": [
        {"armor": 2},
        {"attributes": {"BE": 14, "BS": 7}},
        {"skills": {"Dodge": 3}},
        {"attacks": [{"name": "Torch", "damage": 4, "uses": 2}]},
        {"sheet": {"actions": 2, "pools": {"Luck": 2}}},
    ],
    "cards": [
        {"armor": 1},
        {"qualities": {"Endurance": 6, "Speed": 2}},
        {"attacks": [{"name": "Torch", "damage": 2}]},
    ],
    "d20": [
        {"ac": 19},
        {"max_hp": 9},
        {"max_hp": 90},
        {"attacks": [{"name": "Torch", "to_hit": 4, "damage": "1d6 fire", "uses": 2}]},
        {"sheet": {"resistances": ["fire"], "scores": {"DEX": 18}}},
    ],
}


def tracker_command(rng, state):
    """The rules may refuse it."""
    who, other = (rng.choice(state["contestants"])["id"] for _ in range(2))
    side = rng.choice([*(each["name"] for each in state["sides"]), "Others"])
    due = state["awaiting"][0]
    changes = [
        *CHANGES[state["ruleset"]],
        {"name": rng.choice(["Boss", "Stranger"])},
        {"side": side, "new_side": True},
        {"rank": rng.choice(["front", "back"])},
        {"arrives": rng.randint(1, 4)},
        {"drop": [rng.choice(["Torch", due.get("attack", "Torch")])]},
        {"conditions": [{"name": "Marked", "rounds": 2}]},
    ]
    newcomer = {"hp": 9, "ac": 12} if state["ruleset"] == "d20" else {}
    actor, total = due["contestant"] or who, {"total": rng.choice([0, 9, 40])}
    aid = {"aid": rng.choice(due["aids"])["name"]} if due.get("aids") else {"roll": 25}
    return rng.choice(
        [
            *({"type": "adjust", "actor": each} | rng.choice(changes) for each in (who, who, who, actor)),
            {"type": "adjust", "actor": who, "initiative": rng.randint(-2, 22)},
            {"type": "remove", "actor": who},
            {"type": "join", "side": "Others", "new_side": True, "contestants": [newcomer]},
            {"type": "delay", "actor": actor},
            {"type": "delay", "actor": who, "after": other},
            {"type": "act_now", "actor": who},
            {"type": "act_now", "actor": who},
            {"type": "act", "actor": actor, "target": who, "overrule": True},
            {"type": "act", "actor": actor, "target": who, "overrule": True} | aid,
            {"type": "act", "actor": actor, "target": who, "overrule": True, "damage_roll": total},
            {"type": "react", "actor": actor, "overrule": True, "roll": total},
            {"type": "undo"},
            rng.choice([{"type": "timeout"}, {"type": "adjust", "meta": {"map": 1}}]),
        ]
    )


def any_tracked_game(rng, number, *, is_d20):
    """Returns its events."""
    makers = (
        generate_fights.any_whole_fight,
        generate_abilities.any_able_fight,
        generate_social.any_social_contest,
    )
    setup = (generate_d20.any_d20_fight if is_d20 else rng.choice(makers))(rng) | {"seed": number}
    if not is_d20 and rng.random() < 0.6:
        setup["order"] = "fixed"
    for each in (each for side in setup["sides"] for each in side["contestants"]):
        each["group_initiative"] = rng.random() < 0.5
    chance = Chance(secret_for_seed(number))
    events, contest = start(resolved(setup), chance)
    states = {contest.version: contest}
    for _ in range(40):
        if contest.outcome:
            break
        state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
        if rng.random() < 0.55:
            command = tracker_command(rng, state)
        else:
            command = (
                generate_d20.any_command(rng, contest)
                if is_d20
                else generate_fights.whole_command(rng, state)
            )
        try:
            new, contest = decide(
                contest, msgspec.convert(command, Command), chance, states.get(contest.undo_to)
            )
        except Refusal:
            continue
        events += new
        states[contest.version] = contest
    return events
