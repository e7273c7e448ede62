"""Checks an adventure, and makes a set-up of each of its contests."""

from functools import partial
from typing import Any, get_args

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.adventure.thrift import with_thrift
from upperhand.rules.play.cast import seats_named
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.fields import first_given, within
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.sheets import evident_ruleset
from upperhand.rules.setup.terms import with_defaults
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import (
    Adventure,
    Ending,
    ResolvedAdventure,
    ResolvedScene,
    Scene,
    SceneRest,
    SideTerms,
)
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Side
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

ENDINGS: tuple[Ending, ...] = get_args(Ending)
_CONTEST_FIELDS = (
    *Terms.__struct_fields__,
    "foes_name",
    "surprised",
    "front",
    "if_lost",
    "for_party",
    "for_foes",
)


def resolve_adventure(adventure: Adventure) -> ResolvedAdventure:
    titles = _titles(adventure)
    if sum(bool(scene.foes) for scene in adventure.scenes) > 1 and (
        name := first_given(adventure.party, ("head_start", "lead"))
    ):
        raise Invalid("this belongs to one scene; move it to that scene's for_party", field=f"party.{name}")
    scenes = tuple(_scene(adventure, index, titles) for index in range(len(titles)))
    first = next((scene.setup for scene in scenes if scene.setup), None)
    if first is None:
        raise Invalid("every scene is a rest; add one with foes", field="scenes")
    if rules_of(first).has_stat_blocks:
        scenes = with_thrift(scenes)
    elif worded := [index for index, scene in enumerate(scenes) if isinstance(scene.rest, str)]:
        raise Invalid(
            "short and long rests belong to the d20 ruleset; give days or percent",
            field=f"scenes[{worded[0]}].rest",
        )
    return ResolvedAdventure(name=adventure.name and names.tidy(adventure.name, "name"), scenes=scenes)


def written_setup(adventure: Adventure, index: int) -> Setup:
    """A scene's contest as a set-up, with the party as it sets out.

    The scene's `front` is not yet applied.
    """
    scene, party = adventure.scenes[index], adventure.party
    ours = party.name or "Party"
    # A new adventure has `foes_name` written in. A stored one without it must replay under the scene's name.
    theirs = next(
        name for name in (scene.foes_name or scene.name, "Foes", "Their foes") if not names.find(name, [ours])
    )
    merged = with_defaults(scene, adventure)
    terms: dict[str, Any] = {name: getattr(merged, name) for name in Terms.__struct_fields__}
    if scene.for_party:
        party = replace(party, **asdict(scene.for_party))
    usual = adventure.world.terms if isinstance(adventure.world, World) else None
    if not (merged.stakes or (usual and usual.stakes) or any(each.chips for each in scene.foes)):
        # That the party carries chips does not make every scene a game for them.
        party = replace(party, contestants=tuple(replace(each, chips=None) for each in party.contestants))
    return Setup(
        **terms,
        name=scene.name,
        ruleset=adventure.ruleset,
        rules_version=adventure.rules_version,
        world=adventure.world,
        sides=(
            replace(party, name=ours, surprised=party.surprised or scene.surprised == "party"),
            Side(
                **asdict(scene.for_foes or SideTerms()),
                name=theirs,
                contestants=scene.foes,
                surprised=scene.surprised == "foes",
            ),
        ),
    )


def field_in_adventure(adventure: Adventure, index: int, field: str) -> str:
    """Where a field of a scene's set-up is written in the adventure."""
    side, _, name = field.partition(".")
    own = "for_foes" if side == "sides[1]" else "for_party"
    if name in SideTerms.__struct_fields__ and getattr(adventure.scenes[index], own):
        return f"scenes[{index}].{own}.{name}"
    for side, place in (("sides[0]", "party"), ("sides[1].contestants", f"scenes[{index}].foes")):
        if field.startswith(side):
            return place + field.removeprefix(side)
    if field.startswith("sides"):
        return f"scenes[{index}].foes"
    is_own = field in Terms.__struct_fields__ and getattr(adventure.scenes[index], field) is not None
    return f"scenes[{index}].{field}" if is_own else field


