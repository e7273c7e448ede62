"""A coaching: search, confirm on a fresh seed, and if asked, the range of what tactics can do."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec import convert, json
from msgspec.structs import asdict

from upperhand.analysis.coaching import search
from upperhand.analysis.coaching.coached import Pupil, pupils_of
from upperhand.analysis.coaching.habits import Lessons, forgetting, ranks_of, tactics_of
from upperhand.analysis.coaching.search import Search, by_sentence
from upperhand.analysis.coaching.track import Purpose, Staged, Track, play
from upperhand.analysis.coaching.wording import change_text, loopholes
from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.study.plan import SEEDS, StudyPlan, percent, seed_of
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import (
    Resolved,
    Subject,
    SubjectTally,
    as_fields,
    checked,
    resolved_of,
    sides_in,
    subject_of,
    tally_type,
    warnings_of,
)
from upperhand.rules import names
from upperhand.rules.setup.mends import mended
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.jobs.coachings import (
    Coaching,
    CoachingRequest,
    CoachingResult,
    Play,
    RangePoint,
    Rate,
    TacticChange,
)
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import Setup

SHARPEN_STAGES = search.STAGES
CONFIRMATIONS = 3
# For the work that a request may ask for: the rates that one confirmation counts.
CONFIRMED_RATES = 50
# Foes who win less than this, even when coached, play to put someone down.
HARDLY_EVER = 0.02
# A change that is worth less than this is lost in the noise of a confirmation.
NOTHING = 0.002


class Confirmed(NamedTuple):
    """Counted on `seed`: `before` without any habit of the pupils, and `after` with those that stayed."""

    lessons: Lessons
    changes: list[TacticChange]
    before: SubjectTally
    after: SubjectTally
    seed: int


class CoachingPlan(StudyPlan[Any, CoachingResult], kw_only=True):
    contest: Setup | None = None
    adventure: Adventure | None = None
    side: int
    side_name: str
    has_range: bool

    tag = "coaching"
    result_type = CoachingResult

    @property
    def counted_as(self) -> Any:
        return tally_type(subject_of(self))

    @property
    def subject(self) -> Subject:
        return subject_of(self)

    @property
    def most_stages(self) -> int:
        one = search.STAGES + CONFIRMATIONS
        return 6 * one + 1 if self.has_range else one

    @property
    def words(self) -> tuple[str, str]:
        """For the coached side, and for the others. The first side is the players'."""
        if self.side == 0:
            return "players", "foes"
        return "foes", "rivals" if self.contest and self.contest.sides[2:] else "players"

    def view(self, summary: StudySummary, result: CoachingResult | None) -> Coaching:
        found = result.warning if result else None
        coached, others = self.words
        return Coaching(
            **asdict(summary),
            side=self.side_name,
            coached=coached,
            others=others,
            warnings=self.warnings_with(found),
            result=result,
        )

    def stages(self) -> Staged[CoachingResult]:
        subject = subject_of(self)
        track = Track(resolved_of(subject), self.seed)
        players = pupils_of(subject, track.resolved, [self.side])
        sharp = yield from self._coach(track, players, Purpose([self.side]), {})
        points = (yield from self._range(track, players, sharp)) if self.has_range else None
        before, after = self._rate(sharp.before), self._rate(sharp.after)
        stalled = max(as_tally(count).round_limit for count in (sharp.before, sharp.after))
        return CoachingResult(
            before=before,
            after=after,
            changes=sharp.changes,
            text=self._text(before, after, sharp, points),
            confirming_seed=sharp.seed,
            range=points,
            warning=" ".join(round_limit_warnings(stalled, self.trials)) or None,
            **_taught(subject, sharp.lessons),
        )

    def _coach(
        self, track: Track, pupils: Sequence[Pupil], purpose: Purpose, lessons: Lessons
    ) -> Staged[Confirmed]:
        lessons = yield from Search(track, pupils, purpose).improve(lessons)
        for attempt in range(1, CONFIRMATIONS + 1):
            found = yield from self._confirm(
                track.resolved, pupils, purpose, lessons, (self.seed + attempt) % SEEDS
            )
            told = by_sentence(lessons, pupils)
            idle = [
                bundle
                for bundle, change in zip(told.values(), found.changes, strict=True)
                if change.worth < NOTHING
            ]
            if purpose.rate(found.after) <= purpose.rate(found.before):
                unlearned = forgetting(lessons, (each for bundle in told.values() for each in bundle))
                return found._replace(lessons=unlearned, changes=[], after=found.before)
            if not idle or len(idle) == len(told) == 1:
                break
            # If all look idle, they stand in for one another, and one must stay.
            lessons = forgetting(
                lessons, (each for bundle in idle[len(idle) == len(told) :] for each in bundle)
            )
        return found._replace(changes=sorted(found.changes, key=lambda change: -change.worth))

    def _confirm(
        self, resolved: Resolved, pupils: Sequence[Pupil], purpose: Purpose, lessons: Lessons, seed: int
    ) -> Staged[Confirmed]:
        told = by_sentence(lessons, pupils)
        unlearned = forgetting(lessons, (each for bundle in told.values() for each in bundle))
        entrants = [lessons, unlearned, *(forgetting(lessons, bundle) for bundle in told.values())]
        after, before, *without = yield from play(resolved, entrants, seed, self.trials, details=True)
        changes = []
        for (sentence, bundle), count in zip(told.items(), without, strict=True):
            who = list(dict.fromkeys(pupil.label for pupil, _ in bundle))
            worth = purpose.rate(after) - purpose.rate(count)
            text = change_text(sentence, who, worth, purpose.goal)
            changes.append(TacticChange(contestants=who, text=text, worth=worth, goal=purpose.goal))
        return Confirmed(lessons, changes, before, after, seed)

    def _range(self, track: Track, players: Sequence[Pupil], sharp: Confirmed) -> Staged[list[RangePoint]]:
        """With both sharp, the foes answer the sharp players, who then answer them."""
        subject = subject_of(self)
        others = [at for at in range(len(sides_in(track.resolved))) if at != self.side]
        foes = pupils_of(subject, track.resolved, others)

        def coach_foes(lessons: Lessons) -> Staged[Confirmed]:
            to_win = Purpose(others)
            found = yield from self._coach(track, foes, to_win, lessons)
            if to_win.rate(found.after) >= HARDLY_EVER:
                return found
            return (yield from self._coach(track, foes, Purpose(others, "down", self.side), lessons))

        sharp_foes = yield from coach_foes({})
        answer = yield from coach_foes(sharp.lessons)
        both = yield from self._coach(track, players, Purpose([self.side]), answer.lessons)
        plays: dict[Play, tuple[Lessons, list[TacticChange]]] = {
            "as_written": ({}, []),
            "sharp_players": (sharp.lessons, sharp.changes),
            "sharp_foes": (sharp_foes.lessons, sharp_foes.changes),
            "both_sharp": (both.lessons, both.changes),
        }
        entrants = [sharp_foes.lessons, both.lessons]
        counts = yield from play(track.resolved, entrants, sharp.seed, self.trials, details=True)
        return [
            RangePoint(
                **asdict(self._rate(count)),
                play=name,
                changes=changes,
                foe_changes=answer.changes if name == "both_sharp" else None,
                **_taught(subject, lessons),
            )
            for (name, (lessons, changes)), count in zip(
                plays.items(), [sharp.before, sharp.after, *counts], strict=True
            )
        ]

    def _rate(self, count: SubjectTally) -> Rate:
        tally = as_tally(count)
        assert tally.details
        wins = wins_by_side(tally)[self.side]
        return Rate(
            win_rate=wins / tally.trials,
            interval=wilson(wins, tally.trials),
            any_down_rate=tally.details.any_down[self.side] / tally.trials,
        )

    def _text(self, before: Rate, after: Rate, sharp: Confirmed, points: list[RangePoint] | None) -> str:
        text = f"The win rate of {self.side_name} is {percent(before.win_rate)} as written"
        if changes := sharp.changes:
            text += f", and {percent(after.win_rate)} with sharp tactics."
            text += f" What matters most: {changes[0].text}."
            if sum(change.worth for change in changes) < (after.win_rate - before.win_rate) / 2:
                text += " The changes stand in for one another, so each alone is missed little."
        else:
            text += ", and the coach found nothing better."
        if points:
            _, _, foes, both = (percent(point.win_rate) for point in points)
            text += f" It is {foes} against sharp {self.words[1]}, and {both} with both sharp."
            if not points[2].changes:
                text += f" The coach found nothing better for the {self.words[1]}."
        return text + loopholes(chain.from_iterable(sharp.lessons.values()))


