"""One plain sentence for each event. It says only what the event holds, so a redacted event stays so."""

from collections.abc import Callable, Iterable, Mapping
from typing import assert_never

from msgspec.structs import replace

from upperhand.formats.telling import d20, sums
from upperhand.formats.telling.abilities import ENDS
from upperhand.formats.telling.cast import Cast
from upperhand.formats.telling.wording import MOST_NAMED, count, joined
from upperhand.rules.labels import labels
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest, HeldCondition, Impact, Outcome, Strike, Team

SECRET_NOTE = "The GM makes a secret note"
_OVERRULED = " The GM has overruled the rules."

_FATIGUE_REASONS = {
    "effort": " for the effort",
    "unpaid_damage": " for the improvised blow",
    "tax": " as tax",
}


def names_in(contest: Contest) -> dict[str, str]:
    """What to call each contestant, by id. Copies are numbered: "Goblin 2"."""
    return Cast(contest)


def narrate(events: Iterable[e.Event], names: Mapping[str, str], *, with_sums: bool = False) -> list[e.Event]:
    """Copies of the events, with their `text`. `with_sums` gives every part of a score and of a blow."""
    teller = _Teller(names, with_sums)
    return [replace(event, text=teller.tell(event) + _OVERRULED * event.overruled) for event in events]


def as_logged(events: Iterable[e.Event], contest: Contest) -> list[e.Event]:
    """The events as every log shows them. `contest` is as it stood at the last of them, or later."""
    return narrate(events, names_in(contest), with_sums=True)


def _points(by_trait: Mapping[str, int]) -> str:
    return joined([f"{points} {trait}" for trait, points in by_trait.items()]) or "nothing"


def _paying(points: Mapping[str, int]) -> str:
    return f", paying {_points(points)}" if points else ""


def _sentence(clauses: list[str], quoted: str | None = None) -> str:
    text = "; ".join(clauses)
    return f'{text}: "{" ".join(quoted.split())}"' if quoted else f"{text}."


def _aside(words: str) -> str:
    return f" ({words})" if words else ""


