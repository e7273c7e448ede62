"""Writes down what the steps do in one beat, as events."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal

from upperhand.rules.abilities.rows import HIT
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.fights import held_as
from upperhand.rules.d20.records import Fight, Fighter, Held, Move, Part, Rule, Status
from upperhand.rules.d20.sheets.notation import Term, text_of
from upperhand.schemas.commands import Edge
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest, Strike

Source = Literal["table", "server"]


def edge_named(edge: int) -> Edge | None:
    return None if edge == 0 else "advantage" if edge > 0 else "disadvantage"


def dice_text(parts: Sequence[Part], times: int) -> str:
    """In the order rolled. A part that names no kind is of the first one's."""
    terms = []
    for (size, sign, kind), run in groupby(parts, lambda part: (part.size, part.sign, part.kind_name)):
        same, named = list(run), kind or parts[0].kind_name
        count, flat = times * sum(part.count for part in same), sum(part.flat for part in same)
        terms.append(Term(count, size, sign, flat, "" if named == w.UNTYPED else named))
    return text_of(terms)


class Logbook:
    """`told` holds each event, with how many inputs the beat had had by then.

    What lands is gathered until the next event is due, and then told in the event that it belongs to.
    """

    def __init__(self, contest: Contest, fight: Fight) -> None:
        self._contest, self._fight, beat = contest, fight, contest.beat
        self.told: list[tuple[e.Event, int]] = []
        self.inputs: list[int] = []
        self.shown, self.totals = (list(beat.shown), list(beat.totals)) if beat else ([], [])
        self.touched: set[Fighter] = set()
        self.table_initiative: set[int] = set()
        self._stamp: dict[str, Any] = {"seq": 0, "step": 0, "round": fight.round}
        self._fired: dict[Fighter, dict[str, int]] = {}
        self._initiative: list[e.InitiativeRoll] = []
        self._due: tuple[Any, dict[str, Any]] | None = None
        self._cause: str | None = None
        self._earlier_cause: str | None = None
        self._margin: int | None = None
        self._damage: e.Roll | None = None
        self._level = self._d20_at = 0
        self._gather_anew()

    def id_of(self, fighter: Fighter) -> str:
        self.touched.add(fighter)
        return self._contest.sheets[fighter.seat].id

    def took(self, value: int) -> int:
        self.inputs.append(value)
        return value

    def shows(self, *, is_total: bool) -> None:
        self.shown.append(len(self.inputs))
        self.totals += [len(self.inputs)] * is_total

    def begins_d20(self) -> None:
        # A player who is asked for a save should first see what has led to it.
        self._flush(is_forced=False)
        self._d20_at = len(self.inputs)

    def _gather_anew(self) -> None:
        self._landed: list[e.Landing] = []
        self._lists: dict[str, list[str]] = {"out": [], "yielded": [], "revived": [], "died": []}

    def _tell(self, kind: Any, **fields: Any) -> None:
        self._flush(is_forced=False)
        self.told.append((kind(**self._stamp, **fields), len(self.inputs)))

    def _flush(self, *, is_forced: bool) -> None:
        """An exchange's effect waits for its damage, though a reaction may come between."""
        has_news = bool(self._landed or any(self._lists.values()))
        is_waiting = self._due and self._due[0] in (e.Effect, e.Aided) and not is_forced
        if has_news or (self._due and not is_waiting):
            kind, fields = self._due or (e.Triggered, {})
            lists: dict[str, Any] = {name: tuple(ids) for name, ids in self._lists.items()}
            self.told.append(
                (kind(**self._stamp, **fields, **lists, landed=tuple(self._landed)), len(self.inputs))
            )
            self._due = None
            self._gather_anew()

    def _expect(self, kind: type[e.Landed], **fields: Any) -> None:
        self._flush(is_forced=True)
        self._due, self._cause = (kind, fields), None

    def close(self) -> None:
        self._flush(is_forced=True)
        if self._initiative:
            order = tuple(map(self.id_of, self._fight.order))
            self._tell(e.InitiativeRolled, rolls=tuple(self._initiative), order=order, turns=order)

    def _land(self, kind: Any, by: Fighter, to: Fighter, **fields: Any) -> None:
        self._landed.append(
            e.Landing(kind=kind, by=self.id_of(by), to=self.id_of(to), ability=self._cause, **fields)
        )

    def _source(self, place: int) -> Source:
        return "table" if place in self.shown else "server"

    def _d20(self, natural: int, bonus: int, edge: int, owner: Fighter) -> dict[str, Any]:
        fired = self._fired.pop(owner, {})
        added = {name: points for name, points in fired.items() if points}
        rolled = {
            "dice": "2d20" if edge else "1d20",
            "faces": tuple(self.inputs[self._d20_at : self._d20_at + 1 + bool(edge)]),
            "edge": edge_named(edge),
            "parts": {"die": natural, "bonus": bonus - sum(added.values())} | added,
            "score": natural + bonus,
        }
        source = self._source(self._d20_at) if natural else "server"
        return {
            "actor": self.id_of(owner),
            "source": source,
            "abilities": tuple(fired),
            **(rolled if natural else {}),
        }

    def because(self, name: str) -> None:
        self._earlier_cause, self._cause = self._cause, name

    def resumed(self) -> None:
        """What lands next is of the cause before the last."""
        self._cause = self._earlier_cause

    def crowded(self, actor: Fighter) -> None:
        self._fired.setdefault(actor, {})["a foe within 5 feet"] = 0

    def fired(self, owner: Fighter, rule: Rule, added: int) -> None:
        self.touched.add(owner)
        if not rule.lands or rule.adds or rule.sways:
            own = self._fired.setdefault(owner, {})
            own[rule.name] = own.get(rule.name, 0) + added

    def spent(self, owner: Fighter, cell: int, points: int) -> None:
        self._flush(is_forced=True)
        name = owner.creature.cell_names[cell]
        self._tell(e.FatigueSpent, actor=self.id_of(owner), trait=name, points=points, reason="use")

    def afforded(self, owner: Fighter, rule: Rule, cell: int) -> None:
        name = (
            owner.creature.cell_names[cell]
            if cell >= 0
            else "reaction"
            if rule.takes_reaction
            else "bonus action"
        )
        self._tell(
            e.FatigueSpent, actor=self.id_of(owner), trait=name, points=1, reason="use", ability=rule.name
        )

    def countered(self, foe: Fighter, caster: Fighter, move: Move) -> None:
        self._cause = next(iter(self._fired.pop(foe, ())), None)
        self._land("countered", foe, caster, cured=move.name)

    def _action(self, move: Move) -> dict[str, Any]:
        strike = Strike(kind="attack", harms=w.HP, points=0, name=move.name, harmless=not move.parts)
        is_legendary = self._fight.stage == w.LEGENDARY and not self._fight.is_follow_up
        return {"attack": strike, "level": self._level or None, "legendary": is_legendary}

    def began(self, actor: Fighter, move: Move, level: int, targets: Sequence[Fighter]) -> None:
        self._flush(is_forced=True)
        self._level, self._cause, self._damage, ids = level, None, None, tuple(map(self.id_of, targets))
        self._fired.clear()
        if move.is_aid:
            self._expect(
                e.Aided,
                actor=self.id_of(actor),
                aid=move.name,
                targets=ids,
                success=True,
                level=level or None,
            )
        elif not move.rolls:
            save = w.SCORES[move.save] if move.save >= 0 else None
            self._tell(
                e.Acted,
                actor=self.id_of(actor),
                target=ids[0],
                targets=ids if ids[1:] else (),
                source="server",
                score=move.dc or None,
                save=save,
                **self._action(move),
            )

    def turned_to(self, actor: Fighter, move: Move, target: Fighter) -> None:
        self._flush(is_forced=True)
        self._exchange, self._margin, self._cause = (actor, target), None, None
        self._fired.clear()

    def attacked(
        self, actor: Fighter, move: Move, target: Fighter, natural: int, bonus: int, edge: int
    ) -> None:
        self._tell(
            e.Acted, target=self.id_of(target), **self._action(move), **self._d20(natural, bonus, edge, actor)
        )

    def defended(self, target: Fighter, armor: int, margin: int, kinds: int) -> None:
        fired, self._margin = self._fired.pop(target, {}), margin
        parts = {"ac": target.creature.ac} | {name: points for name, points in fired.items() if points}
        parts |= {"modifier": target.modifier} if target.modifier else {}
        self._tell(
            e.Reacted,
            actor=self.id_of(target),
            source="server",
            parts=parts,
            score=sum(parts.values()),
            margin=margin,
            abilities=tuple(fired),
            result="critical" if kinds & w.CRITICAL_HIT else "hit" if kinds & HIT else "miss",
        )
        self._fired.clear()

    def saved(
        self, saver: Fighter, score: int, dc: int, natural: int, bonus: int, edge: int, is_saved: bool
    ) -> None:
        margin, is_death = dc - natural - bonus if natural else None, score < 0
        self._margin = margin
        self._tell(
            e.Reacted,
            **self._d20(natural, bonus, edge, saver),
            margin=margin,
            save="death" if is_death else w.SCORES[score],
            dc=dc,
            against=None if is_death else self._cause,
            result="saved" if is_saved else "failed",
        )

    def saved_after_all(self, saver: Fighter, is_saved: bool) -> None:
        if fired := self._fired.pop(saver, None):
            result = "saved" if is_saved else "failed"
            self._margin = None
            self._tell(
                e.Reacted, actor=self.id_of(saver), source="server", abilities=tuple(fired), result=result
            )

    def decided(self, is_hit: bool) -> None:
        actor, target = map(self.id_of, self._exchange)
        self._expect(
            e.Effect, actor=actor, target=target, margin=self._margin, winner=actor if is_hit else target
        )

    def rolled(self, parts: Sequence[Part], times: int, added: int) -> None:
        first = len(self.inputs) - times * sum(part.count for part in parts)
        faces, is_total = iter(self.inputs[first:]), first in self.totals
        total = sum(
            part.sign * sum(next(faces) for _ in range(part.count * times)) + part.flat for part in parts
        )
        self._damage = e.Roll(
            source=self._source(first),
            dice=dice_text(parts, times),
            faces=None if is_total else tuple(self.inputs[first:]),
            total=total,
        )

    def hurt(self, by: Fighter, target: Fighter, points: int, lost: int, soaked: int) -> None:
        fired = {**self._fired.pop(by, {}), **self._fired.pop(target, {})}
        is_blow = bool(self._due and self._due[0] is e.Effect and not self._landed)
        if self._due and is_blow:
            self._due[1].update(damage_roll=self._damage, parts=fired or None)
        roll = None if is_blow else self._damage
        self._land(
            "damage", by, target, points=points, trait=w.HP, lost={w.HP: lost}, absorbed=soaked, roll=roll
        )

    def healed(self, by: Fighter, target: Fighter, points: int, healed: int, is_revived: bool) -> None:
        if self.id_of(target) in self._lists["out"]:
            self._flush(is_forced=True)
        roll = None if self._cause else self._damage
        self._land("heal", by, target, points=points, trait=w.HP, healed=healed, roll=roll)
        self._lists["revived"] += [self.id_of(target)] * is_revived

    def drained(self, by: Fighter, target: Fighter, points: int) -> None:
        self._land("drain", by, target, points=points)

    def gained(self, by: Fighter, target: Fighter, pool: int, change: int) -> None:
        if change:
            self._land(
                "gain",
                by,
                target,
                pool=target.creature.cell_names[pool] if pool >= 0 else w.TEMPORARY,
                points=change,
            )

    def recharged(self, holder: Fighter, move: Move, shown: int) -> None:
        roll = e.Roll(source="server", dice="1d6", faces=(shown,))
        self._land("recharge", holder, holder, pool=move.name, points=int(shown >= move.recharge), roll=roll)

    def gave(self, target: Fighter, held: Held) -> None:
        condition = held_as(held.status.definition, held.until, self.id_of(held.source))
        self._land(
            "grant" if held.source.side is target.side else "inflict",
            held.source,
            target,
            condition=condition,
        )

    def shrugged_off(self, source: Fighter, target: Fighter, status: Status) -> None:
        self._land("immune", source, target, cured=status.definition.name)

    def ended(self, holder: Fighter, held: Held) -> None:
        self._land("cure", holder, holder, cured=held.status.definition.name)

    def fell(self, fighter: Fighter) -> None:
        self._lists["out"].append(self.id_of(fighter))

    def fled(self, fighter: Fighter) -> None:
        if self._due or self._landed:
            self.fell(fighter)
            self._lists["yielded"].append(self.id_of(fighter))
        else:
            self._tell(e.Yielded, actor=self.id_of(fighter))

    def died(self, fighter: Fighter) -> None:
        self._lists["died"].append(self.id_of(fighter))

    def passed(self, actor: Fighter) -> None:
        self._tell(e.Passed, actor=self.id_of(actor))

    def turn_ended(self, holder: Fighter) -> None:
        if self._landed and not self._due:
            self._due = (e.Turned, {"ended": (self.id_of(holder),)})
        self.touched.add(holder)
        self._flush(is_forced=True)

    def turn_started(self, holder: Fighter) -> None:
        self._expect(e.Turned, started=(self.id_of(holder),))

    def rolled_initiative(self, fighter: Fighter, natural: int, bonus: int) -> None:
        self._initiative.append(
            e.InitiativeRoll(
                actor=self.id_of(fighter),
                source="table" if fighter.seat in self.table_initiative else "server",
                dice="1d20",
                faces=(natural,),
                parts={"die": natural, "bonus": bonus},
                score=natural + bonus,
            )
        )

    def round_ended(self) -> None:
        fight = self._fight
        come = (each for each, was in zip(fight.fighters, self._contest.fighters, strict=True) if was.absent)
        arrived = tuple(self.id_of(each) for each in come if each.status == w.STANDING)
        if self._due:
            self._flush(is_forced=True)
        order = tuple(self._contest.sheets[each.seat].id for each in fight.order if fight.is_reordered)
        self._due = (e.RoundEnded, {"last": fight.stage == w.OVER, "arrived": arrived, "order": order})
