"""Seeded generators of set-ups that reach every rule, and of commands for them."""

import msgspec

from upperhand.rules.decide import decide, start
from upperhand.rules.evolve import evolve
from upperhand.rules.luck import dice
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.view import state_of
from upperhand.schemas.commands import Command
from upperhand.schemas.errors import Refusal
from upperhand.schemas.setup.setups import Setup

ORDERS = ["initiative", "winner", "simultaneous", "opposed"]
SKILLS = ["Sword", "Dodge", "Taunt", "Cooking"]
QUALITIES = ["Fighting", "Sword", "Dodge"]
POWERS = ["Bolt", "Ward"]
DICE = ["1d20", "3d6+1", "5d4", "10", "1d12+1d8", "2d10"]
DAMAGE_DICE = ["1d4", "1d6", "1d8+1", "2d6", "1d12", "6d4+1d6", "1d20+1d12+1d10+2d8+5d4"]
MAGIC = {"Magic": {"attributes": ["AP", "AS", "AE"], "endurance": "AE"}}


def sometimes(rng, **options):
    """Each option is (its chance, its choices)."""
    return {name: rng.choice(choices) for name, (chance, choices) in options.items() if rng.random() < chance}


def some_of(rng, names, values, chance=0.4):
    return {name: rng.choice(values) for name in names if rng.random() < chance}


def dice_attack(rng, name, skills, attributes):
    attack = {"name": name, **rng.choice([{"damage": rng.randint(0, 6)}, {"dice": rng.choice(DAMAGE_DICE)}])}
    attack |= sometimes(rng, uses=(0.4, range(4)))
    if skills and rng.random() < 0.15:
        return attack | {"reputation": True, "skill": rng.choice(list(skills))}
    return attack | sometimes(
        rng,
        skill=(0.7, SKILLS + attributes[:2]),
        against=(0.2, ["ME", "Dodge", "BP"]),
        manual=(0.2, [False]),
        harms=(0.45, ["next_roll"] * 3 + SKILLS + attributes),
    )


def dice_sheet(rng, attributes):
    skills = some_of(rng, SKILLS, range(-2, 6))
    traits = some_of(rng, attributes, [0, 1, 2, *range(3, 17), *range(6, 14)])
    attacks = [dice_attack(rng, f"Attack {n}", skills, attributes) for n in range(rng.randint(0, 3))]
    tactics = sometimes(
        rng, die=(0.3, DICE), effort=(0.5, range(6)), reserve=(0.3, range(9)), improvise=(0.3, range(9))
    )
    extras = sometimes(rng, defense=(0.4, SKILLS), substitute=(0.15, SKILLS), modifier=(0.2, range(-3, 4)))
    return {"attributes": traits, "skills": skills, "attacks": attacks, "tactics": tactics, **extras}


def drawbacks(rng):
    return sometimes(
        rng,
        uses=(0.4, range(4)),
        tax=(0.4, range(4)),
        taxes=(0.3, ["body", "mind"]),
        windup=(0.3, [1, 2]),
        backfire=(0.6, range(1, 9)),
    )


def card_sheet(rng):
    rolled = QUALITIES + POWERS * 2
    attacks = [
        {"name": f"Attack {n}", "damage": rng.randint(0, 3)}
        | sometimes(
            rng,
            skill=(0.8, rolled),
            against=(0.2, ["Will", "Ward"]),
            uses=(0.3, range(3)),
            harms=(0.4, ["next_roll", "mind", "body"]),
        )
        for n in range(rng.randint(0, 3))
    ]
    return {
        "qualities": some_of(rng, [*QUALITIES, "Speed", "Endurance", "Will"], range(1, 8)),
        "powers": {
            name: {"level": rng.randint(1, 7), **drawbacks(rng)} for name in POWERS if rng.random() < 0.6
        },
        "wounds": some_of(rng, ["body", "mind"], [1, 2], 0.1),
        "attacks": attacks,
        "tactics": {},
    } | sometimes(rng, defense=(0.4, rolled), substitute=(0.15, rolled), modifier=(0.2, range(-2, 3)))


def contestant(rng, setup, name):
    magic = MAGIC["Magic"]["attributes"] if "groups" in setup["world"] else []
    is_dice = setup["ruleset"] == "dice"
    sheet = dice_sheet(rng, ["BP", "BS", "BE", "MI", "ME", *magic]) if is_dice else card_sheet(rng)
    sheet["tactics"] |= sometimes(
        rng, target=(0.5, ["weakest", "strongest", "random"]), yield_at=(0.2, range(7))
    )
    return {"name": name, **sheet} | sometimes(
        rng, count=(0.25, [2, 3]), armor=(0.3, range(3)), control=(0.4, ["auto"])
    )


