"""Generated exchanges, each with its margin as icepool works it out from the rules' own words."""

import random

import icepool

from upperhand.rules.luck.dice import dice_for_rolls

DECK = icepool.Die({1: 1, 2: 2, 3: 4, 4: 4, 5: 4, 6: 4, 7: 2, 8: 1})


def generated_exchange(seed):
    """An exchange's request, and a function from extra effort of the actor and the target to the margin."""
    chance = random.Random(seed)
    ruleset = chance.choice(["dice", "dice", "cards"])
    make = _dice_roller if ruleset == "dice" else _card_roller
    (actor, action), (target, reaction) = make(chance), make(chance)
    request = {"ruleset": ruleset, "skill": "Fencing", "actor": actor, "target": target}

    def margin(actor_more=0, target_more=0):
        def decided(first, second):
            difference = first[0] + actor_more - second[0] - target_more
            if first[1] and second[1]:
                return 0
            return min(difference, -1) if first[1] else max(difference, 1) if second[1] else difference

        return icepool.map(decided, action, reaction, star=False)

    return request, margin


def icepool_die(text):
    total = icepool.Die([0])
    for term in text.split("+"):
        count, _, size = term.partition("d")
        total += int(count) @ icepool.d(int(size)) if size else int(count)
    return total


def _dice_roller(chance):
    dexterity = chance.choice([0, *range(6, 18)])
    bonus, modifier, hindrance, effort = (chance.randint(low, 4) for low in (-3, -3, 0, 0))
    die = chance.choice(["1d20", *dice_for_rolls(None)])
    sheet = {"attributes": {"BS": dexterity, "BE": chance.randint(5, 40)}, "skills": {"Fencing": bonus}}
    roller = {"character": sheet, "die": die, "modifier": modifier, "hindrance": hindrance, "effort": effort}
    added = bonus + dexterity - 10 + effort + modifier - hindrance
    return roller, icepool_die(die).map(lambda total: (total + added, dexterity == 0))


def _card_roller(chance):
    level, wounds = chance.choice([*range(1, 8), 12]), chance.randint(0, 7)
    modifier, hindrance = chance.randint(-2, 2), chance.randint(0, 2)
    sheet = {"qualities": {"Fencing": level}, "wounds": {chance.choice(["body", "mind"]): wounds}}
    adjustment = max(-2, min(2, modifier - hindrance - (wounds >= 4)))
    roller = {"character": sheet, "modifier": modifier, "hindrance": hindrance}
    return roller, DECK.map(lambda card: (level + adjustment - card, card == 8))