class _Teller:
    def __init__(self, names: Mapping[str, str], with_sums: bool) -> None:
        self._names, self._with_sums = names, with_sums
        self._newcomers: dict[str, str] = {}
        self._seq = 0
        setup = names.setup if isinstance(names, Cast) else None
        self._advantage = (setup and setup.advantage_name) or "advantage"
        self._leaving = ("flees", "flee") if setup and setup.stakes == "damage" else ("yields", "yield")
        self._goals = {side.name: side.goal for side in setup.sides} if setup else {}

    def name(self, id_: str) -> str:
        if isinstance(self._names, Cast):
            return self._names.at(id_, self._seq)
        return self._names.get(id_) or self._newcomers.get(id_, id_)

    def names(self, ids: Iterable[str]) -> str:
        return joined([self.name(id_) for id_ in ids])

    def tell(self, event: e.Event) -> str:
        self._seq = event.seq
        sighting = self._who(event.revealed, "comes into view. ", "come into view. ")
        return "".join([*sighting, self._tell(event)])

    def _tell(self, event: e.Event) -> str:
        if event.beat and (clauses := d20.clauses(event, self.names)):
            return _sentence(clauses, getattr(event, "flavor", None))
        match event:
            case e.Acted():
                move = _move(event.attack, self.names(event.targets or [event.target]))
                lead = f"{self.name(event.actor)}{', in a counter-blow,' * bool(event.counter)}"
                return _sentence(
                    [f"{lead} {move}{self._roll(event)}", *self._fired(event.fired)], event.flavor
                )
            case e.Reacted():
                verb = "strikes back" if event.clash and event.attack else "reacts"
                weapon = f" with {event.attack.name}" if event.attack and event.attack.name else ""
                reaction = f"{self.name(event.actor)} {verb}{weapon}{self._roll(event)}"
                return _sentence(
                    [reaction, *self._fired(event.fired), _standing(-(event.margin or 0))], event.flavor
                )
            case e.Effect():
                return self._effect(event)
            case e.Aided():
                return self._aid(event)
            case e.DamageRolled():
                return f"{self.name(event.actor)} rolls for damage."
            case e.InitiativeEntered():
                return _sentence(
                    self._who(event.rolls, "is ready for initiative", "are ready for initiative")
                )
            case e.InitiativeRolled():
                return self._initiative(event)
            case e.Reordered():
                return self._reordered(event)
            case e.RoundEnded():
                return self._round_end(event)
            case e.Turned():
                return self._turn(event)
            case e.Pushed():
                spent = {None: "chooses whether to push", 0: "does not push"}.get(
                    event.points, f"pushes by {event.points}"
                )
                return f"{self.name(event.actor)} {spent}; the margin is {event.margin}."
            case e.FatigueSpent():
                cost = f"pays {event.points} {event.trait}" if event.trait else "tires"
                return f"{self.name(event.actor)} {cost}{_FATIGUE_REASONS.get(event.reason or '', '')}."
            case e.Passed():
                verb = "is stunned, and loses the turn" if event.stunned else "passes"
                return f"{self.name(event.actor)} {verb}."
            case e.Yielded():
                return f"{self.name(event.actor)} {self._leaving[0]}."
            case e.Petitioned():
                return _sentence([f"{self.name(event.actor)} asks to {_asked(event)}"], event.argument)
            case e.Ruled():
                verb = "lets" if event.granted else "does not let"
                return _sentence([f"The GM {verb} {self.name(event.actor)} {_asked(event)}"], event.reason)
            case e.Adjusted():
                return _sentence(
                    [f"By the GM's word, {self.name(event.actor)} {_adjustment(event)}"]
                    if not (event.by or "").startswith("player")
                    else [f"{self.name(event.actor)} now {_adjustment(event)}"],
                    event.reason,
                )
            case e.Joined():
                ids = [each.id for each in event.contestants]
                self._newcomers |= zip(ids, labels(event.contestants), strict=True)
                joining = self._who(ids, f"joins {event.side}", f"join {event.side}")
                return _sentence([*joining, *self._entering(event)])
            case e.ContestAdjusted():
                return _sentence([f"The GM {_contest_adjustment(event)}"], event.reason)
            case e.TimedOut():
                return f"Time is up{f' for {self.names(event.late)}' * bool(event.late)}, so tactics move."
            case e.Noted():
                lead = SECRET_NOTE if event.secret else "The GM notes"
                return _sentence([lead], event.note)
            case e.Undone():
                return f"The GM takes back a step: play is as it stood after event {event.to}."
            case e.Reopened():
                return (
                    f"The GM reopens the contest, with new rolls: play is as it stood after event {event.to}."
                )
            case e.Forked():
                return "Play goes on from here as a new contest, with new rolls."
            case e.ContestStarted():
                sides = [side.name for side in event.setup.sides]
                versus = " against ".join(sides) if len(sides) == 2 else joined(sides)
                ahead = [
                    f"{side.name} has a head start of {side.head_start}"
                    for side in event.setup.sides
                    if side.head_start
                ]
                begins = f"{event.setup.name or 'The contest'} begins: {versus}"
                return _sentence([begins, *ahead, *self._entering(event), *self._teams(event.teams)])
            case e.ContestEnded():
                return _ending(event.outcome, self._goals.get(event.outcome.winner or ""))
            case e.Triggered() | e.Asked():
                return _sentence(d20.clauses(event, self.names) or [])
            case _:
                assert_never(event)

    def _who(self, ids: Iterable[str], one: str, many: str) -> list[str]:
        """A clause about these contestants, if there are any."""
        listed = list(ids)
        return [f"{self.names(listed)} {one if len(listed) == 1 else many}"] if listed else []

    def _roll(self, event: e.Rolled) -> str:
        how = sums.whole_roll(event) if self._with_sums else sums.brief_roll(event)
        verb = "botches with" if event.botch else "scores"
        return f" and {verb} {event.score}{_aside(how)}{_paying(event.spent)}"

    def _entering(self, event: e.ContestStarted | e.Joined) -> list[str]:
        cast = (
            event.contestants
            if isinstance(event, e.Joined)
            else [each for side in event.setup.sides for each in side.contestants]
        )
        held = [
            f"{self.name(id_)} has {joined([each.name for each in conditions])}"
            for id_, conditions in event.conditions.items()
        ]
        return [
            *self._who((each.id for each in cast if each.surprised), "is surprised", "are surprised"),
            *self._who(event.absent, "is yet to come", "are yet to come"),
            *(held if len(held) <= MOST_NAMED else [f"{len(held)} have conditions"]),
        ]

    def _initiative(self, event: e.InitiativeRolled) -> str:
        scores = {roll.actor: roll.score for roll in event.rolls}
        ranked = [(self.name(id_), scores[id_]) for id_ in event.order if id_ in scores]
        # "Goblin 1 6" would run two numbers together.
        link = " with " if any(name[-1:].isdigit() for name, _ in ranked) else " "
        order = joined([f"{name}{link}{score}" for name, score in ranked])
        clauses = [f"Initiative for round {event.round}: {order or 'as it stands'}"]
        if event.teams:
            clauses += self._teams(event.teams)
        elif event.turns != event.order:
            acting = self._who(event.turns, "acts", "act")
            clauses.append(f"only {acting[0]}" if acting else "nobody acts")
        return _sentence(clauses)

    def _reordered(self, event: e.Reordered) -> str:
        who = self.name(event.actor)
        if event.how == "placed":
            return f"By the GM's word, {who} has an initiative of {event.initiative}."
        if event.how == "next":
            return f"By the GM's word, {who} acts next{', in an extra turn' * event.extra}."
        others = f"{self.name(event.after)} has" if event.after else "the others have"
        return f"{who} delays until {others} acted."

    def _teams(self, teams: Iterable[Team]) -> list[str]:
        others = [each.actor for each in teams if each.actor and each.actor != each.leader]
        return [
            *self._who((each.leader for each in teams), "leads", "lead"),
            *self._who(others, "acts for their side", "act for their sides"),
        ]

    def _effect(self, event: e.Effect) -> str:
        if event.winner is None:
            first = "The exchange is a stand-off"
        else:
            first = f"{self.name(event.winner)} wins the exchange by {abs(event.margin or 0)}"
        if event.parts and "ploy" in event.parts:
            first += f", and the ploy adds {event.parts['ploy']}"
        summed = _aside(sums.blow(event)) if self._with_sums else ""
        return _sentence(
            [first, *self._results(event, lambda each: summed * (each.kind == "damage" and not each.ability))]
        )

    def _aid(self, event: e.Aided) -> str:
        whom = self.names(event.targets) if event.targets != (event.actor,) else "themselves"
        verb = "aids" if event.success else "fails to aid"
        checked = _aside(sums.check(event.check)) if event.check else ""
        first = f"{self.name(event.actor)} {verb} {whom}{f' with {event.aid}' if event.aid else ''}{checked}"
        paid = _paying({**event.fatigue, **event.spent})

        def rolled(impact: Impact) -> str:
            roll = event.heal_rolls.get(impact.to) if impact.kind == "heal" else None
            return _aside(sums.thrown(roll, impact.points)) if roll else ""

        return _sentence([first + paid, *self._results(event, rolled)], event.flavor)

    def _turn(self, event: e.Turned) -> str:
        ended, started = (
            [id_ for id_ in ids if id_ not in event.idle] for ids in (event.ended, event.started)
        )
        clauses = [
            *self._who([event.lapsed] if event.lapsed else [], "can no longer strike back", ""),
            *self._who((id_ for id_ in ended if id_ not in started), "ends their turn", "end their turns"),
            *self._who((id_ for id_ in started if id_ in ended), "has no turn", "have no turn"),
            *self._who(
                (id_ for id_ in started if id_ not in ended), "starts their turn", "start their turns"
            ),
        ]
        return _sentence([*(clauses or ["Play goes on"]), *self._results(event, lambda _: "")])

    def _fired(self, fired: Iterable[e.Fired]) -> list[str]:
        used = dict.fromkeys((each.by, each.ability, each.spend) for each in fired)
        return [
            f"{self.name(by)} uses {ability}{_aside(f'1 {pool}' if pool else '')}"
            for by, ability, pool in used
        ]

    def _round_end(self, event: e.RoundEnded) -> str:
        holders: dict[str, list[str]] = {}
        for id_, conditions in event.expired.items():
            for condition in conditions:
                holders.setdefault(condition, []).append(id_)
        over = [f"{condition} runs out for {self.names(ids)}" for condition, ids in holders.items()]
        results = self._results(event, lambda _: "")
        return _sentence(
            [
                f"Round {event.round} ends",
                *results,
                *over,
                *self._who(event.arrived, "arrives", "arrive"),
                *self._teams(event.teams),
            ]
        )

    def _results(self, event: e.Landed, explained: Callable[[Impact], str]) -> list[str]:
        waiting = event.deferred if isinstance(event, e.Effect | e.Aided) else ()
        clauses = [f"{clause} when the round ends" for clause in self._impacts(waiting, explained)]
        clauses += self._impacts(event.landed, explained)
        if len(clauses) > MOST_NAMED:
            clauses = [f"{len(clauses)} effects land{' when the round ends' if waiting else ''}"]
        fired = self._fired(event.fired)
        return [
            *(fired if len(fired) <= MOST_NAMED else [f"{len(fired)} abilities are used"]),
            *clauses,
            *self._who(event.revived, "is back on their feet", "are back on their feet"),
            *self._who((id_ for id_ in event.out if id_ not in event.yielded), "is out", "are out"),
            *self._who(event.yielded, *self._leaving),
        ]

    def _impacts(self, impacts: Iterable[Impact], explained: Callable[[Impact], str]) -> list[str]:
        """Those who get the same condition share a clause."""
        clauses: list[str] = []
        getters: dict[str, list[str]] = {}
        for impact in impacts:
            if impact.kind == "grant":
                getters.setdefault(_condition(impact.condition, impact.to), []).append(impact.to)
            else:
                clauses.append(f"{self._impact(impact)}{explained(impact)}")
        for condition, ids in getters.items():
            clauses += self._who(ids, f"gets {condition}", f"get {condition}")
        return clauses

    def _impact(self, impact: Impact) -> str:
        if impact.kind == "advantage":
            return f"{impact.to} gains {'some' if impact.points is None else impact.points} {self._advantage}"
        who = self.name(impact.to)
        match impact.kind:
            case "chips":
                most = "" if isinstance(impact, e.Landing) else "up to "
                return f"{self.name(impact.by)} takes {most}{count(impact.points or 0, 'chip')} from {who}"
            case "hindrance":
                return f"{who} is hindered" + ("" if impact.points is None else f" by {impact.points}")
            case "inflict" | "grant":
                return f"{who} gets {_condition(impact.condition, impact.to)}"
            case "cure":
                return f"{who} is rid of {impact.cured or 'a condition'}"
            case "heal" | "ongoing_healing":
                return f"{who} {_healing(impact)}"
            case "gain":
                points = impact.points or 0
                return f"{who} {'gains' if points > 0 else 'loses'} {abs(points)} {impact.pool}"
            case _:
                return f"{who} {_damage(impact)}"


