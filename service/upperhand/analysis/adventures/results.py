"""From an adventure's tally to its result."""

from typing import Any

from msgspec.structs import asdict

from upperhand.analysis.adventures.drain import drain_of
from upperhand.analysis.adventures.verdicts import adventure_verdict
from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import as_tally
from upperhand.analysis.simulations.contestants import left_of
from upperhand.analysis.simulations.results import notable_trials, result_of, rounds_of, table_time
from upperhand.rules.adventure.trial import first_contest
from upperhand.rules.labels import labels
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.jobs.adventure_runs import AdventureResult, HeroResult, SceneHero, SceneResult
from upperhand.schemas.jobs.simulations import MINUTES_PER_EXCHANGE
from upperhand.schemas.jobs.tally import AdventureTally, HeroTally, SceneTally, Toll
from upperhand.schemas.setup.adventures import Ending, ResolvedAdventure


def adventure_result(
    adventure: ResolvedAdventure, tally: AdventureTally, minutes_per_exchange: float = MINUTES_PER_EXCHANGE
) -> AdventureResult:
    whole = as_tally(tally)
    fights = [scene.fight for scene in tally.scenes if scene.fight]
    return AdventureResult(
        wins=tally.victories,
        win_rate=tally.victories / tally.trials,
        interval=wilson(tally.victories, tally.trials),
        scenes=[_scene(adventure, tally, index, minutes_per_exchange) for index in range(len(tally.scenes))],
        heroes=_heroes(adventure, tally.heroes, tally.trials),
        rounds=rounds_of(whole),
        table_time=table_time(fights, tally.trials, minutes_per_exchange),
        notable=notable_trials(whole),
        verdict=adventure_verdict(adventure, tally),
        **_toll(tally.toll, tally.trials),
    )


def _toll(toll: Toll | None, trials: int) -> dict[str, Any]:
    if not (toll and trials):
        return {}
    return {
        "any_died_rate": toll.died / trials,
        "slots_spent": toll.slots / trials,
        "hit_dice_spent": toll.hit_dice / trials,
    }


def next_name(adventure: ResolvedAdventure, then: int | Ending) -> str:
    return adventure.scenes[then].name if isinstance(then, int) else then


def _scene(adventure: ResolvedAdventure, tally: AdventureTally, index: int, minutes: float) -> SceneResult:
    scene, counted = adventure.scenes[index], tally.scenes[index]
    reached, drain = counted.reached, drain_of(adventure, index, counted)
    return SceneResult(
        index=index,
        name=scene.name,
        kind="contest" if scene.setup else "rest",
        if_won=next_name(adventure, scene.if_won),
        if_lost=next_name(adventure, scene.if_lost),
        reached=reached,
        reached_rate=reached / tally.trials,
        win_rate=counted.won / reached if reached else None,
        interval=wilson(counted.won, reached) if reached else None,
        end_rate=(counted.victories + counted.defeats) / tally.trials,
        victory_rate=counted.victories / tally.trials,
        defeat_rate=counted.defeats / tally.trials,
        drain=drain.share if drain else None,
        heroes=_scene_heroes(adventure, counted, is_rest=scene.setup is None) if reached else [],
        fight=result_of(scene.setup, counted.fight, minutes) if scene.setup and counted.fight else None,
        **_toll(counted.toll, reached),
    )


def _heroes(adventure: ResolvedAdventure, counted: list[HeroTally], trials: int) -> list[HeroResult]:
    first = first_contest(adventure)
    sheets = first.sides[0].contestants
    return [
        HeroResult(
            id=sheet.id,
            name=sheet.name,
            label=label,
            left=left_of(hero.left, unhurt_value(first.world, sheet, first.harms)),
            uses={name: left / trials for name, left in hero.uses.items()},
            standing_rate=(trials - hero.down) / trials,
            dead_rate=hero.dead / trials if rules_of(first).has_stat_blocks else None,
        )
        for sheet, label, hero in zip(sheets, labels(sheets), counted, strict=True)
    ]


def _scene_heroes(adventure: ResolvedAdventure, scene: SceneTally, *, is_rest: bool) -> list[SceneHero]:
    fight = scene.fight
    # Where a contest is reached and not played, the whole party is down.
    unplayed = 0 if is_rest else scene.reached - (fight.trials if fight else 0)
    heroes = []
    for seat, hero in enumerate(_heroes(adventure, scene.heroes, scene.reached)):
        own = fight.details.contestants[seat] if fight and fight.details else None
        down, fell = (own.down, own.fell) if own else (0, 0)
        heroes.append(
            SceneHero(
                **asdict(hero),
                down_rate=(down + unplayed) / scene.reached,
                fell_rate=(fell + unplayed) / scene.reached,
            )
        )
    return heroes
