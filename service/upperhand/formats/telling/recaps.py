"""A contest in a few sentences: who met, what turned it, who fell, and how it ended.

It reads only names, sides and who is out from the contest, all of which a spectator sees.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from upperhand.formats.telling.escaping import escape_markdown, plain
from upperhand.formats.telling.wording import count, joined
from upperhand.rules.labels import labels
from upperhand.schemas.campaign.recaps import RECAP_WORDS, Recap, TagRecap
from upperhand.schemas.play.events import Landing
from upperhand.schemas.play.position import Contest


class Told(Protocol):
    """One moment of a contest."""

    round: int
    moves: dict[str, str | None]
    landed: list[Landing]
    out: list[str]
    revived: list[str]


class Story(NamedTuple):
    """`turn` is the moment that decided it, by which the winner came from behind if `is_comeback`."""

    id: str
    name: str | None
    contest: Contest
    turn: Told | None
    is_comeback: bool
    rose_again: Sequence[str]
    notes: Sequence[str]


class _Brevity(NamedTuple):
    names_in_a_list: int
    words_in_a_name: int
    sides_told_apart: int


# The last one fits whatever the names.
_BREVITIES = (_Brevity(8, 12, 4), _Brevity(4, 6, 3), _Brevity(2, 4, 2), _Brevity(2, 2, 1))

# These change nobody's health, so they turn nothing.
_UNTOLD_KINDS = ("gain", "recharge", "immune", "countered", "drain")


def recap_of(story: Story) -> Recap:
    tellings = (_Teller(story, brevity).whole() for brevity in _BREVITIES)
    text = next(text for text in tellings if len(text.split()) <= RECAP_WORDS)
    return Recap(id=story.id, name=story.name, text=text, markdown=_markdown("#", story, text))


def tag_recap(tag: str, stories: Sequence[Story], omitted: int) -> TagRecap:
    """A line for each contest, for as many of the latest as there is room for."""
    recaps = [recap_of(story) for story in stories]
    opening = f"{plain(tag)}: {count(len(stories) + omitted, 'contest')}."
    lines: list[str] = []
    room = RECAP_WORDS - len(opening.split()) - len(["After", "100", "earlier", "ones:"])
    for story in reversed(stories):
        line = _Teller(story, _BREVITIES[1]).line()
        if (room := room - len(line.split())) < 0:
            break
        lines.insert(0, line)
    earlier = len(stories) + omitted - len(lines)
    text = " ".join([opening, *([f"After {count(earlier, 'earlier one')}:"] if earlier else []), *lines])
    sections = [_markdown("##", story, recap.text) for story, recap in zip(stories, recaps, strict=True)]
    left_out = [f"This leaves out {count(omitted, 'earlier contest')}.\n"] if omitted else []
    markdown = "\n".join([f"# {escape_markdown(tag)}\n", *left_out, *sections])
    return TagRecap(tag=tag, text=text, markdown=markdown, contests=recaps, omitted=omitted)


def _markdown(heading: str, story: Story, text: str) -> str:
    notes = [f"> {escape_markdown(note)}\n" for note in story.notes]
    title = escape_markdown(story.name or "A contest")
    return "\n".join([f"{heading} {title}\n", f"{escape_markdown(text)}\n", *notes])


class _Teller:
    def __init__(self, story: Story, brevity: _Brevity) -> None:
        self._story, self._contest, self._brevity = story, story.contest, brevity
        self._labels = dict(
            zip((each.id for each in story.contest.sheets), labels(story.contest.sheets), strict=True)
        )

    def whole(self) -> str:
        return " ".join(filter(None, (self._meeting(), self._turn(), self._fallen(), self._ending())))

    def line(self) -> str:
        sides = self._list([self._short(side.name) for side in self._contest.setup.sides])
        title = self._short(self._story.name) if self._story.name else sides
        return " ".join(filter(None, (f"{title}: {self._ending()}", self._fallen())))

    def _meeting(self) -> str:
        first, *others = (self._side(index) for index in range(len(self._contest.setup.sides)))
        title = f"{self._short(self._story.name)}: " if self._story.name else ""
        return f"{title}{first} met {self._list(others)}."

    def _side(self, index: int) -> str:
        contest, name = self._contest, self._contest.setup.sides[index].name
        seats = zip(contest.sheets, contest.fighters, contest.side_of, strict=True)
        members = Counter(
            sheet.name for sheet, fighter, side in seats if side == index and not fighter.absent
        )
        if not members or members == {name: 1}:
            return self._short(name)
        kinds = [self._short(each) + (f" \u00d7{many}" if many > 1 else "") for each, many in members.items()]
        return f"{self._short(name)} ({self._list(kinds)})"

    def _turn(self) -> str:
        """It is read from wounds and tallies. Only the odds can say where a contest turned."""
        turn, outcome = self._story.turn, self._contest.outcome
        if turn is None:
            return ""
        when = f"round {turn.round}, when {self._deed(turn)}."
        if not (outcome and outcome.winner and self._story.is_comeback):
            return f"A telling moment came in {when}"
        if self._contest.setup.stakes == "damage":
            return f"{self._short(outcome.winner)} had been the worse hurt until {when}"
        return f"{self._short(outcome.winner)} came from behind in {when}"

    def _deed(self, turn: Told) -> str:
        """The turn's main landing, with all of its kind that the same contestant caused."""
        told = [each for each in turn.landed if each.kind not in _UNTOLD_KINDS] or turn.landed
        main = max(told, key=lambda each: (each.to in (*turn.out, *turn.revived), _points(each)))
        alike = [each for each in turn.landed if (each.by, each.kind) == (main.by, main.kind)]
        who, points = self._who([main.by]), sum(map(_points, alike))
        move = f" with {self._short(name)}" if (name := turn.moves.get(main.by)) else ""
        if main.kind == "advantage":
            gained = self._short(self._contest.setup.advantage_name or "advantage")
            return f"{who} gained {points} {gained}{move}"
        if main.kind == "chips":
            losers = self._who(dict.fromkeys(each.to for each in alike))
            return f"{who} took {count(points, 'chip')} from {losers}{move}"
        targets = list(dict.fromkeys(each.to for each in alike))
        whom = self._who(targets)
        # A sum that leaves out a hidden sheet's part would mislead.
        amount = f" for {points}" if points and all(each.points is not None for each in alike) else ""
        felled = [each for each in targets if each in turn.out]
        if main.kind == "heal" and targets == [main.by]:
            return f"{who} recovered{move}"
        if main.kind == "heal":
            return f"{who} {'revived' if main.to in turn.revived else 'healed'} {whom}{move}"
        if main.kind == "ongoing_healing":
            return f"{whom} recovered"
        if main.kind != "damage":
            cause = "a backfire" if main.kind == "backfire" else "a lingering hurt"
            return f"{whom} {'fell to' if felled else 'suffered'} {cause}"
        if felled == targets:
            return f"{who} felled {whom}{move}"
        return f"{who} hit {whom}{move}{amount}" + (f", felling {self._who(felled)}" if felled else "")

    def _fallen(self) -> str:
        fates = dict(zip(self._labels, (fighter.out for fighter in self._contest.fighters), strict=True))
        seated = zip(self._contest.sheets, self._contest.fighters, strict=True)
        dead = [
            sheet.id for sheet, each in seated if sheet.hero and "is_dead" in each.tracked and not each.hidden
        ]
        broke = [id_ for id_, each in zip(fates, self._contest.fighters, strict=True) if each.chips == 0]
        removed = {id_ for id_, each in zip(fates, self._contest.fighters, strict=True) if each.removed}
        groups = {
            "died": dead,
            "went broke": broke,
            "fell": [id_ for id_, fate in fates.items() if fate == "down" and id_ not in dead + broke],
            "fled" if self._contest.setup.stakes == "damage" else "gave up": [
                id_ for id_, fate in fates.items() if fate == "yielded" and id_ not in removed
            ],
            "fell and rose again": [id_ for id_ in self._story.rose_again if not fates[id_]],
        }
        clauses = [f"{who} {verb}" for verb, ids in groups.items() if ids for who in self._by_side(ids)]
        if clauses:
            return f"{'; '.join(clauses)}."
        return "Nobody fell." if self._contest.outcome and self._contest.setup.stakes == "damage" else ""

    def _by_side(self, ids: Sequence[str]) -> list[str]:
        """One list that mixed friend and foe would not say who lost whom."""
        contest = self._contest
        sides: dict[int, list[str]] = {}
        for id_ in ids:
            sides.setdefault(contest.side_of[contest.seats[id_]], []).append(id_)
        if not 1 < len(sides) <= self._brevity.sides_told_apart:
            return [self._who(ids)]
        named = ((self._who(own), self._short(contest.setup.sides[side].name)) for side, own in sides.items())
        return [who if who == side else f"{who} ({side})" for who, side in named]

    def _ending(self) -> str:
        outcome, when = self._contest.outcome, f"round {self._contest.round}"
        if outcome is None:
            return f"It is still going, in {when}."
        winner = outcome.winner and self._short(outcome.winner)
        if outcome.reason == "ended_by_gm":
            return f"The GM ended it in {when}" + (f", and {winner} won." if winner else ", with no winner.")
        if winner is None:
            return f"It ended in a draw in {when}."
        setup, margin = self._contest.setup, outcome.margin
        by = "" if margin is None else f" by {count(margin, 'chip') if setup.stakes == 'chips' else margin}"
        goal = next(side.goal for side in setup.sides if side.name == outcome.winner)
        return f"{winner} won{by} in {when}" + (f", and so managed to {self._short(goal)}." if goal else ".")

    def _who(self, ids: Iterable[str]) -> str:
        return self._list([self._short(self._labels[id_]) for id_ in ids])

    def _list(self, names: Sequence[str]) -> str:
        return joined(names, self._brevity.names_in_a_list)

    def _short(self, name: str) -> str:
        words, most = plain(name).split(), self._brevity.words_in_a_name
        return " ".join(words[:most]) + ("\u2026" if len(words) > most else "")


def _points(landing: Landing) -> int:
    return landing.healed or landing.points or 0
