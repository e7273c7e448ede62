"""Random d20 fights, whose abilities come from the vocabulary, and random games of them."""

import random

import msgspec

from upperhand.rules.abilities.vocabulary import EFFECTS, TESTS, TRIGGERS
from upperhand.rules.d20.sheets.usual import standard_conditions
from upperhand.rules.d20.words import SCORES
from upperhand.rules.decide import decide, start
from upperhand.rules.evolve import replay
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.setup.setups import Setup

KINDS = ("fire", "slashing", "poison")
FACTS = (*KINDS, "melee", "critical", "near", "DEX", "spell", "first turn", "hit", "Strike")
MARKS = ("prone", "poisoned", "grappled", "Marked", "Hex", "undead", "large", "concentrating")
EDGES = ("own_turn_start", "own_turn_end", "source_turn_start", "source_turn_end")


def some(rng, chance, **fields):
    return {name: value for name, value in fields.items() if rng.random() < chance}


def dice(rng):
    return f"{rng.randint(1, 3)}d{rng.choice((4, 6, 8))}+{rng.randint(0, 3)}"


def value_of(rng, word, depth):
    named = {
        "natural": rng.randint(15, 20),
        "dice": rng.randint(2, 3),
        "actions": 1,
        "dc": rng.choice((12, "5 + damage")),
        "use": rng.choice(("Strike", "Burst")),
        "scale": rng.choice((0, 50, 200)),
        "add": rng.choice((2, -3, "1d4", "-1d4")),
        "damage": rng.choice((3, "dealt", f"{dice(rng)} fire")),
        "heal": rng.choice((3, "dealt", dice(rng))),
    }
    if word.name in named:
        return named[word.name]
    if word.takes == "condition":
        return any_condition(rng, depth + 1)
    if word.takes in ("choice", "choices"):
        return int(word.choices[0]) if word.choices[0].isdigit() else rng.choice(word.choices)
    return {
        "flag": True,
        "number": rng.randint(2, 15),
        "percent": rng.choice((50, 75, 99)),
        "name": rng.choice(KINDS),
        "names": rng.sample(FACTS if word.name in ("kind", "with", "without") else MARKS, 1),
        "pools": {rng.choice(("Ki", "Temporary")): rng.choice((-1, 2, "1d6"))},
    }[word.takes]


def any_ability(rng, depth=0, triggers=tuple(TRIGGERS)):
    on = rng.choice(triggers)
    effects = [word for word in EFFECTS.values() if on in word.on and (depth < 2 or word.name != "inflict")]
    main = rng.choice([word for word in effects if word.name not in ("to", "kind", "half")])
    do = {word.name: value_of(rng, word, depth) for word in effects if word is main or rng.random() < 0.1}
    tests = {
        word.name: value_of(rng, word, depth)
        for word in TESTS.values()
        if on in word.on and rng.random() < 0.08
    }
    if "slay" in do:
        tests["chance"] = 10
    if "fails" in tests or "passes" in tests or "dc" in tests:
        save = "passes" if "passes" in tests else "fails"
        tests = {name: value for name, value in tests.items() if name not in ("fails", "passes")}
        tests |= {save: rng.choice(SCORES), "dc": tests.get("dc", 12)}
    costs = some(
        rng, 0.12, spend="Ki", slot=1, reaction=True, bonus=True, once=True, name=f"Knack {rng.randint(1, 3)}"
    )
    return {"on": on, "if": tests, "do": do} | ({} if on == "always" else costs)


def any_abilities(rng, most, depth=0, **more):
    return [any_ability(rng, depth, **more) for _ in range(rng.randint(0, most))]