def _damage(impact: Impact) -> str:
    cause = {"backfire": " from the backfire", "ongoing_damage": " from conditions"}.get(impact.kind, "")
    cause = f" from {impact.ability}" if impact.ability else cause
    if impact.points == 0:
        return "takes no damage"
    if impact.points is None:
        return f"is hit{cause.replace('from', 'by')}"
    lost = impact.lost if isinstance(impact, e.Landing) else None
    damage = " ".join(filter(None, (str(impact.points), impact.damage_kind, "damage")))
    if isinstance(impact, e.Landing) and impact.pool:
        lost = {impact.pool: impact.absorbed, **(lost or {})}
    if lost and list(lost) != [impact.trait]:
        return f"takes {damage}{cause * bool(impact.ability)}, losing {_points(lost)}"
    return f"takes {damage}{f' to {impact.trait}' if impact.trait else ''}{cause}"


def _healing(impact: Impact) -> str:
    cause = " from conditions" if impact.kind == "ongoing_healing" else ""
    healed = impact.healed if isinstance(impact, e.Landing) else impact.points
    if healed is None:
        return "is tended"
    if not healed:
        return "has nothing to heal"
    amount = f"{healed} {impact.trait}" if healed == impact.points else f"the last {healed} {impact.trait}"
    return f"regains {amount}{cause}"