def plan_coaching(request: CoachingRequest, spare_seed: int) -> CoachingPlan:
    """`request` has its stored world and characters filled in."""
    subject = subject_of(request)
    resolved = checked(subject)
    known = sides_in(resolved)
    side = 0 if request.side is None else known.index(names.choose(request.side, known, "a side", "side"))
    searches = 6 if request.range else 1
    check_subject_work(CONFIRMED_RATES * searches, request.trials, resolved)
    counts = searches * search.CELLS * size_of(resolved, request.trials).brief
    # A stored character becomes a plain sheet, so that the result can be sent again as it is.
    stored = (
        pupil for pupil in pupils_of(subject, resolved, range(len(known))) if pupil.member.written.character
    )
    plain = [Edit((*pupil.path, "character"), None) for pupil in stored]
    return CoachingPlan(
        seed=seed_of(request, spare_seed),
        trials=request.trials,
        warnings=warnings_of(subject, resolved),
        side=side,
        side_name=known[side],
        has_range=request.range,
        expected_bytes=counts + searches * len(json.encode(subject)),
        details=True,
        **as_fields(mended(subject, plain) if plain else subject),
    )


def sharpen(subject: Subject, side: int, seed: int) -> Staged[Subject]:
    """The subject with better tactics for one side, unconfirmed. Counts may be sent as they were stored."""
    track, kind = Track(resolved_of(subject), seed), tally_type(subject)
    stages = Search(track, pupils_of(subject, track.resolved, [side]), Purpose([side])).improve({})
    stage = next(stages)
    while True:
        counts = yield stage
        try:
            stage = stages.send([each if isinstance(each, kind) else convert(each, kind) for each in counts])
        except StopIteration as end:
            return mended(subject, _edits(end.value))


def _edits(lessons: Lessons) -> list[Edit]:
    return [
        *(Edit((*pupil.path, "tactics"), tactics_of(pupil, habits)) for pupil, habits in lessons.items()),
        *(Edit((*pupil.path, "rank"), rank) for pupil, rank in ranks_of(lessons).items()),
    ]


def _taught(subject: Subject, lessons: Lessons) -> dict[str, Any]:
    edits = _edits(lessons)
    return {"edits": edits, **as_fields(mended(subject, edits))}
