"""Seeded generators of abilities. They draw on the vocabulary, so a new word is generated at once."""

from typing import get_args

from tests.support.generate import sometimes
from tests.support.generate_fights import (
    CONDITIONS,
    PERCENTS,
    any_adventure,
    any_whole_fight,
    condition,
    whole_other_command,
)
from upperhand.rules.abilities import vocabulary
from upperhand.rules.abilities.rows import FACTS
from upperhand.schemas.setup.sheets import TurnEdge

TRIGGERS = vocabulary.outside_d20(vocabulary.TRIGGERS)
TESTS = vocabulary.outside_d20(vocabulary.TESTS)
EFFECTS = vocabulary.outside_d20(vocabulary.EFFECTS, are_effects=True)
KINDS = ["fire", "Fire", "cold"]
POOLS = ["Ki", "Rage"]
# These only say more of another effect.
QUALIFIERS = ("kind", "to")


def value_for(rng, word, attacks, depth):
    """By what the word takes. Only names need to know what they name."""
    match word.takes:
        case "flag":
            return True
        case "choice":
            chosen = rng.choice(word.choices)
            return int(chosen) if chosen.isdigit() else chosen
        case "percent":
            return rng.choice([0, 50, 50, 200] if word.name in EFFECTS else PERCENTS[2:])
        case "number":
            return rng.choice([-2, -1, 1, 3]) if word.name == "add" else rng.randint(0, 6)
        case "pools":
            return {rng.choice([*POOLS, "Temporary", "temporary"]): rng.choice([-1, 1, 3])}
        case "condition":
            return able_condition(rng, condition(rng), depth=depth + 1)
        case "name":
            return rng.choice(attacks if word.name == "use" else KINDS)
        case "names":
            of_kinds = word.name in ("kind", "with", "without")
            return rng.sample([*KINDS, *FACTS] if of_kinds else CONDITIONS, rng.choice([1, 1, 2]))
    raise AssertionError(f"no value is generated for {word.takes}")


def ability(rng, triggers, attacks=(), depth=0):
    on = rng.choice(triggers)
    effects = [word for word in EFFECTS.values() if on in word.on and word.name not in QUALIFIERS]
    effects = [
        word for word in effects if (attacks or word.name != "use") and (depth < 2 or word.name != "inflict")
    ]
    effects += [word for word in effects if word.name in ("use", "scale")] * 2
    do = {
        word.name: value_for(rng, word, attacks, depth)
        for word in rng.choices(effects, k=rng.choice([1, 1, 2]))
    }
    if on == "miss" and "scale" in do:
        do = {"scale": do["scale"]}
    else:
        fits = {"kind": "damage" in do, "to": "use" not in do and on in EFFECTS["to"].on}
        do |= {
            name: value_for(rng, EFFECTS[name], (), 0) for name in fits if fits[name] and rng.random() < 0.4
        }
    tests = rng.choices([word for word in TESTS.values() if on in word.on], k=rng.choice([0, 0, 1, 1, 2]))
    return {"on": on, "if": {word.name: value_for(rng, word, (), 0) for word in tests}, "do": do} | sometimes(
        rng,
        name=(0.4, ["Knack", "knack", "Gift"]),
        spend=(0.15, POOLS),
        reaction=(0.1, [True]),
        once=(0.1, [True]),
    )


def abilities(rng, counts, triggers=tuple(TRIGGERS), attacks=(), depth=0):
    return [ability(rng, triggers, attacks, depth) for _ in range(rng.choice(counts))]


def able_condition(rng, written, *, has_source=True, depth=0):
    edges = [edge for edge in get_args(TurnEdge) if has_source or edge.startswith("own")]
    ends = sometimes(rng, ends=(0.5, edges)) if written.get("rounds") != 0 else {}
    return written | ends | {"abilities": abilities(rng, [0, 0, 1, 2], depth=depth)}


def able_move(rng, move, gives):
    move = move | sometimes(rng, spend=(0.15, POOLS))
    move |= sometimes(rng, cost=(0.5, [2])) if "spend" in move else {}
    return move | ({gives: able_condition(rng, move[gives])} if gives in move else {})


def able_contestant(rng, sheet):
    attacks = [
        able_move(rng, each, "inflicts")
        | {"abilities": abilities(rng, [0, 0, 1], vocabulary.ON_ATTACKS)}
        | sometimes(rng, kind=(0.6, KINDS))
        for each in sheet["attacks"]
    ]
    single = [each["name"] for each in attacks if "targets" not in each]
    counters = [{"on": "attacked", "do": {"use": name}} for name in single if rng.random() < 0.15]
    pools = {
        name: {"size": rng.randint(1, 4)} | sometimes(rng, spent=(0.2, [1]), per=(0.6, ["rest", "day"]))
        for name in POOLS
    }
    return sheet | {
        "attacks": attacks,
        "aids": [able_move(rng, each, "grants") for each in sheet["aids"]],
        "abilities": abilities(rng, [0, 2, 4, 6], attacks=single)
        + counters
        + ["Graze"] * (rng.random() < 0.1),
        "pools": pools | sometimes(rng, Temporary=(0.2, [3])),
        "conditions": [able_condition(rng, each, has_source=False) for each in sheet.get("conditions", ())],
    }


def any_able_fight(rng):
    """A legal set-up with abilities, as JSON."""
    setup = any_whole_fight(rng)
    for side in setup["sides"]:
        side["contestants"] = [able_contestant(rng, each) for each in side["contestants"]]
    return setup


def any_able_adventure(rng):
    adventure = any_adventure(rng)
    party = adventure["party"]
    party["contestants"] = [able_contestant(rng, each) for each in party["contestants"]]
    return adventure


def able_other_command(rng, setup, state):
    command = whole_other_command(rng, setup, state)
    if rng.random() < 0.3:
        command = {
            "type": "adjust",
            "actor": rng.choice(state["contestants"])["id"],
            "conditions": [condition(rng)],
        }
    if "conditions" in command:
        command["conditions"] = [
            able_condition(rng, each, has_source=False) for each in command["conditions"]
        ]
    elif command["type"] == "join" and "aids" in command["contestants"][0]:
        command["contestants"] = [able_contestant(rng, each) for each in command["contestants"]]
    return command