def _condition(condition: HeldCondition | None, holder: str | None = None) -> str:
    if condition is None:
        return "a condition"
    ends: str = condition.ends or ""
    if holder and condition.source == holder:
        ends = ends.replace("source", "own")
    effects = [
        condition.stuns and "stunned",
        condition.modifier and f"{condition.modifier:+} to rolls",
        condition.armor and f"armor {condition.armor:+}",
        condition.damage and f"{condition.damage} damage a round",
        condition.heals and f"{condition.heals} healed a round",
        f"{ENDS[ends]} in round {condition.until}"
        if condition.ends
        else condition.until is not None and f"through round {condition.until}",
    ]
    return condition.name + _aside(", ".join(effect for effect in effects if effect))


def _move(strike: Strike | None, target: str) -> str:
    if strike is None:
        return f"acts against {target}"
    weapon = f" with {strike.name}" if strike.name else ""
    return {
        "attack": f"attacks {target}{weapon}",
        "unpaid": f"improvises an attack on {target}",
        "reputation": f"leans on a reputation against {target}",
        "ploy": f"tries {strike.name} against {target}",
        "hindrance": f"tries to hinder {target}{weapon}",
    }[strike.kind]


def _asked(event: e.Petitioned | e.Ruled) -> str:
    skill = event.skill or "another skill"
    if event.reputation:
        return f"use {skill} as a reputation"
    return f"roll {skill}{' on the next roll' if event.scope == 'next_roll' else ''}"


