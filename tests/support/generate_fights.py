"""Seeded generators of whole fights: aids, conditions, ranks, plans and house terms, and their commands."""

from tests.support.generate import (
    DAMAGE_DICE,
    DICE,
    POWERS,
    QUALITIES,
    SKILLS,
    any_game,
    any_setup,
    awaited_command,
    contestant,
    drawbacks,
    other_command,
    resolved,
    sometimes,
    table_roll,
)
from upperhand.rules.luck import dice
from upperhand.schemas.errors import Refusal

CONDITIONS = ["Dazed", "dazed", "Burning", "Blessed"]
PERCENTS = [0, 30, 50, 75, 100]
AIMS = ["weakest", "strongest", "random"]
WHO = ["A0", "A1", "B0", "B1", "c1", "c3", "Nobody"]


def condition(rng, least_rounds=0):
    does = {
        "modifier": [-2, -1, 1, 2],
        "armor": [-3, -1, 2],
        "damage": [1, 2, 5],
        "heals": [3, 4],
        "stuns": [True],
    }
    return (
        {"name": rng.choice(CONDITIONS)}
        | {name: rng.choice(does[name]) for name in rng.sample(list(does), rng.choice([1, 1, 2]))}
        | sometimes(rng, rounds=(0.8, range(least_rounds, 3)))
    )


def move_fields(rng, is_dice):
    fields = sometimes(rng, targets=(0.35, [2, 2, 3, "all"]), recharge=(0.2, range(3)))
    if rng.random() < 0.3:
        fields |= {"uses": rng.randint(1, 3)} | sometimes(rng, per=(0.7, ["day"]), spent=(0.2, [1]))
    return fields | (sometimes(rng, tax=(0.2, [1, 2, 4])) if is_dice else {})


def whole_attack(rng, attack, is_dice):
    attack = attack | move_fields(rng, is_dice) | sometimes(rng, ranged=(0.4, [True]))
    if rng.random() < 0.35:
        attack["inflicts"] = condition(rng)
        if rng.random() < 0.3:
            return {name: value for name, value in attack.items() if name not in ("damage", "dice")}
    return attack


def aid(rng, name, is_dice):
    does = rng.sample(["heals", "heals", "cures", "grants"], rng.choice([1, 1, 2, 3]))
    fields = {"name": name} | move_fields(rng, is_dice) | sometimes(rng, to=(0.4, ["self", "others"]))
    if "heals" in does:
        is_rolled = is_dice and rng.random() < 0.5
        fields |= {"dice": rng.choice(DAMAGE_DICE)} if is_rolled else {"heals": rng.randint(1, 6)}
        fields |= sometimes(rng, revives=(0.6, [True]))
    if "cures" in does:
        fields["cures"] = rng.choice(CONDITIONS)
    if "grants" in does:
        fields["grants"] = condition(rng)
    if rng.random() < 0.5:
        fields["skill"] = rng.choice([*SKILLS, "BP"] if is_dice else [*QUALITIES, *POWERS, "Spark"])
        fields |= sometimes(rng, difficulty=(0.5, [-2, 1, 2]))
    return fields


def plan_line(rng, moves):
    tests = {
        "from_round": [2, 3],
        "to_round": [3, 4],
        "self_at_most": PERCENTS,
        "foes_at_least": [2, 3],
        "allies_at_most": [1, 2],
        "out": WHO,
        "target_is": WHO,
        "target_has": CONDITIONS,
        "target_lacks": CONDITIONS,
        "target_at_most": PERCENTS[2:],
        "target_at_least": PERCENTS[:3],
    }
    flees = not moves or rng.random() < 0.15
    chosen = rng.sample(list(tests), rng.choice([2, 3] if flees else [0, 1, 1, 2]))
    when = {name: rng.choice(tests[name]) for name in chosen}
    if flees:
        return {"flee": True, "when": when | sometimes(rng, from_round=(0.7, [2, 3]))}
    return {"use": rng.choice(moves), "when": when} | sometimes(rng, target=(0.4, AIMS))