def any_condition(rng, depth=0):
    return {
        "name": rng.choice((*standard_conditions(), "Marked", "Hex", "hex", "Hex", "prone", "grappled")),
        **some(
            rng,
            0.5,
            rounds=rng.randint(1, 3),
            ends=rng.choice(EDGES),
            abilities=any_abilities(rng, 2 - depth, depth),
        ),
        **some(rng, 0.15, modifier=-1, armor=2, damage=2, heals=1, stuns=True, escape=12, sustained=True),
        **some(rng, 0.1, counts_as=["restrained"], concentration=True, at_once=1),
        **({"save": rng.choice(SCORES), "dc": 12} if rng.random() < 0.3 else {}),
    }


def any_costs(rng, can_rise):
    limits = [
        {},
        {"recharge": rng.randint(4, 6), "spent": rng.randint(0, 1)},
        {"uses": 2, "per": rng.choice(("contest", "rest", "day"))},
        {"spend": "Ki", "cost": rng.randint(1, 2)},
        {"level": 0},
        {
            "level": rng.randint(1, 2),
            "slot": True,
            "upcast": rng.choice(("1d6", "target") if can_rise else ("target",)),
        },
    ]
    return {
        **rng.choice(limits),
        **some(rng, 0.3, takes=rng.choice(("bonus", "bonus", "free", "none")), concentration=True),
        **some(rng, 0.1, legendary=rng.randint(1, 2), only_if={"other_lacks": ["prone"]}, tags=["finesse"]),
    }


def any_attack(rng, name):
    damage = f"{dice(rng)} {rng.choice(KINDS)}" + rng.choice(("", " + 1d4 fire"))
    save = {"save": rng.choice(SCORES), "dc": rng.randint(10, 16)}
    way = rng.choice(
        (
            {"to_hit": 5, **some(rng, 0.3, ranged=True, magical=True, silvered=True, times=2)},
            {"to_hit": 5, **save, "inflicts": any_condition(rng)},
            save | some(rng, 0.6, half=True, area="20-foot cone", inflicts=any_condition(rng)),
        )
    )
    more = some(rng, 0.15, grants=any_condition(rng), kind="poison")
    return {
        "name": name,
        "damage": damage,
        **way,
        **any_costs(rng, True),
        **more,
        "abilities": any_abilities(rng, 1),
    }


def any_aid(rng, name):
    does = rng.choice(({"heals": dice(rng)}, {"grants": any_condition(rng)}, {"cures": "poisoned"}))
    more = some(
        rng,
        0.3,
        to=rng.choice(("self", "others")),
        targets=2,
        abilities=any_abilities(rng, 1, triggers=("hit",)),
    )
    return {"name": name, **does, **any_costs(rng, "heals" in does), **more}


def any_creature(rng, name, is_first):
    hp, routines = (
        rng.randint(12, 45),
        (2, ["Strike", "Strike or Burst"], [["Strike", "Burst"], ["2 Strike"]], "Ki"),
    )
    plan = [
        {"flee": True, "when": {"self_at_most": 20, "out": "A0"}},
        {
            "use": rng.choice(("Burst", "Dodge", "Shove", "Help")),
            "when": {"target_lacks": "prone", "to_round": 2},
        },
    ]
    return {
        "name": name,
        "hp": hp,
        "ac": rng.randint(10, 17),
        "pools": {"Ki": {"size": 4, "spent": 1}},
        "slots": [2, 1, 1],
        "attacks": [
            {"name": "Strike", "to_hit": 5, "damage": f"{dice(rng)} slashing"},
            any_attack(rng, "Burst"),
        ],
        "aids": [any_aid(rng, f"Aid {number}") for number in range(rng.randint(0, 2))],
        "abilities": any_abilities(rng, 3),
        **some(rng, 0.45, hero=True, multiattack=rng.choice(routines), scores={"DEX": 14, "STR": 16}),
        **some(
            rng, 0.15, count=2, rank="back", surprised=True, max_hp=hp + 9, hit_dice="5d8+5", initiative=4
        ),
        **some(
            rng, 0.15, resistances=["nonmagical slashing"], immunities=["poison"], vulnerabilities=["fire"]
        ),
        **some(
            rng,
            0.1,
            condition_immunities=["prone"],
            type="undead",
            size="large",
            saves={"CON": 5},
            modifier=1,
        ),
        **some(rng, 0.1, legendary_actions=2, conditions=[{"name": "poisoned", "rounds": 2}], hidden=True),
        **(
            {}
            if is_first
            else rng.choice(({"arrives": 2}, {"hp": 0, **some(rng, 0.5, dead=True)}, *[{}] * 8))
        ),
        "tactics": some(
            rng, 0.2, plan=plan, yield_at=5, thrift=50, target=rng.choice(("strongest", "random"))
        ),
    }


