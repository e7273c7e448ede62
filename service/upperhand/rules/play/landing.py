"""Impacts land: points are lost, and some go down or give up."""

from typing import TypedDict

from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import after_losses, is_down, losses
from upperhand.schemas.events import Landing
from upperhand.schemas.position import Impact


class LandedFields(TypedDict):
    landed: tuple[Landing, ...]
    out: tuple[str, ...]
    yielded: tuple[str, ...]


def land(step: OpenStep, impacts: tuple[Impact, ...]) -> LandedFields:
    """What `impacts` do when they land together."""
    contest, world = step.contest, step.contest.setup.world
    hurt: dict[int, dict[str, int]] = {}
    hindrances: dict[int, int] = {}
    landed = []
    for impact in impacts:
        points, lost = impact.points or 0, None
        if impact.kind == "hindrance":
            seat = contest.seats[impact.to]
            points = hindrances[seat] = max(points, hindrances.get(seat, contest.fighters[seat].hindrance))
        elif impact.trait is not None:
            seat = contest.seats[impact.to]
            traits = hurt.get(seat, contest.fighters[seat].traits)
            lost = losses(world, traits, impact.trait, points)
            if points:
                hurt[seat] = after_losses(world, traits, lost)
        landed.append(
            Landing(
                kind=impact.kind, by=impact.by, to=impact.to, points=points, trait=impact.trait, lost=lost
            )
        )

    out, yielded = [], []
    for seat, traits in hurt.items():
        sheet = contest.sheets[seat]
        if contest.fighters[seat].out:
            continue
        if is_down(world, traits):
            out.append(sheet.id)
        elif step.plays_for(seat) and traits[contest.setup.harms] <= sheet.tactics.yield_at:
            out.append(sheet.id)
            yielded.append(sheet.id)
    return {"landed": tuple(landed), "out": tuple(out), "yielded": tuple(yielded)}
