"""Seeded generators of contests that are not fights: teams, races, lists of skills, ploys and chips."""

from tests.support.generate import POWERS, QUALITIES, SKILLS, resolved, some_of, sometimes
from tests.support.generate_abilities import any_able_fight
from tests.support.generate_fights import any_adventure, any_whole_fight
from upperhand.schemas.errors import Refusal

_NOT_OF_PLOYS = ("damage", "dice", "harms", "reputation", "kind", "targets")


def with_ploys(rng, sheet):
    def ploy(attack):
        kept = {name: value for name, value in attack.items() if name not in _NOT_OF_PLOYS}
        return kept | {"ploy": rng.choice([0, 1, 3, 8])}

    attacks = [ploy(each) if rng.random() < 0.6 else each for each in sheet["attacks"]]
    return sheet | {"attacks": attacks} | sometimes(rng, chips=(0.8, [1, 3, 8, 30]))


def social_terms(rng, ruleset):
    skills = SKILLS if ruleset == "dice" else QUALITIES + POWERS
    return {"stakes": rng.choice(["advantage", "advantage", "advantage", "chips"])} | sometimes(
        rng,
        teamwork=(0.9, ["together"] * 5 + ["apart"]),
        skill=(0.5, [rng.choices(skills, k=rng.randint(1, 3))]),
    )


def any_social_contest(rng):
    """A legal set-up, as JSON, with all that a fight may have."""
    while True:
        setup = rng.choice([any_whole_fight, any_able_fight])(rng)
        setup |= social_terms(rng, setup["ruleset"]) | sometimes(rng, stakes=(0.05, ["damage"]))
        if setup["stakes"] != "advantage":
            setup.pop("lead", None)
        for side in setup["sides"]:
            side["contestants"] = [with_ploys(rng, each) for each in side["contestants"]]
            if setup["stakes"] == "advantage":
                side |= sometimes(rng, head_start=(0.3, [2, 10]), lead=(0.3, [1, 8, 25]))
        try:
            resolved(setup)
        except Refusal:
            continue
        return setup


def any_social_adventure(rng):
    """An adventure, as JSON. It may be refused."""
    adventure = any_adventure(rng)
    adventure["party"]["contestants"] = [with_ploys(rng, each) for each in adventure["party"]["contestants"]]
    for scene in adventure["scenes"]:
        if "foes" in scene and rng.random() < 0.7:
            scene |= social_terms(rng, adventure["ruleset"])
            if scene["stakes"] == "advantage":
                scene |= sometimes(rng, for_party=(0.5, [{"head_start": 5}]), for_foes=(0.5, [{"lead": 3}]))
            scene["foes"] = [with_ploys(rng, each) for each in scene["foes"]]
    return adventure


def any_member(rng, ruleset):
    """Anyone from hopeless to masterly, with all that goes into the choice of a leader."""
    skills, values = (SKILLS[:3], range(-6, 9)) if ruleset == "dice" else (QUALITIES, range(1, 8))
    ploy = {
        "name": "Trick",
        "skill": rng.choice(skills),
        "ploy": rng.randint(0, 6 if ruleset == "dice" else 2),
    }
    sheet = {"skills" if ruleset == "dice" else "qualities": some_of(rng, skills, values, 0.7)} | sometimes(
        rng,
        modifier=(0.2, [-2, 1, 2]),
        count=(0.2, [2, 6]),
        actions=(0.2, [3]),
        rank=(0.2, ["back"]),
        conditions=(0.15, [[{"name": "Drunk", "modifier": -2}]]),
        attacks=(0.3, [[ploy | sometimes(rng, uses=(0.5, [1, 2]))]]),
    )
    if ruleset == "dice":
        sheet |= sometimes(
            rng, attributes=(0.3, [{"BS": 0}, {"BS": 7}, {"BS": 14}]), tactics=(0.2, [{"effort": 2}])
        )
    return sheet