def whole_contestant(rng, sheet, is_dice):
    attacks = [whole_attack(rng, attack, is_dice) for attack in sheet["attacks"]]
    aids = [aid(rng, f"Aid {n}", is_dice) for n in range(rng.choice([0, 0, 1, 2]))]
    moves = [move["name"] for move in attacks + aids]
    tactics = sheet["tactics"] | {"plan": [plan_line(rng, moves) for _ in range(rng.choice([0, 0, 1, 3]))]}
    sheet = sheet | sometimes(
        rng,
        actions=(0.3, [2, 3]),
        surprised=(0.15, [True]),
        arrives=(0.1, [2, 3]),
        rank=(0.3, ["back"]),
        conditions=(0.15, [[condition(rng, 1)]]),
        reacts=(0.15, ["auto"]),
        hidden=(0.1, [True]),
    )
    for power in sheet.get("powers", {}).values():
        power |= sometimes(rng, spent=(0.3, [1])) if power.get("uses") else {}
    if is_dice:
        tactics |= sometimes(rng, effort_from=(0.3, [["BE", "ME"], ["MI", "BP", "BE"], ["BS"]]))
        sheet |= sometimes(rng, unhurt=(0.2, [{"BE": 18}]))
    return sheet | {"attacks": attacks, "aids": aids, "tactics": tactics}


def house_terms(rng):
    return sometimes(
        rng,
        reputation=(0.2, ["ruling"]),
        effort_from=(0.15, ["endurance"]),
        max_effort=(0.15, [0, 2]),
        damage_dice=(0.1, ["sheet"]),
        reaction_die=(0.2, DICE),
    )


def world_fields(rng, world, is_dice):
    defaults = sometimes(rng, armor_stops=(0.5, ["half"]), skill=(0.3, ["Dodge"]))
    fields = sometimes(rng, terms=(0.2, [defaults | (house_terms(rng) if is_dice else {})]))
    if is_dice:
        return fields | sometimes(rng, skills=(0.2, [world["skills"] | {"Dodge": {"common": True}}]))
    return fields | sometimes(
        rng,
        deck=(0.3, [[*range(1, 8), "face"], [*range(1, 8), 1, 1, "face", "face"]]),
        drawbacks=(0.2, [drawbacks(rng)]),
        powers=(0.3, [world["powers"] | {"Bolt": {"covers": ["Spark", "Sword"]}}]),
    )


def any_whole_fight(rng):
    """A legal set-up, as JSON."""
    while True:
        setup = any_setup(rng)
        is_dice = setup["ruleset"] == "dice"
        setup |= sometimes(rng, armor_stops=(0.3, ["half"]), max_rounds=(0.8, [4, 8]))
        setup |= house_terms(rng) if is_dice else {}
        setup["world"] |= world_fields(rng, setup["world"], is_dice)
        for side in setup["sides"]:
            side |= sometimes(rng, surprised=(0.08, [True]))
            more = [contestant(rng, setup, f"{side['name']}2")] if rng.random() < 0.4 else []
            side["contestants"] = [
                whole_contestant(rng, each, is_dice) for each in side["contestants"] + more
            ]
        try:
            resolved(setup)
        except Refusal:
            continue
        return setup