def _standing(lead: int) -> str:
    return "that is level" if lead == 0 else f"that is {abs(lead)} {'ahead' if lead > 0 else 'behind'}"


def _adjustment(event: e.Adjusted) -> str:
    if event.removed:
        return "is removed from the contest"
    changes = [
        event.name and f"is now called {event.name}",
        event.side and f"goes over to {event.side}",
        event.rank and f"moves to the {event.rank} rank",
        event.arrives and ("arrives" + f" in round {event.arrives}" * (event.arrives > event.round)),
        *(_revised(event, field) for field in event.changed),
        event.lost is not None and f"loses {_points(event.lost)}",
        event.healed is not None and _regained(event.healed),
        event.hindrance is not None and f"is hindered by {event.hindrance}",
        event.modifier is not None and f"has a modifier of {event.modifier:+}",
        *(f"has {name} at {left}" for name, left in event.pools.items()),
        *(f"has {count(left, 'use')} of {name} left" for name, left in event.uses.items()),
        (saves := event.death_saves)
        and f"has made {count(saves.successes, 'death save')} and failed {saves.failures}",
        event.cured and _rid_of(event.cured),
        event.conditions and f"gets {joined([_condition(each) for each in event.conditions])}",
        event.withdrawn and "loses what petitions won",
        event.control and ("plays by tactics" if event.control == "auto" else "is played by hand"),
        event.reacts and ("defends by tactics" if event.reacts == "auto" else "defends by hand"),
        event.hidden is not None and ("is hidden" if event.hidden else "is revealed"),
        event.unseen is not None and ("is unseen" if event.unseen else "comes into view"),
        event.meta is not None and "has new tabletop data",
        event.out is not None and ("is out" if event.out else "is back on their feet"),
    ]
    return joined([change for change in changes if change]) or "is changed"


def _rid_of(cured: tuple[str, ...]) -> str:
    return f"is {'no longer' if cured[0].startswith('without ') else 'rid of'} {joined(cured)}"


def _revised(event: e.Adjusted, field: str) -> str:
    if field == "drop":
        return "loses moves"
    words = {"ac": "AC", "max_hp": "maximum"}.get(field, field.replace("_", " "))
    value = getattr(event.command, field, None)
    if isinstance(value, dict) and value:
        return f"has {joined([f'{name} {level}' for name, level in value.items()])}"
    if isinstance(value, tuple) and value:
        return f"can use {joined([move.name for move in value])}"
    return f"has {words} {value}" if isinstance(value, int) else f"has a change of {words}"


def _contest_adjustment(event: e.ContestAdjusted) -> str:
    changes = [
        event.turn_seconds == 0 and "takes the clock away",
        event.turn_seconds and f"allows {_duration(event.turn_seconds)} for a move",
        event.clock and ("pauses the clock" if event.clock == "paused" else "starts the clock"),
        event.meta is not None and "changes the tabletop's data",
    ]
    return joined([change for change in changes if change])


def _duration(seconds: int) -> str:
    units = {"day": 24 * 3600, "hour": 3600, "minute": 60, "second": 1}
    return next(count(seconds // size, unit) for unit, size in units.items() if seconds % size == 0)


def _regained(healed: Mapping[str, int]) -> str:
    return f"regains {_points(healed)}" if any(healed.values()) else "has nothing to heal"


def _ending(outcome: Outcome, goal: str | None) -> str:
    if outcome.reason == "ended_by_gm":
        return "The GM ends the contest" + (f" in favour of {outcome.winner}." if outcome.winner else ".")
    if outcome.winner is None:
        why = {"round_limit": "the rounds have run out", "last_standing": "nobody is left standing"}
        return f"The contest is a draw: {why.get(outcome.reason, 'the sides are level')}."
    how = "as the last side standing" if outcome.margin is None else f"by {outcome.margin}"
    return f"The contest is won by {outcome.winner}, {how}" + (f": they {goal}." if goal else ".")