def any_terms(rng):
    setup = {
        "ruleset": rng.choice(["dice", "dice", "cards"]),
        "stakes": rng.choice(["damage", "damage", "advantage"]),
        "order": rng.choice(ORDERS),
        "max_rounds": rng.choice([1, 3, 8, 15]),
    }
    if setup["stakes"] == "advantage":
        setup |= sometimes(rng, lead=(0.4, [1, 5, 20]))
    if setup["ruleset"] == "cards":
        world = {"powers": {name: drawbacks(rng) for name in POWERS if rng.random() < 0.3}}
        return (
            setup | {"world": world} | sometimes(rng, skill=(0.4, QUALITIES + POWERS), harms=(0.2, ["mind"]))
        )
    world = {"skills": {"Taunt": {"attribute": "MI", "untrained": rng.randint(-3, 1)}}}
    if rng.random() < 0.3:
        world |= {"groups": MAGIC, "roles": sometimes(rng, BP=(0.3, ["AP"]), BS=(0.3, ["AS"]))}
        world["groups"] = MAGIC | {"Body": {"attributes": ["BP", "BS", "BE", "BI"], "endurance": "BE"}}
        world["skills"]["Cooking"] = {"attribute": rng.choice(["AS", "AE"])}
    return (
        setup
        | {"world": world}
        | sometimes(
            rng,
            effort=(0.9, ["before", "after", "after", "off"]),
            skill=(0.4, SKILLS),
            harms=(0.2, ["ME"]),
            die=(0.15, DICE),
            damage_cap=(0.25, ["margin"]),
            max_improvise=(0.3, range(12)),
        )
    )


def any_setup(rng):
    """A legal set-up, as JSON."""
    while True:
        setup = any_terms(rng)
        setup["sides"] = [
            {
                "name": side,
                "contestants": [contestant(rng, setup, f"{side}{n}") for n in range(rng.choice([1, 1, 2]))],
            }
            for side in "ABCD"[: rng.choice([2, 2, 2, 3, 4])]
        ]
        try:
            resolved(setup)
        except Refusal:
            continue
        return setup


def as_read(setup):
    """As a server reads it, with a skill named if it has none, since that of a random one may be unclear."""
    named = {"skill": resolved(setup).skills[0]} | {
        key: value for key, value in setup.items() if value is not None
    }
    return msgspec.json.decode(msgspec.json.encode(as_meant(msgspec.convert(named, Setup))[0]))


def resolved(setup):
    return resolve(msgspec.convert(setup, Setup))


def awaited_command(rng, state):
    """A command built from `awaiting` alone, as a client with no rules would. `state` is JSON."""
    choice = rng.choice(state["awaiting"])
    kind, command = choice["command"], {"type": choice["command"]}
    if kind == "auto":
        return command | {"until": rng.choice(choice["until"][:3])}
    if kind == "initiative":
        who, die = rng.choice(list(choice["rollers"].items()))
        return command | sometimes(rng, rolls=(0.3, [{who: table_roll(rng, die)}]))
    command["actor"] = choice["contestant"]
    if kind == "ruling":
        return command | {"granted": rng.random() < 0.7, "checks": True}
    if kind == "damage":
        return command | sometimes(rng, roll=(0.7, [table_roll(rng, choice["die"])]))
    if kind == "push":
        return command | effort_fields(rng, choice, "points")
    options = list(move_options(rng, choice))
    if not options:
        return {"type": "pass", "actor": choice["contestant"]}
    fields, offer = rng.choice(options)
    command |= fields | target_fields(rng, offer)
    if "aid" in fields and not offer.get("skill"):
        return command
    if offer.get("effort_from") and rng.random() < 0.4:
        command |= effort_fields(rng, offer, "effort")
    # A die that binds defences does not bind a clash, so what is on offer depends on the move.
    if "dice" in choice and not (choice.get("clash") and len(choice["dice"]) == 1 and fields):
        command |= sometimes(rng, die=(0.3, choice["dice"]))
        command |= sometimes(rng, roll=(0.3, [table_roll(rng, command.get("die", choice["die"]))]))
        if "roll" in command and choice.get("clash"):
            command.setdefault("die", choice["die"])
    elif "dice" not in choice:
        command |= sometimes(rng, roll=(0.3, [table_roll(rng, "card")]))
    return command | sometimes(rng, modifier=(0.1, [-1, 2]))


