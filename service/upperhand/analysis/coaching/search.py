"""The search: a climb from the written tactics, in passes, and then a pruning of what gained nothing.

A pass races every idea on a few trials, the best quarter on more, and last the best few alone and
together. All sizes follow from counts, never from a clock, so the result is the same on any workers.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from upperhand.analysis.coaching.coached import Pupil
from upperhand.analysis.coaching.habits import Bundle, Lessons, forgetting, learning
from upperhand.analysis.coaching.ideas import fits, ideas_for
from upperhand.analysis.coaching.track import Purpose, Staged, Track
from upperhand.analysis.coaching.wording import sentence_of
from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.counting.tallies import as_tally

PASSES = 6
PRUNINGS = 2
STAGES = 1 + 3 * PASSES + 2 * PRUNINGS

PILOT_TRIALS = 200
# A first heat plays about so many exchanges for each idea, within these bounds on its trials.
HEAT_EXCHANGES = 35_000
HEAT_TRIALS = (200, 2_000)
FIRST_IDEAS = 400
LATER_IDEAS = 100
SECOND_HEAT = (8, 32)
FINALISTS = 8
PRUNED_SINGLY = 24
# About the most counts that one search stores.
CELLS = FIRST_IDEAS + PASSES * LATER_IDEAS

# In win rate. A pass must gain this much, and a habit be worth it.
LEAST_GAIN = 0.003
# Below this rate, headway counts too.
HOPELESS = 0.05
HEADWAY_WEIGHT = 0.1


@dataclass
class Search:
    """For the `pupils`. Lessons may hold other sides' habits too, which stay as they are."""

    track: Track
    pupils: Sequence[Pupil]
    purpose: Purpose
    _trials: int = 0
    _rate: float = 0
    # What each idea gained when it was last tried.
    _gains: dict[Bundle, float] = field(default_factory=dict)

    def improve(self, lessons: Lessons) -> Staged[Lessons]:
        (pilot,) = yield from self.track.run([lessons], PILOT_TRIALS, details=self.purpose.goal == "down")
        least, most = HEAT_TRIALS
        self._trials = max(
            least, min(most, HEAT_EXCHANGES * PILOT_TRIALS // max(as_tally(pilot).exchanges, 1))
        )
        self._rate = self.purpose.rate(pilot)
        for turn in range(PASSES):
            better = yield from self._pass(lessons, turn)
            if better is None and (turn or not self._gains):
                break
            lessons = better or lessons
            if better and self._rate > 1 - LEAST_GAIN:
                break
        for _ in range(PRUNINGS):
            lessons, is_settled = yield from self._prune(lessons)
            if is_settled:
                break
        return lessons

    def _race(
        self, lessons: Lessons, rivals: Sequence[Lessons], heats: int, *, headway: bool = True
    ) -> Staged[list[float]]:
        """What each rival gains on `lessons`, in so many times the trials of a first heat."""
        purpose, weight = self.purpose, HEADWAY_WEIGHT * (headway and self._rate < HOPELESS)
        counts = yield from self.track.run(
            [lessons, *rivals], heats * self._trials, details=purpose.goal == "down"
        )
        own, *scores = (
            purpose.rate(each) + (weight and weight * purpose.headway(self.track.resolved, each))
            for each in counts
        )
        self._rate = purpose.rate(counts[0])
        return [score - own for score in scores]

    def _pass(self, lessons: Lessons, turn: int) -> Staged[Lessons | None]:
        ideas = self._promising(ideas_for(self.pupils, lessons, turn), turn)
        if not ideas:
            return None
        gains = yield from self._race(lessons, [learning(lessons, idea) for idea in ideas], 1)
        self._gains.update(zip(ideas, gains, strict=True))
        least, most = SECOND_HEAT
        ideas = self._best(ideas, max(least, min(most, len(ideas) // 4)), per_slot=3)
        gains = yield from self._race(lessons, [learning(lessons, idea) for idea in ideas], 3)
        self._gains.update(
            (idea, (self._gains[idea] + 3 * gain) / 4) for idea, gain in zip(ideas, gains, strict=True)
        )
        ideas = [idea for idea in ideas if self._gains[idea] > 0]
        bundles = [*self._best(ideas, 3, per_slot=3), *accumulate(self._best(ideas, FINALISTS, per_slot=1))]
        finalists = [
            each for bundle in dict.fromkeys(bundles) if fits(each := learning(lessons, bundle), bundle)
        ]
        if not finalists:
            return None
        gains = yield from self._race(lessons, finalists, 8)
        if max(gains) < LEAST_GAIN:
            return None
        self._rate += max(gains)
        return finalists[gains.index(max(gains))]

    def _promising(self, ideas: list[Bundle], turn: int) -> list[Bundle]:
        """After the first pass: those not yet tried, and those that did best."""
        room = LATER_IDEAS if turn else FIRST_IDEAS
        known = sorted((each for each in ideas if each in self._gains), key=lambda each: -self._gains[each])
        new = [each for each in ideas if each not in self._gains]
        if len(new) > (most := max(room - len(known), 2 * room // 3)):
            new = [new[at] for at in spaced(0, len(new) - 1, most)]
        return new + known[: room - len(new)]

    def _best(self, ideas: Sequence[Bundle], count: int, per_slot: int) -> list[Bundle]:
        """With few for any one slot, so that one strong kind of idea does not crowd out the rest."""
        best: list[Bundle] = []
        taken: Counter[object] = Counter()
        for idea in sorted(ideas, key=lambda each: -self._gains[each]):
            slots = [(pupil, habit.slot) for pupil, habit in idea]
            if len(best) < count and all(taken[slot] < per_slot for slot in slots):
                best.append(idea)
                taken.update(slots)
        return best

    def _prune(self, lessons: Lessons) -> Staged[tuple[Lessons, bool]]:
        """Forget as many of the weak habits as can go together: of two that do one job, each looks weak."""
        bundles = list(by_sentence(lessons, self.pupils).values())
        if sum(map(len, bundles)) <= PRUNED_SINGLY:
            bundles = [(each,) for bundle in bundles for each in bundle]
        if not bundles:
            return lessons, True
        gains = yield from self._race(
            lessons, [forgetting(lessons, each) for each in bundles], 8, headway=False
        )
        ranked = sorted(zip(gains, bundles, strict=True), key=lambda pair: -pair[0])
        weak = [bundle for gain, bundle in ranked if gain > -LEAST_GAIN]
        rivals = [forgetting(lessons, each) for each in accumulate(weak)]
        if not rivals:
            return lessons, True
        gains = yield from self._race(lessons, rivals, 8, headway=False)
        last = max((at for at, gain in enumerate(gains) if gain > max(0, *gains) - LEAST_GAIN), default=None)
        return (lessons, True) if last is None else (rivals[last], last == len(rivals) - 1)


def by_sentence(lessons: Lessons, pupils: Sequence[Pupil]) -> dict[str, Bundle]:
    """The pupils' habits, with those that are told in the same words together."""
    told: dict[str, Bundle] = {}
    for pupil in pupils:
        for habit in lessons.get(pupil, ()):
            sentence = sentence_of(pupil, habit)
            told[sentence] = (*told.get(sentence, ()), (pupil, habit))
    return told
