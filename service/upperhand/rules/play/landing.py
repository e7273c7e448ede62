"""Effects land: points are lost or regained, conditions come and go, and some fall, flee or stand up."""

from collections.abc import Sequence
from typing import TypedDict

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import TEMPORARY, pools_of
from upperhand.rules.arithmetic import chips_moved, healing_of, pool_after
from upperhand.rules.play import conditions
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import after_losses, can_be_revived, is_down, losses, unhurt_value
from upperhand.schemas.play.events import Landed, Landing
from upperhand.schemas.play.position import Contest, ContestantPosition, Impact

AID_KINDS = ("heal", "cure", "grant")


class LandedFields(TypedDict):
    landed: tuple[Landing, ...]
    out: tuple[str, ...]
    yielded: tuple[str, ...]
    revived: tuple[str, ...]


def land(step: OpenStep, impacts: Sequence[Impact], contest: Contest | None = None) -> LandedFields:
    """What `impacts` do when they land together, in order, on `contest`: by default the step's."""
    if not impacts:
        return {"landed": (), "out": (), "yielded": (), "revived": ()}
    arrival = _Arrival(contest or step.contest)
    contest = arrival.contest
    landed = tuple(filter(None, map(arrival.take, impacts)))
    out, yielded = [], []
    for seat in arrival.hurt:
        sheet, fighter = contest.sheets[seat], arrival.fighter(seat)
        if fighter.out:
            continue
        if is_down(contest.setup.world, fighter.traits):
            out.append(sheet.id)
        elif step.plays_for(seat) and fighter.traits[contest.setup.harms] <= sheet.tactics.yield_at:
            out.append(sheet.id)
            yielded.append(sheet.id)
    for seat in arrival.broke:
        id_ = contest.sheets[seat].id
        if id_ in yielded:
            yielded.remove(id_)
        elif not (id_ in out or arrival.fighter(seat).out):
            out.append(id_)
    if out:
        landed = tuple(each for each in landed if not (each.kind == "inflict" and each.to in out))
    return {"landed": landed, "out": tuple(out), "yielded": tuple(yielded), "revived": tuple(arrival.revived)}


def land_in(event: Landed, step: OpenStep, impacts: Sequence[Impact], contest: Contest | None = None) -> None:
    """Adds to the event what `land` gives."""
    more = land(step, impacts, contest)
    event.landed += more["landed"]
    event.out += more["out"]
    event.yielded += more["yielded"]
    event.revived += more["revived"]


class _Arrival:
    """Keeps each contestant as the effects so far have left them."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.hurt: dict[int, None] = {}
        self.broke: list[int] = []
        self.revived: list[str] = []
        self._changed: dict[int, ContestantPosition] = {}

    def fighter(self, seat: int) -> ContestantPosition:
        return self._changed.get(seat) or self.contest.fighters[seat]

    def take(self, impact: Impact) -> Landing | None:
        """None if it finds nothing to act on."""
        if impact.kind in ("damage", "backfire", "ongoing_damage"):
            return self._damage(impact)
        landing = Landing(**asdict(impact))
        if impact.kind == "advantage":
            return landing
        seat = self.contest.seats[impact.to]
        match impact.kind:
            case "heal" | "ongoing_healing":
                return self._heal(seat, landing)
            case "chips":
                return self._chips(self.contest.seats[impact.by], seat, landing)
            case "hindrance":
                points = max(impact.points or 0, self.fighter(seat).hindrance)
                self._changed[seat] = replace(self.fighter(seat), hindrance=points)
                return replace(landing, points=points)
            case "cure" | "grant" | "inflict":
                return self._condition(seat, landing)
            case _:
                return self._gain(seat, landing)

    def _chips(self, by: int, to: int, landing: Landing) -> Landing:
        winner, loser = self.fighter(by), self.fighter(to)
        won, lost = winner.chips or 0, loser.chips or 0
        moved = chips_moved(landing.points or 0, won, lost)
        self._changed[by], self._changed[to] = (
            replace(winner, chips=won + moved),
            replace(loser, chips=lost - moved),
        )
        if moved and moved == lost:
            self.broke.append(to)
        return replace(landing, points=moved)

    def _damage(self, hit: Impact) -> Landing:
        world, seat = self.contest.setup.world, self.contest.seats[hit.to]
        fighter, points, lost, pool, absorbed = self.fighter(seat), hit.points or 0, {}, None, 0
        if (
            fighter.pools
            and hit.trait == self.contest.setup.harms
            and (pool := names.find(TEMPORARY, fighter.pools))
        ):
            absorbed = min(points, fighter.pools[pool])
            fighter = replace(fighter, pools=fighter.pools | {pool: fighter.pools[pool] - absorbed})
        if points > absorbed:
            lost = losses(world, fighter.traits, hit.trait or "", points - absorbed)
            self.hurt[seat] = None
            fighter = replace(fighter, traits=after_losses(world, fighter.traits, lost))
        self._changed[seat] = fighter
        return Landing(
            kind=hit.kind,
            by=hit.by,
            to=hit.to,
            points=hit.points,
            trait=hit.trait,
            ability=hit.ability,
            damage_kind=hit.damage_kind,
            lost=lost,
            pool=pool if absorbed else None,
            absorbed=absorbed,
        )

    def _gain(self, seat: int, landing: Landing) -> Landing | None:
        """Its `points` become the real change."""
        fighter = self.fighter(seat)
        name = names.find(landing.pool or "", (*fighter.pools, TEMPORARY))
        if name is None:
            return None
        left, own = fighter.pools.get(name, 0), pools_of(self.contest.sheets[seat]).get(name)
        is_temporary = names.find(name, [TEMPORARY]) is not None
        after = pool_after(left, landing.points or 0, own.size if own else 0, is_temporary)
        self._changed[seat] = replace(fighter, pools=fighter.pools | {name: after})
        return replace(landing, pool=name, points=after - left) if after != left else None

    def _heal(self, seat: int, landing: Landing) -> Landing | None:
        contest, fighter, vital = self.contest, self.fighter(seat), self.contest.setup.harms
        if not (fighter.stands or (landing.revives and can_be_revived(contest, seat))):
            return None
        left, tired = fighter.traits[vital], fighter.fatigue.get(vital, 0)
        healed = healing_of(
            landing.points or 0, left, unhurt_value(contest.setup.world, contest.sheets[seat], vital)
        )
        if healed:
            self.revived += [landing.to] if fighter.out else []
            self._changed[seat] = replace(
                fighter,
                traits=fighter.traits | {vital: left + healed},
                fatigue=fighter.fatigue | {vital: max(0, tired - healed)},
                out=None,
            )
        elif landing.kind == "ongoing_healing":
            return None
        return replace(landing, healed=healed, healed_fatigue=min(healed, tired))

    def _condition(self, seat: int, landing: Landing) -> Landing | None:
        fighter, given = self.fighter(seat), landing.condition
        old = conditions.among(fighter.conditions, given.name if given else landing.cured or "")
        if not fighter.stands or not (given or old):
            return None
        # A new condition takes the spelling of the one that it replaces, so that the fold compares no names.
        given = replace(given, name=old.name) if given and old else given
        kept = tuple(each for each in fighter.conditions if each is not old)
        self._changed[seat] = replace(fighter, conditions=(*kept, given) if given else kept)
        return replace(landing, condition=given, cured=old.name if old and not given else None)
