"""Odds, curves and advice: a moment's state goes to the workers, and the contest's secret never does."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from upperhand.analysis.questions.advice import AdvicePlan, whom_to_advise
from upperhand.analysis.questions.curves import CurvePlan, moments
from upperhand.analysis.questions.odds import OddsPlan, outcome_as_odds
from upperhand.history.standing import Standing
from upperhand.schemas.errors import Forbidden, Invalid
from upperhand.schemas.jobs.odds import Advice, AdviceQuery, Curve, CurveQuery, Odds, OddsQuery, TurningPoint
from upperhand.schemas.play.events import Acted, DamageRolled, Effect, Event, FatigueSpent, Pushed, Reacted
from upperhand.schemas.play.position import Contest
from upperhand.store.access import shares
from upperhand.store.live.contests import decode_events
from upperhand.store.work import jobs
from upperhand.usecases.access.visibility import still_playing
from upperhand.usecases.contests.histories import History, moment, standing_at, state_at, take_memory_to_read
from upperhand.usecases.context import CallContext

# A curve's states share most of their parts, until they are written out and sent to Redis.
STATE_COPIES = 3
# Both rolls, each side's effort, tax and unpaid damage, and the effect.
EVENTS_TO_AN_EFFECT = 9
# Into so many points a stretch is cut, to look for the event within it that moved the odds.
NARROWING_POINTS = 17


async def odds(call: CallContext, past: History, query: OddsQuery) -> Odds:
    contest = await state_at(await take_memory_to_read(call, past), query.at)
    _refuse_while_hidden(call, [past.latest, contest])
    if contest.outcome:
        return outcome_as_odds(contest, query.seed)
    plan = OddsPlan(contest=contest, trials=query.trials, seed=query.seed)
    return await jobs.compute(call.redis, call.workspace, plan)


async def curve(call: CallContext, past: History, query: CurveQuery) -> Curve:
    _refuse_while_hidden(call, [past.latest])
    first, last = moment(past, query.first, "first"), moment(past, query.last, "last")
    if first > last:
        raise Invalid(f"it comes after last, which is {last}; swap them", field="first")
    await jobs.require_worker(call.redis)
    seqs, state_bytes = moments(first, last, query.points, past.latest), len(msgspec.json.encode(past.latest))
    await shares.take(shares.MEMORY, STATE_COPIES * len(seqs) * state_bytes, waits=False)
    states = await past.states(seqs)
    _refuse_while_hidden(call, states)
    standing = await standing_at(past, last)
    taken_back = tuple(seq for seq in seqs if not standing.stands(seq))
    plan = CurvePlan(states=states, trials=query.trials, seed=query.seed, taken_back=taken_back)
    found = await jobs.compute(call.redis, call.workspace, plan)
    finer = replace(plan, states=[], trials=found.trials, taken_back=())
    turns = [await _narrowed(call, past, standing, finer, turn) for turn in found.turning_points]
    return replace(found, turning_points=[await _told(past, turn) for turn in turns if turn])


async def advice(call: CallContext, past: History, query: AdviceQuery) -> Advice:
    contest, caller = (
        await state_at(await take_memory_to_read(call, past), query.at),
        still_playing(call.caller, past.latest),
    )
    _refuse_while_hidden(call, [past.latest, contest])
    due = whom_to_advise(contest, query.contestant, caller.contestants)
    if not caller.is_gm and due.contestant not in caller.contestants:
        raise Forbidden(
            f"{due.contestant} is awaited, and is not yours; ask when one of yours is",
            field="contestant",
            code="not_your_contestant",
        )
    plan = AdvicePlan(contest=contest, due=due, trials=query.trials, seed=query.seed)
    return await jobs.compute(call.redis, call.workspace, plan)


async def _narrowed(
    call: CallContext, past: History, standing: Standing, plan: CurvePlan, turn: TurningPoint
) -> TurningPoint | None:
    """The one event of a stretch that moved the odds, or None if they only drifted."""
    stretch = [seq for seq in range(turn.after, turn.seq + 1) if standing.stands(seq)]
    if not stretch[2:]:
        return turn
    seqs = [stretch[at] for at in moments(0, len(stretch) - 1, NARROWING_POINTS, past.latest)]
    states = await past.states(seqs)
    _refuse_while_hidden(call, states)
    closer = await jobs.compute(call.redis, call.workspace, replace(plan, states=states))
    within = [each for each in closer.turning_points if each.side == turn.side]
    greatest = max(within, key=lambda each: each.swing, default=None)
    if greatest is None or (greatest.after, greatest.seq) == (turn.after, turn.seq):
        return greatest
    return await _narrowed(call, past, standing, plan, greatest)


async def _told(past: History, turn: TurningPoint) -> TurningPoint:
    wanted = min(EVENTS_TO_AN_EFFECT, past.latest.version - turn.seq + 1)
    event, *later = past.shown(decode_events(await past.sealed(turn.seq - 1, wanted)))
    return replace(turn, text=event.text or "", effect=_effect_of(event, later))


def _effect_of(event: Event, later: Sequence[Event]) -> str | None:
    """What the event led to at once. Against a reaction that rolls nothing, the action decides."""
    match event, later:
        case Acted(), [Reacted(card=None, total=None) as reaction, *rest] if not reaction.faces:
            return _effect_of(reaction, rest)
    after = next((each for each in later if not isinstance(each, FatigueSpent)), None)
    is_decisive = isinstance(event, Reacted | Pushed | DamageRolled) and isinstance(after, Effect)
    return after.text if is_decisive and after and after.step == event.step else None


def _holds_a_secret(known: Contest) -> bool:
    """Also where nobody could play on from what is known, since the move or the side is an unseen one's."""
    is_mid_move = known.phase in ("reaction", "push", "effect") and not (known.exchange or known.beat)
    is_unplayable = is_mid_move or (known.order and not known.turn)
    has_empty_side = len(set(known.side_of)) < len(known.setup.sides)
    return bool(is_unplayable or has_empty_side) or any(fighter.hidden for fighter in known.fighters)


def _refuse_while_hidden(call: CallContext, states: Iterable[Contest]) -> None:
    """Odds would give a hidden sheet away, a little at a time."""
    if not call.caller.is_gm and any(map(_holds_a_secret, states)):
        raise Forbidden(
            "a contestant's sheet is hidden, now or at that moment, so only the GM gets odds; ask them",
            code="hidden_sheet",
        )