def _titles(adventure: Adventure) -> list[str]:
    titles: list[str] = []
    for index, scene in enumerate(adventure.scenes):
        field = f"scenes[{index}].name"
        if taken := names.find(scene.name, (*ENDINGS, *titles)):
            why = "is an ending" if taken in ENDINGS else "is the name of another scene"
            raise Invalid(f"{scene.name!r} {why}; give this scene its own name", field=field)
        titles.append(names.tidy(scene.name, field))
    return titles


def _scene(adventure: Adventure, index: int, titles: list[str]) -> ResolvedScene:
    scene, field = adventure.scenes[index], f"scenes[{index}]"
    is_last = index + 1 == len(titles)
    if bool(scene.foes) == (scene.rest is not None):
        raise Invalid("a scene is a contest or a rest; give one of foes and rest", field=field)
    onward: int | Ending = "victory" if is_last else index + 1
    if_won = _next(scene.if_won, index, titles, f"{field}.if_won") or onward
    if scene.rest:
        _check_rest(scene, field)
        return ResolvedScene(name=titles[index], rest=scene.rest, if_won=if_won, if_lost=if_won)
    is_d20 = (adventure.ruleset or evident_ruleset(adventure.party.contestants)) == "d20"
    if is_d20 and scene.stakes not in (None, "damage"):
        raise Invalid(
            "the scenes of a d20 adventure are fights and rests; make this a fight, or remove the scene",
            field=f"{field}.stakes",
        )
    with within(partial(field_in_adventure, adventure, index)):
        setup = resolve(written_setup(adventure, index))
    usually: int | Ending = "defeat" if is_last or setup.stakes == "damage" else onward
    if_lost = _next(scene.if_lost, index, titles, f"{field}.if_lost") or usually
    if rules_of(setup).has_stat_blocks and if_lost != "defeat":
        # The day goes on after this loss, so they are taken or left for dead.
        setup = replace(setup, beaten_heroes=setup.beaten_heroes or "live")
    return ResolvedScene(
        name=titles[index],
        setup=_with_front(setup, scene.front, f"{field}.front") if scene.front else setup,
        if_won=if_won,
        if_lost=if_lost,
    )


def _next(named: str | None, index: int, titles: list[str], field: str) -> int | Ending | None:
    if named is None:
        return None
    if names.find(named, titles[: index + 1]):
        raise Invalid(
            f"play never goes back to {named!r}; name a later scene, victory or defeat", field=field
        )
    chosen = names.choose(named, (*titles[index + 1 :], *ENDINGS), "a later scene or an ending", field)
    return next((ending for ending in ENDINGS if ending == chosen), None) or titles.index(chosen)


def _check_rest(scene: Scene, field: str) -> None:
    if isinstance(scene.rest, SceneRest) and (scene.rest.days is None) == (scene.rest.percent is None):
        raise Invalid("give one of days and percent", field=f"{field}.rest")
    for name in _CONTEST_FIELDS:
        if getattr(scene, name) is not None:
            raise Invalid("a rest is no contest; remove this", field=f"{field}.{name}")


def _with_front(setup: ResolvedSetup, front: tuple[str, ...], field: str) -> ResolvedSetup:
    party, seats = setup.sides[0], set()
    for index, name in enumerate(front):
        named = seats_named(party.contestants, name)
        if not named:
            known = list(dict.fromkeys(each.name for each in party.contestants))
            raise names.unknown(name, known, "in the party", f"{field}[{index}]")
        seats.update(named)
    ranked = (
        replace(each, rank="front" if seat in seats else "back")
        for seat, each in enumerate(party.contestants)
    )
    return replace(setup, sides=(replace(party, contestants=tuple(ranked)), *setup.sides[1:]))
