"""One plain sentence for each event. It says only what the event holds, so a redacted event stays so."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import assert_never

from msgspec.structs import replace

from upperhand.schemas import events as e
from upperhand.schemas.position import Contest, Impact, Outcome, Strike
from upperhand.schemas.setups import ResolvedContestant

MOST_NAMED = 12

_FATIGUE_REASONS = {
    "effort": " for the effort",
    "unpaid_damage": " for the improvised blow",
    "tax": " as tax",
}


def names_in(contest: Contest) -> dict[str, str]:
    """What to call each contestant. Those who share a name are told apart by id."""
    return _names(contest.sheets)


def narrate(events: Iterable[e.Event], names: Mapping[str, str]) -> list[e.Event]:
    """Copies of the events, with their `text`."""
    teller = _Teller(names)
    return [replace(event, text=teller.tell(event)) for event in events]


def _names(sheets: tuple[ResolvedContestant, ...]) -> dict[str, str]:
    shared = Counter(sheet.name for sheet in sheets)
    return {each.id: each.name if shared[each.name] == 1 else f"{each.name} ({each.id})" for each in sheets}


def _joined(words: list[str]) -> str:
    if len(words) > MOST_NAMED:
        words = [*words[: MOST_NAMED - 1], f"{len(words) - MOST_NAMED + 1} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _points(by_trait: Mapping[str, int]) -> str:
    return _joined([f"{points} {trait}" for trait, points in by_trait.items()]) or "nothing"


def _sentence(clauses: list[str], quoted: str | None = None) -> str:
    text = "; ".join(clauses)
    return f'{text}: "{" ".join(quoted.split())}"' if quoted else f"{text}."


class _Teller:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = dict(names)

    def name(self, id_: str) -> str:
        return self._names.get(id_, id_)

    def tell(self, event: e.Event) -> str:
        match event:
            case e.Acted():
                target = self.name(event.target)
                return f"{self.name(event.actor)} {_move(event.attack, target)}{_roll(event)}."
            case e.Reacted():
                verb = "strikes back" if event.clash and event.attack else "reacts"
                weapon = f" with {event.attack.name}" if event.attack and event.attack.name else ""
                return f"{self.name(event.actor)} {verb}{weapon}{_roll(event)}; {_standing(-event.margin)}."
            case e.Effect():
                return self._effect(event)
            case e.InitiativeRolled():
                scores = {roll.actor: roll.score for roll in event.rolls}
                order = _joined([f"{self.name(id_)} {scores[id_]}" for id_ in event.order])
                alone = f"; only {self.name(event.turns[0])} acts" if event.turns != event.order else ""
                return f"Initiative for round {event.round}: {order}{alone}."
            case e.RoundEnded():
                return _sentence([f"Round {event.round} ends", *self._landed(event)])
            case e.Pushed():
                spent = {None: "chooses whether to push", 0: "does not push"}.get(
                    event.points, f"pushes by {event.points}"
                )
                return f"{self.name(event.actor)} {spent}; the margin is {event.margin}."
            case e.FatigueSpent():
                cost = f"pays {event.points} {event.trait}" if event.trait else "tires"
                return f"{self.name(event.actor)} {cost}{_FATIGUE_REASONS.get(event.reason or '', '')}."
            case e.Passed():
                return f"{self.name(event.actor)} passes."
            case e.Yielded():
                return f"{self.name(event.actor)} yields."
            case e.Petitioned():
                return _sentence(
                    [f"{self.name(event.actor)} asks to roll {event.skill or 'another skill'}"],
                    event.argument,
                )
            case e.Ruled():
                verb, skill = "lets" if event.granted else "does not let", event.skill or "another skill"
                return _sentence([f"The GM {verb} {self.name(event.actor)} roll {skill}"], event.reason)
            case e.Adjusted():
                return _sentence(
                    [f"By the GM's word, {self.name(event.actor)} {_adjustment(event)}"], event.reason
                )
            case e.Joined():
                self._names = _names(event.contestants) | self._names
                verb = "joins" if len(event.contestants) == 1 else "join"
                return f"{_joined([self.name(each.id) for each in event.contestants])} {verb} {event.side}."
            case e.Noted():
                return _sentence(["The GM notes"], event.note)
            case e.Undone():
                return f"The GM takes back a step: play is as it stood after event {event.to}."
            case e.Forked():
                return "Play goes on from here as a new contest, with new rolls."
            case e.ContestStarted():
                sides = [side.name for side in event.setup.sides]
                versus = " against ".join(sides) if len(sides) == 2 else _joined(sides)
                return f"{event.setup.name or 'The contest'} begins: {versus}."
            case e.ContestEnded():
                return _ending(event.outcome)
            case _:
                assert_never(event)

    def _effect(self, event: e.Effect) -> str:
        if event.winner is None:
            first = "The exchange is a stand-off"
        else:
            first = f"{self.name(event.winner)} wins the exchange by {abs(event.margin)}"
        waiting = [f"{self._impact(impact)} when the round ends" for impact in event.deferred]
        return _sentence([first, *waiting, *self._landed(event)])

    def _landed(self, event: e.Landed) -> list[str]:
        clauses = [self._impact(landing) for landing in event.landed]
        if len(clauses) > MOST_NAMED:
            clauses = [f"{len(clauses)} effects land"]
        down = [self.name(id_) for id_ in event.out if id_ not in event.yielded]
        gave_up = [self.name(id_) for id_ in event.yielded]
        for who, one, many in ((down, "is out", "are out"), (gave_up, "yields", "yield")):
            if who:
                clauses.append(f"{_joined(who)} {one if len(who) == 1 else many}")
        return clauses

    def _impact(self, impact: Impact) -> str:
        if impact.kind == "advantage":
            return f"{impact.to} gains {'some' if impact.points is None else impact.points} advantage"
        who = self.name(impact.to)
        if impact.kind == "hindrance":
            return f"{who} is hindered" + ("" if impact.points is None else f" by {impact.points}")
        cause = " from the backfire" if impact.kind == "backfire" else ""
        if impact.points == 0:
            return f"{who} takes no damage"
        if impact.points is None:
            return f"{who} is hit{cause and ' by the backfire'}"
        lost = impact.lost if isinstance(impact, e.Landing) else None
        if lost and list(lost) != [impact.trait]:
            return f"{who} takes {impact.points} damage, losing {_points(lost)}"
        return f"{who} takes {impact.points} damage{f' to {impact.trait}' if impact.trait else ''}{cause}"


def _move(strike: Strike | None, target: str) -> str:
    if strike is None:
        return f"acts against {target}"
    weapon = f" with {strike.name}" if strike.name else ""
    return {
        "attack": f"attacks {target}{weapon}",
        "unpaid": f"improvises an attack on {target}",
        "reputation": f"leans on a reputation against {target}",
        "hindrance": f"tries to hinder {target}{weapon}",
    }[strike.kind]


def _roll(event: e.Rolled) -> str:
    details = [event.skill] if event.skill else []
    parts = event.parts or {}
    if event.card is not None:
        details.append("the face card" if event.card == "face" else f"card {event.card}")
    elif event.dice is not None and "die" in parts:
        details.append(f"{parts['die']} on {event.dice}" if event.faces else f"taking {event.dice}")
    if parts.get("effort"):
        details.append(f"effort {parts['effort']}")
    if parts.get("hindrance"):
        details.append(f"hindered by {-parts['hindrance']}")
    how = f" ({', '.join(details)})" if details else ""
    return f" and {'botches with' if event.botch else 'scores'} {event.score}{how}"


def _standing(lead: int) -> str:
    return "that is level" if lead == 0 else f"that is {abs(lead)} {'ahead' if lead > 0 else 'behind'}"


def _adjustment(event: e.Adjusted) -> str:
    changes = [
        event.lost is not None and f"loses {_points(event.lost)}",
        event.healed is not None and f"regains {_points(event.healed)}",
        event.hindrance is not None and f"is hindered by {event.hindrance}",
        event.modifier is not None and f"has a modifier of {event.modifier:+}",
        event.control is not None
        and ("plays by tactics" if event.control == "auto" else "is played by hand"),
        event.hidden is not None and ("is hidden" if event.hidden else "is revealed"),
        event.out is not None and ("is out" if event.out else "is back on their feet"),
    ]
    return _joined([change for change in changes if change]) or "is changed"


def _ending(outcome: Outcome) -> str:
    if outcome.reason == "ended_by_gm":
        return "The GM ends the contest" + (f" in favour of {outcome.winner}." if outcome.winner else ".")
    if outcome.winner is None:
        why = {"round_limit": "the rounds have run out", "last_standing": "nobody is left standing"}
        return f"The contest is a draw: {why.get(outcome.reason, 'the sides are level')}."
    how = "as the last side standing" if outcome.margin is None else f"by {outcome.margin}"
    return f"The contest is won by {outcome.winner}, {how}."
