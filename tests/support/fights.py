"""Small fights on the pure rules, in which the table gives every roll."""

from tests.support.rules import Game

SWORD = {"name": "Sword", "damage": 3}
BOW = {"name": "Bow", "damage": 2, "ranged": True, "manual": False}


def fight(ours, theirs, order="simultaneous", **terms):
    """Sheets by name. The order is free unless it is given, so that no initiative is needed."""
    sides = [
        {"name": side, "contestants": [{"name": name, **sheet} for name, sheet in sheets.items()]}
        for side, sheets in (("Us", ours), ("Them", theirs))
    ]
    return {"sides": sides, "order": order, "stakes": "damage", **terms}


def in_order(ours, theirs, **terms):
    """A game in `initiative` order, whose round has opened with everyone in the order written."""
    game = Game(fight(ours, theirs, "initiative", **terms))
    open_round(game)
    return game


def open_round(game):
    present = [each["id"] for each in game.state["contestants"] if not (each["out"] or each.get("arrives"))]
    faces = range(1, 8) if game.contest.setup.ruleset == "cards" else range(20, 0, -2)
    return game.send("initiative", rolls=dict(zip(present, faces, strict=False)))


def hit(game, actor, target, **act):
    """A won exchange in `dice`. Returns its effect."""
    game.send("act", actor, target=target, roll=20, **act)
    return next(event for event in game.send("react", target, roll=1) if event["type"] == "effect")


def left(game, name):
    return game[name]["attributes"]["BE"]


def held(game, name):
    return [each["name"] for each in game[name].get("conditions", [])]


def awaited(game):
    return game.state["awaiting"][0]


def first_move(setup, seed=1):
    """The first action of the first contestant, when everyone plays by their tactics."""
    game = Game(setup, seed)
    game.send("auto", until="round")
    kinds = ("action", "aid", "pass", "yield")
    return next(event for event in game.log if event["type"] in kinds and event["actor"] == "c1")