def any_d20_fight(rng):
    sides = [
        {
            "contestants": [
                any_creature(rng, f"{side}{place}", place == 0) for place in range(rng.randint(1, 3))
            ]
        }
        for side in "ABC"[: rng.choice((2, 2, 2, 3))]
    ]
    return {"ruleset": "d20", "sides": sides, "max_rounds": 8, **some(rng, 0.15, hit_points="rolled")}


def resolved_d20_fight(rng):
    return resolve(msgspec.convert(any_d20_fight(rng), Setup))


def any_command(rng, contest):
    """Mostly what is awaited, with the table's dice now and then."""
    due, anyone = awaiting(contest)[0], rng.choice(contest.sheets).id
    if rng.random() < 0.12:
        decrees = (
            {"type": "undo"},
            {"type": "auto", "until": "exchange"},
            {"type": "adjust", "actor": anyone, rng.choice(("hurt", "heal")): {"hp": rng.randint(1, 30)}},
            {"type": "adjust", "actor": anyone, "conditions": [{"name": "stunned", "rounds": 1}]},
            {"type": "adjust", "actor": anyone, "control": rng.choice(("auto", "manual"))},
            {"type": "join", "side": "Side 1", "contestants": [any_creature(rng, "Late", True)]},
        )
        return rng.choice(decrees)
    if due.command == "act":
        offered = [("attack", each) for each in due.attacks] + [("aid", each) for each in due.aids or ()]
        if rng.random() < 0.15:
            return {"type": "pass"}
        field, move = rng.choice(offered)
        targets = rng.sample(move.targets, min(len(move.targets), move.max_targets))
        rolls = (
            some(rng, 0.3, roll=rng.choice((1, 12, 20)), edge="advantage")
            if getattr(move, "to_hit", None)
            else {}
        )
        more = some(rng, 0.3, ask_damage=True, level=move.levels[-1] if move.levels else None)
        return {"type": "act", field: move.name, "targets": targets, **rolls, **more}
    if due.command == "react":
        return {
            "type": "react",
            **some(rng, 0.6, **({"roll": rng.randint(1, 20)} if due.save else {"use": rng.random() < 0.5})),
        }
    if due.command == "initiative":
        return {"type": "initiative", "rolls": some(rng, 0.5, **dict.fromkeys(due.rollers, 11))}
    if due.command == "damage":
        return {"type": "damage", **some(rng, 0.5, roll={"total": 7})}
    return {"type": "auto", "until": "exchange"}


def any_d20_game(rng, chance=None, commands=60):
    """The events of a game that is played by hand. Only a decree or a total may be refused."""
    chance = chance or Chance(f"game {rng.random()}")
    events, contest = start(resolved_d20_fight(rng), chance)
    for _ in range(commands):
        if contest.outcome:
            break
        written = any_command(rng, contest)
        earlier = replay(events[: contest.undo_to]) if written["type"] == "undo" and contest.undo_to else None
        try:
            more, contest = decide(contest, msgspec.convert(written, Command), chance, earlier)
        except (Invalid, WrongMoment):
            if written["type"] not in ("undo", "adjust", "join", "damage"):
                raise
        else:
            events += more
    return events


def d20_games(count):
    return (any_d20_game(random.Random(seed)) for seed in range(count))
