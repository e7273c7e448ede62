"""Tests in plans, and other parts of a set-up, that can never come into play."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence

from upperhand.rules import names
from upperhand.rules.abilities.survey import conditions_on
from upperhand.rules.d20.sheets.usual import standard_conditions
from upperhand.rules.notices.cast import Member
from upperhand.rules.play.cast import seats_named
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.setup.reviews import Doubt, Notice, Path
from upperhand.schemas.setup.setups import Contestant, PlanLine, ResolvedSetup
from upperhand.schemas.setup.sheets import Aid


class Field:
    """Who and what a contest holds, looked up once for all its plans."""

    def __init__(self, setup: ResolvedSetup) -> None:
        self.sheets = [each for side in setup.sides for each in side.contestants]
        self.side_of = [at for at, side in enumerate(setup.sides) for _ in side.contestants]
        self.heads = Counter(self.side_of)
        self.fronts = {
            side for side, each in zip(self.side_of, self.sheets, strict=True) if each.rank == "front"
        }
        self.conditions = {
            names.loose(each.name): each.name for sheet in self.sheets for each in conditions_on(sheet)
        }
        if rules_of(setup).has_stat_blocks:
            usual = (*standard_conditions(), "dodging", "helped")
            granted = (each.grants.name for sheet in self.sheets for each in sheet.attacks if each.grants)
            self.conditions |= {names.loose(name): name for name in (*usual, *granted)}
        self._sides_named: dict[str, set[int]] = {}

    def sides_named(self, who: str) -> set[int]:
        if who not in self._sides_named:
            self._sides_named[who] = {self.side_of[seat] for seat in seats_named(self.sheets, who)}
        return self._sides_named[who]


def idle_tests(member: Member, field: Field) -> Iterator[Notice]:
    moves = {move.name: move for move in (*member.sheet.attacks, *member.sheet.aids)}
    for index, line in enumerate(member.sheet.tactics.plan):
        at, whose = ("tactics", "plan", index, "when"), f"Line {index + 1} of {member.name}'s plan"
        is_aid = isinstance(moves.get(line.use or ""), Aid)
        for test in ("out", "target_is"):
            if (who := getattr(line.when, test)) and not field.sides_named(who):
                text = f"{whose} names {who} as {test}, and nobody has that name, so it never applies."
                yield _unknown(
                    member, "unknown_name", (*at, test), text, who, [each.name for each in field.sheets]
                )
        for test in ("target_has", "target_lacks"):
            if (name := getattr(line.when, test)) and names.loose(name) not in field.conditions:
                text = f"{whose} names {name} as {test}, and nothing here gives that condition."
                yield _unknown(
                    member, "unknown_condition", (*at, test), text, name, [*field.conditions.values()]
                )
        for test, why in _impossible(member, line, field, is_aid=is_aid):
            yield member.notice("no_effect", (*at, test), f"{whose} {why}. Change or remove its {test}.")


def idle_parts(member: Member, field: Field) -> Iterator[Notice]:
    setup, sheet, name = member.setup, member.sheet, member.name
    for index, aid in enumerate(sheet.aids):
        if aid.cures and names.loose(aid.cures) not in field.conditions:
            text = f"{name}'s {aid.name} cures {aid.cures}, and nothing here gives that condition."
            known = [*field.conditions.values()]
            yield _unknown(member, "unknown_condition", ("aids", index, "cures"), text, aid.cures, known)
        if aid.to == "others" and field.heads[member.side] == 1:
            text = f"{name}'s {aid.name} is for others, and they have no ally. Set its to to any, or add one."
            yield member.notice("never_usable", ("aids", index, "to"), text)
    yield from late_arrival(member)
    is_covered = sheet.rank == "back" and member.side in field.fronts
    if (
        is_covered
        and setup.stakes == "damage"
        and not sheet.aids
        and not any(each.ranged for each in sheet.attacks)
    ):
        text = (
            f"{name} is in the back rank with no ranged attack and no aid, and does nothing while the front "
            "stands. Mark an attack as ranged, or set their rank to front."
        )
        yield member.notice(
            "no_effect", ("rank",), text, member.mend(f"Put {name} in front", ("rank",), None)
        )
    yield from _idle_effort(member)


def late_arrival(member: Member) -> Iterator[Notice]:
    if (arrives := member.sheet.arrives or 0) > member.setup.max_rounds:
        text = (
            f"{member.name} arrives in round {arrives}, after the last. Lower arrives, or raise max_rounds."
        )
        yield member.notice("no_effect", ("arrives",), text)


def blank_sheets(cast: Sequence[Member]) -> Iterator[Notice]:
    """Beside armed allies, a sheet with a name alone was most likely forgotten."""
    armed = {each.side for each in cast if each.sheet.attacks and each.setup.stakes == "damage"}
    for member in cast:
        written = member.written
        if member.side in armed and written == Contestant(name=written.name, control=written.control):
            text = (
                f"{member.name} has nothing on their sheet, and fights as an average person with bare hands. "
                "Fill it in, or remove them."
            )
            yield member.notice("blank_sheet", ("attacks",), text)


def idle_terms(setup: ResolvedSetup, cast: Sequence[Member], field: Field) -> Iterator[Notice]:
    for side in sorted(field.heads.keys() - field.fronts):
        text = (
            f"All of {setup.sides[side].name} are in the back rank, so nobody covers them. Set one's "
            "rank to front."
        )
        yield next(each for each in cast if each.side == side).notice("no_effect", ("rank",), text)


def _unknown(member: Member, code: Doubt, at: Path, text: str, name: str, known: list[str]) -> Notice:
    by_fold = {names.loose(each): each for each in known}
    near = [by_fold[each] for each in difflib.get_close_matches(names.loose(name), by_fold, n=1)]
    if not near:
        return member.notice(code, at, f"{text} Check the spelling of {at[-1]}.")
    mend = member.mend(f"Change {name} to {near[0]}", at, near[0])
    return member.notice(code, at, f"{text} Did you mean {near[0]}?", mend)


def _impossible(member: Member, line: PlanLine, field: Field, *, is_aid: bool) -> Iterator[tuple[str, str]]:
    when, foes = line.when, len(field.sheets) - field.heads[member.side]
    if (when.foes_at_least or 0) > foes:
        yield "foes_at_least", f"waits for {when.foes_at_least} foes, and never applies against {foes}"
    if (when.from_round or 0) > member.setup.max_rounds:
        yield "from_round", f"waits for round {when.from_round}, which is after the last"
    if line.flee:
        for test in when.__struct_fields__:
            if test.startswith("target_") and getattr(when, test) is not None:
                yield test, "flees, and so ignores tests on targets"
    elif when.target_is and (sides := field.sides_named(when.target_is)):
        is_out_of_reach = member.side not in sides if is_aid else sides == {member.side}
        if is_out_of_reach:
            yield "target_is", f"never applies, since {when.target_is} is {'a foe' if is_aid else 'an ally'}"


def _idle_effort(member: Member) -> Iterator[Notice]:
    setup, tactics = member.setup, member.written.tactics
    if tactics.effort and setup.effort == "off":
        text = (
            f"{member.name}'s tactics spend effort, but the contest's effort is off. Set it to before "
            "or after."
        )
        yield member.notice("no_effect", ("tactics", "effort"), text)
    elif tactics.effort_from and setup.effort_from == "endurance":
        text = (
            f"The terms let only endurance pay for effort, so {member.name}'s effort_from is ignored. "
            "Remove it."
        )
        at = ("tactics", "effort_from")
        yield member.notice("no_effect", at, text, member.mend("Remove effort_from", at, None))
    elif tactics.effort_from and not tactics.effort:
        text = f"{member.name}'s tactics say what pays for effort, but spend none. Set their effort."
        yield member.notice("no_effect", ("tactics", "effort"), text)
