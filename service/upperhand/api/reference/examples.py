"""Request bodies for the OpenAPI document. The commands are legal, in this order, in the `duel`."""

_KNIGHT = {
    "name": "Knight",
    "attributes": {"BS": 11, "BE": 14},
    "skills": {"Sword": 3},
    "attacks": [{"name": "Longsword", "skill": "Sword", "dice": "1d8+1"}],
}
_ORC = {"name": "Orc", "attributes": {"BP": 12, "BE": 15}, "attacks": [{"name": "Axe", "dice": "1d12"}]}

SETUPS: dict[str, object] = {
    "duel": {
        "name": "Knight against orc",
        "effort": "after",
        "sides": [{"name": "Party", "contestants": [_KNIGHT]}, {"name": "Horde", "contestants": [_ORC]}],
    },
    "cards": {
        "ruleset": "cards",
        "stakes": "advantage",
        "skill": "Sword",
        "sides": [
            {"contestants": [{"name": "Guard", "control": "auto", "hidden": True}]},
            {"contestants": [{"name": "Duelist", "qualities": {"Sword": "Superior"}}]},
        ],
    },
}

COMMANDS: dict[str, object] = {
    "initiative": {"type": "initiative", "rolls": {"Knight": 15, "Orc": 4}, "expected_version": 1},
    "act": {"type": "act", "actor": "Knight", "attack": "Longsword", "roll": [8], "damage_roll": [3]},
    "react": {"type": "react", "actor": "Orc", "roll": [13]},
    "push": {"type": "push", "actor": "Knight", "points": 2},
    "petition": {"type": "petition", "actor": "Knight", "skill": "Sword", "argument": "I parry."},
    "ruling": {"type": "ruling", "granted": True},
    "adjust": {"type": "adjust", "actor": "Knight", "heal": {"BE": 2}, "reason": "A potion."},
    "join": {
        "type": "join",
        "side": "Horde",
        "contestants": [{"name": "Kobold", "count": 2, "hidden": True}],
    },
    "note": {"type": "note", "text": "The bridge creaks."},
    "undo": {"type": "undo"},
    "pass": {"type": "pass", "actor": "Orc"},
    "auto": {"type": "auto", "until": "exchange"},
    "end": {"type": "end", "winner": "Party"},
}

TOKENS: dict[str, object] = {
    "player": {"role": "player", "contestants": ["Knight"], "table_rolls": True, "name": "Knight's phone"},
    "feed": {"role": "spectator", "read_only": True},
}
