"""The kernel, the audit, the sentences and hidden sheets all follow a game that the GM overrules."""

import os
import random
from collections import Counter

import msgspec
import pytest

from tests.support.agreement import assert_agreement, played_on
from tests.support.generate_tracker import any_tracked_game
from tests.unit.d20.test_agreement import ending_in_kernel, ending_of, played_out
from upperhand.formats.redaction import redact_event
from upperhand.formats.telling.sentences import as_logged
from upperhand.kernel.packing.contest import pack
from upperhand.rules.decide import decide
from upperhand.rules.evolve import evolve, replay
from upperhand.rules.luck.logged_chance import LoggedChance
from upperhand.schemas.play import events as e

FIRST = 1_000 * int(os.environ.get("AGREEMENT_ROUND", "0"))


def kinds_in(event):
    if isinstance(event, e.Adjusted):
        yield from (name for name in ("name", "side", "rank", "changed", "removed") if getattr(event, name))
    if isinstance(event, e.Reordered):
        yield "extra" if event.extra else event.how
    if event.overruled:
        yield "overruled"


@pytest.mark.parametrize("is_d20", [False, True])
def test_the_kernel_goes_on_as_the_events_do_and_each_step_is_decided_again(is_d20):
    reached = Counter()
    for number in range(FIRST, FIRST + 40):
        events, states = any_tracked_game(random.Random(number), number, is_d20=is_d20), [None]
        for event in events:
            states.append(evolve(states[-1], msgspec.json.decode(msgspec.json.encode(event), type=e.Event)))
        for event in events:
            reached.update(kinds := list(kinds_in(event)))
            contest, before = states[event.seq], states[event.seq - 1]
            if not (kinds or event.seq == 1) or contest.outcome:
                continue
            if not is_d20:
                assert_agreement(pack(contest), event.seq, contest, *played_on(contest, event.seq), number)
            elif not contest.beat:
                assert ending_in_kernel(contest, 1) == ending_of(played_out(contest, 1)), (number, event.seq)
            if before and event.command:
                step = [
                    each for each in events if each.step == event.seq and not isinstance(each, e.ContestEnded)
                ]
                again, _ = decide(before, event.command, LoggedChance(before, step))
                assert again[: len(step)] == step, (number, event.seq)
        end = replay(events)
        hidden = [redact_event(event, set(end.seats)) for event in events]
        assert all(event.text for event in as_logged(events + hidden, end))
        assert not any(getattr(event, "revised", None) for event in hidden)
    assert set(reached) == {
        *("name", "side", "rank", "changed", "removed", "placed", "delayed", "next", "extra", "overruled")
    }
