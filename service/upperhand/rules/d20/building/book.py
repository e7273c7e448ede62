"""Numbers the names of one contest, and makes the records of its abilities and conditions."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.plain import rows_of
from upperhand.rules.abilities.rows import Bits, listed, row_fields, written_out
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building import weights
from upperhand.rules.d20.records import Gain, Part, Rule, Status
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.usual import standard_conditions
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import HeldCondition
from upperhand.schemas.setup.abilities import Tests
from upperhand.schemas.setup.sheets import Ability, Condition, Effects

_LATE = {"roll": "late_roll", "defend": "late_defend", "save": "late_save", "take": "late_take"}
_WITHOUT_OTHER = ("turn_start", "turn_end", "round_end")
SHARED_FIELDS = tuple(name for name in HeldCondition.__struct_fields__ if name in Condition.__struct_fields__)


def definition_of(held: Condition | HeldCondition) -> Condition:
    return Condition(**{name: getattr(held, name) for name in SHARED_FIELDS})


class Numbers(dict[str, int]):
    """Gives each name the next number."""

    def of(self, name: str) -> int:
        return self.setdefault(names.loose(name), len(self))


class Book:
    """A name has a bit only if some row tests it, so what is made of bits waits for `close`."""

    def __init__(self) -> None:
        self.kinds, self.marks = Bits("kinds", w.KINDS), Bits("conditions", w.MARKS)
        self.once = Bits("abilities that fire once in a turn")
        self.conditions, self.names = Numbers(), Numbers()
        self.pools = {names.loose(name): name for name in w.SLOTS}
        self.statuses: dict[bytes, Status] = {}
        self._rules: list[Rule] = []

    def pool(self, name: str) -> int:
        self.pools.setdefault(names.loose(name), name)
        if len(self.pools) > limits.POOL_NAMES:
            raise Invalid(
                f"a contest has at most {limits.POOL_NAMES} pools of different names; use fewer",
                field="pools",
            )
        return list(self.pools).index(names.loose(name))

    def parts(self, written: str | int | None, kind: str = "") -> list[Part]:
        return [
            Part(
                count=term.count_,
                size=term.size,
                sign=term.sign,
                flat=term.flat,
                kind=self.kinds.of(term.kind or kind),
                mean=int(100 * term.mean),
                kind_name=term.kind or kind,
            )
            for term in (() if written is None else notation.terms_of(written))
        ]

    def rules(self, abilities: Iterable[Ability | str], name: str) -> list[Rule]:
        """`name` is for those that have none."""
        return [self.rule(each, each.name or name) for each in written_out(abilities) if each.on != "always"]

    def rule(self, ability: Ability, name: str) -> Rule:
        tests, do, is_alone = ability.if_, ability.do, ability.on in _WITHOUT_OTHER
        is_optional = bool(ability.spend or ability.slot or ability.reaction or ability.bonus)
        trigger = _LATE.get(ability.on, ability.on) if is_optional else ability.on
        trigger = "natural" if trigger == "roll" and tests.natural else trigger
        echoes, is_dealing = do.damage == notation.DEALT, ability.on == "deal"
        rule = Rule(
            name=name,
            name_id=self.names.of(name),
            trigger=1 << w.TRIGGERS.index(trigger),
            once=self.once.tested(name) if ability.once else 0,
            chance=-1 if tests.chance is None else tests.chance,
            is_optional=is_optional,
            pool=-1 if ability.spend is None else self.pool(ability.spend),
            slot=ability.slot or 0,
            takes_reaction=ability.reaction,
            takes_bonus=ability.bonus,
            add_dice=self.parts(do.add if isinstance(do.add, str) else None),
            damage=self.parts(0 if echoes else do.damage, "" if is_dealing else do.kind or w.UNTYPED),
            echoes_damage=echoes,
            last_save=1 << w.LAST_SAVES.index(tests.last_save) if tests.last_save else 0,
            half=do.half,
            drains=do.drain,
            slays=do.slay,
            heal=self.parts(None if do.heal == notation.DEALT else do.heal),
            heals_dealt=do.heal == notation.DEALT,
            status=self.status(do.inflict),
            ends=[self.conditions.of(each) for each in listed(do.end)],
            gains=[
                Gain(
                    pool=-1 if names.find(pool, [w.TEMPORARY]) else self.pool(pool), amount=self.parts(amount)
                )
                for pool, amount in do.gain.items()
            ],
            uses=-1 if do.use is None else self.names.of(do.use),
            actions=do.actions or 0,
        )
        for field, value in row_fields(ability, self.kinds, self.marks).items():
            setattr(rule, field, value)
        rule.mean = sum(part.mean for part in rule.damage)
        rule.most_added = rule.adds + sum(part.count * part.size + part.flat for part in rule.add_dice)
        is_harmful = bool(rule.damage or do.inflict or do.slay or do.drain or do.use)
        is_helpful = do.heal is not None or bool(do.end or do.gain or do.actions)
        rule.lands = not is_dealing and (is_harmful or is_helpful)
        rule.provokes = rule.lands and bool(rule.damage or do.use)
        rule.harms_other = is_harmful and not is_alone and do.to != "self"
        rule.helps_other = not is_alone and do.to == "other"
        rule.other_saves = rule.harms_other if is_harmful else rule.helps_other
        if score := tests.fails or tests.passes:
            rule.save, rule.needs_pass = w.SCORES.index(score), bool(tests.passes)
            rule.dc, rule.dc_adds_damage = (tests.dc, False) if isinstance(tests.dc, int) else (5, True)
        self._rules.append(rule)
        return rule

    def status(self, condition: Condition | None) -> Status | None:
        if condition is None:
            return None
        key = msgspec.json.encode(condition)
        if key not in self.statuses:
            self.statuses[key] = self._status(condition)
        return self.statuses[key]

    def _status(self, condition: Condition) -> Status:
        sources = list({each.name: each for each in _with_standard(condition)}.values())
        rows = [*rows_of(condition, is_d20=True), *_repeated_save(condition), *condition.abilities]
        rules = self.rules(rows, condition.name)
        for each in sources:
            rules += self.rules(each.abilities, each.name)
            rows += each.abilities
        ends = condition.ends or "source_turn_start"
        return Status(
            definition=condition,
            slot=self.conditions.of(condition.name),
            names=[self.conditions.of(each.name) for each in (condition, *sources)],
            bars=bars_of(rows) | w.ESCAPABLE * bool(condition.escape),
            rules=rules,
            triggers=triggers_of(rules),
            is_timed=condition.ends is not None or condition.rounds is not None,
            rounds=1 if condition.rounds is None else condition.rounds,
            ends_at_start=ends.endswith("start"),
            by_source=ends.startswith("source"),
            needs_focus=condition.concentration,
            is_sustained=any(each.sustained for each in (condition, *sources)),
            escape=condition.escape or 0,
            at_once=condition.at_once or 0,
        )

    def close(self) -> None:
        if len(self.conditions) > limits.D20_CONDITION_NAMES:
            raise Invalid(
                f"a contest has at most {limits.D20_CONDITION_NAMES} different conditions; use fewer",
                field="sides",
            )
        spelled = list(self.conditions)
        for status in self.statuses.values():
            called = tuple(spelled[name] for name in status.names)
            status.marks, status.kinds = self.marks.of(called), self.kinds.of(called)
            weights.weigh_status(status)
        for rule in self._rules:
            rule.save_kinds = kinds_of(rule.damage) | (rule.status.kinds if rule.status else 0)
        # A repeated save is against the condition that it ends.
        for status in self.statuses.values():
            for rule in status.rules:
                rule.save_kinds |= status.kinds * (status.slot in rule.ends)


def _with_standard(condition: Condition) -> Iterator[Condition]:
    standard = standard_conditions()
    for name in (condition.name, *listed(condition.counts_as)):
        if found := standard.get(name):
            yield found
            yield from _with_standard(replace(found, name=""))


def _repeated_save(condition: Condition) -> Iterator[Ability]:
    if condition.save:
        tests = Tests(passes=condition.save, dc=condition.dc)
        yield Ability(on="turn_end", if_=tests, do=Effects(end=(condition.name,)))


def bars_of(abilities: Iterable[Ability | str]) -> int:
    barred = {bar for each in written_out(abilities) for bar in listed(each.do.bars)}
    return sum(1 << index for index, bar in enumerate(w.BARS) if bar in barred)


def triggers_of(rules: Iterable[Rule]) -> int:
    return sum({rule.trigger for rule in rules})


def kinds_of(parts: Iterable[Part]) -> int:
    return sum({part.kind for part in parts})
