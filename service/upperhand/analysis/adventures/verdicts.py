"""An adventure's tally in a game master's words."""

from msgspec.structs import replace

from upperhand.analysis.adventures.drain import Drain, drain_of
from upperhand.analysis.counting.tallies import as_tally
from upperhand.analysis.simulations.aims import left_for_last
from upperhand.analysis.simulations.verdicts import AS_WRITTEN, share, side_verdict, with_unplayed
from upperhand.rules.adventure.trial import first_contest
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.jobs.simulations import Verdict
from upperhand.schemas.jobs.tally import AdventureTally
from upperhand.schemas.setup.adventures import ResolvedAdventure

# A scene that takes less of the party than this is not said to drain it.
LEAST_DRAIN = 0.01


def adventure_verdict(
    adventure: ResolvedAdventure, tally: AdventureTally, tactics: str = AS_WRITTEN
) -> Verdict:
    """A fight's verdict on the whole day, and then the scene that kills and the one that drains."""
    every = {scene.setup.stakes for scene in adventure.scenes if scene.setup}
    # A goal is that of one scene.
    party = replace(first_contest(adventure).sides[0], goal=None)
    verdict = side_verdict(party, as_tally(tally), 0, tactics, "damage" if "damage" in every else "advantage")
    caused = _defeats_caused(adventure, tally)
    killer = caused.index(max(caused))
    sentences = [verdict.text]
    if defeats := caused[killer]:
        scene, reached = adventure.scenes[killer], tally.scenes[killer].reached
        verb = "kills" if scene.setup and scene.setup.stakes == "damage" else "stops them"
        sentences.append(
            f"The scene that {verb} is {scene.name}: it defeats {share(defeats, reached)} of "
            f"those who reach it, which is {share(defeats, tally.trials - tally.victories)} of all defeats."
        )
        if scene.setup and tactics == AS_WRITTEN and (aim := left_for_last(scene.setup, 0)):
            sentences.append(aim)
        verdict = replace(verdict, deadliest_scene=scene.name)
    if found := _most_draining(adventure, tally):
        name, drain = found
        what = "spell slots" if tally.toll else "daily uses"
        uses = f" and {drain.uses:.1f} of their {drain.most_uses} {what}" if drain.uses else ""
        sentences.append(
            f"The scene that drains is {name}: it takes {share(drain.health)} of their health{uses}."
        )
        verdict = replace(verdict, draining_scene=name)
    if (toll := tally.toll) and (toll.slots or toll.hit_dice):
        sums = ((toll.slots, "spell slots"), (toll.hit_dice, "hit dice"))
        spent = " and ".join(f"{total / tally.trials:.1f} {what}" for total, what in sums if total)
        sentences.append(f"In all they spend {spent}.")
    stalled = [
        f"In {scene.name}: {warning} A draw is lost."
        for scene, counted in zip(adventure.scenes, tally.scenes, strict=True)
        if counted.fight
        for warning in round_limit_warnings(counted.fight.round_limit, counted.fight.trials)
    ]
    verdict = replace(verdict, text=" ".join(sentences), warning=" ".join(stalled) or None)
    played = zip(adventure.scenes, (each.fight for each in tally.scenes), strict=True)
    # A brief count has no endings.
    return with_unplayed(
        verdict, [(scene.setup, fight) for scene, fight in played if scene.setup and fight and fight.endings]
    )


def _defeats_caused(adventure: ResolvedAdventure, tally: AdventureTally) -> list[int]:
    """By scene.

    A party that comes with nobody standing is put down to the last scenes that felled it whole.
    """
    caused = [scene.defeats for scene in tally.scenes]
    felled: dict[int, int] = {}
    for index, (scene, counted) in enumerate(zip(adventure.scenes, tally.scenes, strict=True)):
        fight = counted.fight
        unplayed = counted.reached - (fight.trials if fight else 0) if scene.setup else 0
        for earlier in reversed(felled):
            moved = min(unplayed, felled[earlier])
            felled[earlier] -= moved
            caused[earlier] += moved
            caused[index] -= moved
            unplayed -= moved
        if fight and fight.details and isinstance(scene.if_lost, int):
            felled[index] = fight.details.all_down[0]
    return caused


def _most_draining(adventure: ResolvedAdventure, tally: AdventureTally) -> tuple[str, Drain] | None:
    """Over all trials, of the scenes that another contest can follow: what the last one takes is never
    missed.
    """
    leads_on: dict[int | str, bool] = {"victory": False, "defeat": False}
    drains = []
    for index, scene in reversed(list(enumerate(adventure.scenes))):
        is_followed = leads_on[scene.if_won] or leads_on[scene.if_lost]
        leads_on[index] = is_followed or scene.setup is not None
        drain = drain_of(adventure, index, tally.scenes[index]) if is_followed else None
        if drain and drain.share >= LEAST_DRAIN:
            drains.append((drain.share * tally.scenes[index].reached, scene.name, drain))
    return max(drains)[1:] if drains else None
