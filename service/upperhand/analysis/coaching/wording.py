"""Habits as sentences."""

from collections.abc import Iterable, Iterator, Sequence

from upperhand.analysis.coaching.coached import Pupil
from upperhand.analysis.coaching.habits import NEVER, Focus, Habit, Setting, Use, lines_of
from upperhand.rules import names
from upperhand.schemas.jobs.coachings import Goal
from upperhand.schemas.setup.setups import When
from upperhand.schemas.setup.sheets import Aid

_PLACES = {
    "same": "",
    "top": " before anything else",
    "first": " before other attacks",
    "last": " only after other moves",
}
_TERMS_AGAINST = {"die": "die to 1d20", "effort_from": "effort_from to endurance"}


def sentence_of(pupil: Pupil, habit: Habit) -> str:
    if isinstance(habit, Focus):
        means = f", with {habit.move} whenever possible" * pupil.weighs_moves
        return f"Go for {habit.foe} {'next' if habit.rank else 'first'}{means}"
    return _setting(pupil, habit) if isinstance(habit, Setting) else _use(pupil, habit)


def change_text(sentence: str, who: Sequence[str], worth: float, goal: Goal) -> str:
    points = f"{100 * worth:+.{0 if abs(worth) >= 0.0995 else 1}f} points"
    return f"{sentence} ({names.listing(who)}): {points}{' on putting someone down' * (goal == 'down')}"


def loopholes(habits: Iterable[Habit]) -> str:
    """The terms that would forbid those of the habits that cost their makers nothing."""
    fields = {name for each in habits if isinstance(each, Setting) for name, value in each.fields if value}
    terms = [advice for name, advice in _TERMS_AGAINST.items() if name in fields]
    return f" To forbid what comes free, set {', and '.join(terms)}." if terms else ""


def _setting(pupil: Pupil, setting: Setting) -> str:
    fields = dict(setting.fields)
    if aim := fields.get("target"):
        return "Pick foes at random" if aim == "random" else f"Go for the {aim} foe"
    if rank := fields.get("rank"):
        return f"Stand in the {rank} rank"
    if "thrift" in fields:
        return (
            f"Hold {fields['thrift']} % of slots and uses back" if fields["thrift"] else "Hold nothing back"
        )
    if "die" in fields:
        return f"Roll {fields['die']}" if "d" in fields["die"] else f"Take {fields['die']} in place of a roll"
    if "improvise" in fields:
        return f"Improvise blows of {fields['improvise']} points"
    if not (points := fields["effort"]):
        return "Spend no effort"
    is_after = pupil.member.setup.effort == "after"
    spend = f"Push a losing roll by up to {points}" if is_after else f"Spend {points} effort on each roll"
    payers = ", paid from attributes that are not otherwise needed" if fields["effort_from"] else ""
    return spend + payers + (f", keeping {fields['reserve']}" if fields["reserve"] else "")


def _use(pupil: Pupil, use: Use) -> str:
    when, move = use.when, pupil.moves[use.move]
    if when == NEVER:
        is_only_line = sum(line.use == use.move for line in pupil.lines) <= 1
        return f"Never use {use.move}" if is_only_line else f"Drop line {(use.replaces or 0) + 1} of the plan"
    moments, targets = (
        " and ".join(_moments(when)),
        _target(when, is_self=isinstance(move, Aid) and move.to == "self"),
    )
    aim = f", picking {'at random' if use.aim == 'random' else f'the {use.aim}'}" if use.aim else ""
    if use.place == "same" and use.move not in pupil.steady and not _is_sooner(pupil, use):
        if moments and not targets and not when.to_round:
            return f"Keep {use.move} until {moments}{aim}"
        if targets == f" on {when.target_is}" and not when.to_round:
            return f"Keep {use.move} for {when.target_is}{moments and f', when {moments}'}{aim}"
    tests = targets + (f"{' and' if targets.startswith(' when') else ' when'} {moments}" if moments else "")
    if when.to_round:
        tests += " in round 1" if when.to_round == 1 else f" up to round {when.to_round}"
    place = " before attacking" if use.place == "first" and isinstance(move, Aid) else _PLACES[use.place]
    how = ",".join(filter(None, (tests, place))) or " whenever possible"
    only = ", and at no other time" * (pupil.weighs_moves and use.replaces is None and when != When())
    return f"Use {use.move}{how}{aim}{_shut_out(pupil, use)}{only}"


def _is_sooner(pupil: Pupil, use: Use) -> bool:
    """Whether it waits for less than the line that it replaces, and so keeps nothing back."""
    was = When() if use.replaces is None else pupil.lines[use.replaces].when
    waits = ((was.foes_at_least, use.when.foes_at_least), (was.from_round, use.when.from_round))
    return any((new or 0) < (old or 0) for old, new in waits)


def _shut_out(pupil: Pupil, use: Use) -> str:
    """A line that always applies ends the plan, and what it drops is often the real lesson."""
    after = {line.use for line in pupil.reached(lines_of(pupil, [use]))}
    dropped = dict.fromkeys(line.use or "" for line in pupil.reached(pupil.lines) if line.use not in after)
    return f", and so never {names.listing(dropped)}" if dropped else ""


def _moments(when: When) -> Iterator[str]:
    if when.from_round:
        yield f"round {when.from_round} has come"
    if when.foes_at_least:
        yield f"{when.foes_at_least} foes stand"
    if when.allies_at_most:
        yield f"at most {when.allies_at_most} of the side stand"
    if when.out:
        yield f"{when.out} is out"
    if when.self_at_most is not None:
        yield f"at most {when.self_at_most} % of one's own health is left"


def _target(when: When, *, is_self: bool) -> str:
    states = []
    if when.target_at_most is not None:
        states.append(f"at {when.target_at_most} % or less" if when.target_at_most else "down")
    if when.target_at_least is not None:
        states.append("unhurt" if when.target_at_least == 100 else f"at {when.target_at_least} % or more")
    if when.target_has:
        states.append(when.target_has)
    if when.target_lacks:
        states.append(f"not {when.target_lacks}")
    state = " and ".join(states)
    if is_self:
        return state and f" when {state}"
    if when.target_is:
        return f" on {when.target_is}{state and f' if {state}'}"
    return state and f" on someone who is {state}"
