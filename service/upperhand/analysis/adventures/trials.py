"""One trial of an adventure, scene by scene."""

from collections.abc import Iterable

from upperhand.analysis.adventures.drain import daily_uses
from upperhand.analysis.adventures.results import next_name
from upperhand.rules import names
from upperhand.rules.adventure.party import Carried
from upperhand.rules.adventure.trial import PlayedScene, first_contest, played_scenes
from upperhand.rules.labels import labels
from upperhand.rules.play.traits import is_down, unhurt_value
from upperhand.schemas.errors import NotFound
from upperhand.schemas.jobs.adventure_runs import AdventureTrial, TrialHero, TrialScene
from upperhand.schemas.setup.adventures import ResolvedAdventure


def adventure_trial(adventure: ResolvedAdventure, seed: int, trial: int) -> AdventureTrial:
    return trial_of(adventure, trial, played_scenes(adventure, seed, trial))


def trial_of(adventure: ResolvedAdventure, trial: int, played: Iterable[PlayedScene]) -> AdventureTrial:
    scenes = [_scene(adventure, each) for each in played]
    return AdventureTrial(
        trial=trial, ending="victory" if scenes[-1].then == "victory" else "defeat", scenes=scenes
    )


def check_scene(trial: AdventureTrial, index: int, field: str = "index") -> None:
    """Refuse a scene of which the trial has no log."""
    logged = [scene for scene in trial.scenes if scene.events]
    if all(scene.index != index for scene in logged):
        played = names.listing(f"{scene.index} ({scene.name})" for scene in logged) or "none"
        raise NotFound(
            f"trial {trial.trial} played no contest as scene {index}; it played {played}", field=field
        )


def _scene(adventure: ResolvedAdventure, played: PlayedScene) -> TrialScene:
    scene, end = adventure.scenes[played.number], played.end
    after, rounds = _party(adventure, played.left), end.round if end else 0
    if scene.rest:
        what = f"the party takes a {scene.rest} rest" if isinstance(scene.rest, str) else "the party rests"
    elif end is None:
        what = "nobody can stand"
    else:
        what = f"{'won' if played.won else 'lost'} in {rounds} round{'' if rounds == 1 else 's'}"
    state = ", ".join(f"{hero.label} {_state(hero)}" for hero in after)
    return TrialScene(
        index=played.number,
        name=scene.name,
        kind="rest" if scene.rest else "contest",
        won=played.won,
        rounds=rounds,
        events=end.version if end else 0,
        then=next_name(adventure, played.then),
        before=_party(adventure, played.entered),
        after=after,
        text=f"{scene.name}: {what}. {state}.",
    )


def _state(hero: TrialHero) -> str:
    return "dead" if hero.dead else "down" if hero.down else f"{hero.left} of {hero.unhurt}"


def _party(adventure: ResolvedAdventure, carried: tuple[Carried, ...]) -> list[TrialHero]:
    first = first_contest(adventure)
    sheets = first.sides[0].contestants
    return [
        TrialHero(
            id=sheet.id,
            label=label,
            left=own.traits[first.harms],
            unhurt=unhurt_value(first.world, sheet, first.harms),
            down=is_down(first.world, own.traits),
            uses=daily_uses(sheet, own),
            dead=bool(own.standing and own.standing.dead),
        )
        for sheet, label, own in zip(sheets, labels(sheets), carried, strict=True)
    ]