def effort_fields(rng, offer, name):
    payer, most = rng.choice(list(offer["effort_from"].items()))
    return {"effort_from": payer, name: rng.randint(0, min(most, 4))}


def move_options(rng, choice):
    """The fields that name each move on offer, and the targets and effort that it allows."""
    shared = {name: choice[name] for name in ("targets", "effort_from") if name in choice}
    plain = shared | ({"targets": choice["plain_targets"]} if "plain_targets" in choice else {})
    attacks = {attack["name"]: shared | attack for attack in choice.get("attacks", [])}
    if plain.get("targets", True):
        # With a target named, the usual attack is the one that the plan has for that target.
        is_taxed = any("tax" in attack for attack in attacks.values())
        yield {}, plain | {"effort_from": None} if is_taxed else plain
    if "plain" in choice:
        yield {"plain": True}, plain | {"effort_from": None}
    for name, attack in attacks.items():
        yield {"attack": name}, attack
        if "dice" in attack:
            yield {"attack": name, "damage_roll": table_roll(rng, attack["dice"])}, attack
    for aid in choice.get("aids", []):
        yield {"aid": aid["name"]}, aid
        if "dice" in aid:
            yield {"aid": aid["name"], "heal_roll": table_roll(rng, aid["dice"])}, aid
    if "max_improvise" in choice:
        own = {"effort_from": choice["improvise_effort_from"]} if "improvise_effort_from" in choice else {}
        yield {"improvise": rng.randint(0, choice["max_improvise"])}, plain | own
    if "reputation" in choice:
        # Where only a skill's own endurance pays, the one on offer is that of the usual skill.
        is_bound = len(plain.get("effort_from", ())) == 1
        fields = {"reputation": True, "skill": rng.choice(choice["reputation"])}
        yield fields, plain | {"effort_from": None} if is_bound else plain


def target_fields(rng, offer):
    targets = offer.get("targets")
    if not targets:
        return {}
    if offer.get("max_targets", 1) == 1:
        return {"target": rng.choice(targets)}
    return {"targets": rng.sample(targets, rng.randint(1, min(offer["max_targets"], len(targets))))}


def table_roll(rng, die):
    if die == "card":
        return rng.choice([*range(1, 8), "face"])
    return [rng.randint(1, size) for size in dice.parse(die).sizes]


def other_command(rng, setup, state):
    """A GM's tool or an unasked move, which the rules may refuse at this moment."""
    who = rng.choice(state["contestants"])["id"]
    traits = ["BE", "BS", "ME"] if setup["ruleset"] == "dice" else ["body", "mind"]
    points = {rng.choice(traits): rng.randint(1, 9)}
    joining = contestant(rng, setup, "Late")
    return rng.choice(
        [
            {"type": "undo"},
            {"type": "undo"},
            {"type": "auto", "until": rng.choice(["exchange", "round"])},
            {"type": "pass", "actor": who},
            {"type": "yield", "actor": who},
            {"type": "note", "text": "Rain sets in."},
            {"type": "petition", "actor": who, "skill": "Dodge", "argument": "I dance."},
            {"type": "adjust", "actor": who, rng.choice(["hurt", "heal"]): points},
            {"type": "adjust", "actor": who, "hindrance": 2, "control": rng.choice(["auto", "manual"])},
            {"type": "join", "side": rng.choice(state["sides"])["name"], "contestants": [joining]},
        ]
    )


def any_game(rng, setup, most_commands=25, awaited=awaited_command, other=other_command):
    """Play `setup` (JSON, with a `seed`). Returns the commands that were accepted, and the events."""
    chance = Chance(secret_for_seed(setup["seed"]))
    events, contest = start(resolved(setup), chance)
    commands, states = [], {contest.version: contest}
    while contest.outcome is None and len(commands) < most_commands:
        state = msgspec.json.decode(msgspec.json.encode(state_of(contest, "any")))
        is_awaited = rng.random() < 0.7
        command = awaited(rng, state) if is_awaited else other(rng, setup, state)
        try:
            new, contest = decide(
                contest, msgspec.convert(command, Command), chance, states.get(contest.undo_to)
            )
        except Refusal:
            # A petition for a power that they lack can only be denied.
            if is_awaited and not command.get("granted"):
                raise
            continue
        commands.append(command)
        events += new
        states[contest.version] = contest
    return commands, events


def states_after(events):
    """The state after each event."""
    contest, states = None, []
    for event in events:
        contest = evolve(contest, event)
        states.append(contest)
    return states