def on_plain_terms(setup, *, is_whole):
    """A `dice` set-up, cut down to what the least builds of the kernel play."""
    kept = ("ruleset", "max_rounds", *["die", "reaction_die", "armor_stops"] * is_whole)

    def attack(written):
        dropped = ("dice", "harms") if is_whole else ("dice", "harms", "against", "uses", "reputation")
        fields = {name: value for name, value in written.items() if name not in dropped}
        return (
            fields | ({"dice": "2d6"} if "dice" in written else {}) | ({} if is_whole else {"skill": "Sword"})
        )

    def sheet(written):
        attributes = {
            name: value for name, value in written["attributes"].items() if name[0] != "A" and value
        }
        tactics = {name: value for name, value in written["tactics"].items() if "effort" not in name}
        tactics |= {} if is_whole else {"die": None}
        aids = (
            {"aids": [each | {"dice": "2d4"} if "dice" in each else each for each in written["aids"]]}
            if is_whole
            else {}
        )
        attacks = [*map(attack, written["attacks"]), {"name": "Last", "damage": 3}]
        return written | aids | {"attributes": attributes, "tactics": tactics, "attacks": attacks}

    sides = [side | {"contestants": [*map(sheet, side["contestants"])]} for side in setup["sides"]]
    return {name: setup[name] for name in kept if name in setup} | {"sides": sides}


def any_roll(rng, die):
    shown = table_roll(rng, die)
    return shown if die == "card" or rng.random() < 0.7 else {"total": sum(shown) + dice.parse(die).flat}


def whole_command(rng, state):
    """As `awaited_command`, with what only the table asks for: its own initiative, and damage after a hit."""
    command = awaited_command(rng, state)
    if command["type"] == "initiative" and rng.random() < 0.5:
        (rollers,) = (each["rollers"] for each in state["awaiting"] if each["command"] == "initiative")
        who, die = rng.choice(list(rollers.items()))
        return {"type": "initiative", "only": [who], "rolls": {who: any_roll(rng, die)}}
    if "attack" in command and "damage_roll" not in command and state["ruleset"] == "dice":
        return command | sometimes(rng, ask_damage=(0.3, [True]))
    return command


def whole_other_command(rng, setup, state):
    who, is_dice = rng.choice(state["contestants"])["id"], setup["ruleset"] == "dice"
    skill = rng.choice(SKILLS if is_dice else QUALITIES + POWERS)
    joining = whole_contestant(rng, contestant(rng, setup, "Late"), is_dice)
    return rng.choice(
        [
            *(other_command(rng, setup, state) for _ in range(5)),
            {"type": "adjust", "actor": who, "conditions": [condition(rng)]},
            {"type": "adjust", "actor": who, "cure": [rng.choice(CONDITIONS)]},
            {"type": "petition", "actor": who, "skill": skill, "scope": "next_roll"},
            {"type": "petition", "actor": who, "skill": skill, "scope": "next_roll"},
            {"type": "join", "side": rng.choice(state["sides"])["name"], "contestants": [joining]},
        ]
    )


def any_whole_game(rng, setup, most_commands=25):
    return any_game(rng, setup, most_commands, whole_command, whole_other_command)


def any_adventure(rng):
    """An adventure, as JSON. It may be refused."""
    setup = any_whole_fight(rng)
    is_dice, (party, *_) = setup["ruleset"] == "dice", setup.pop("sides")
    setup.pop("lead", None)
    scenes, count = [], rng.randint(2, 5)
    for number in range(count):
        later = [*(f"Scene {each}" for each in range(number + 1, count)), "victory", "defeat"]
        scene = {"name": f"Scene {number}"} | sometimes(rng, if_won=(0.15, later))
        if rng.random() < 0.3:
            scenes.append(scene | {"rest": rng.choice([{"days": 1}, {"percent": 10}, {"percent": 50}])})
            continue
        foes = [whole_contestant(rng, contestant(rng, setup, "B0"), is_dice) | {"count": 1}]
        scenes.append(
            scene
            | {"foes": foes}
            | sometimes(
                rng,
                if_lost=(0.7, later[:1]),
                stakes=(0.7, ["damage", "damage", "advantage"]),
                harms=(0.15, ["ME" if is_dice else "mind"]),
                surprised=(0.2, ["party", "foes"]),
                front=(0.2, [["A0"]]),
            )
        )
    return setup | {"party": party, "scenes": scenes}
