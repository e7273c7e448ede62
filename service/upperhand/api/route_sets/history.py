"""The routes of a history: state, export, fork, share, transcript, recap, odds, curve and advice.

A new source of history is a function from its path's parameters to a `History`, and one call:

    ROUTES = history_routes(PATH, scene_history, __name__, trial_wording("scene", "an adventure's scene"))
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple, get_type_hints

from litestar import Response
from litestar.response import Stream

from upperhand.api.http import downloads
from upperhand.api.http.metering import WhileConnected
from upperhand.api.http.routing import Allow, Call, Encoded, Handler, Method, Route, route
from upperhand.api.route_sets.naming import Wording, operation
from upperhand.schemas.campaign.recaps import Recap, RecapQuery
from upperhand.schemas.contests import ContestSummary, Moment
from upperhand.schemas.jobs.odds import Advice, AdviceQuery, Curve, CurveQuery, Odds, OddsQuery
from upperhand.schemas.play.history import Export, ExportQuery, ForkRequest, TranscriptQuery
from upperhand.schemas.play.state import State, Step
from upperhand.usecases.contests import forks, histories, questions, recaps
from upperhand.usecases.contests.histories import History

Place = tuple[Any, ...]


class HistoryRoutes(NamedTuple):
    state: Route
    export: Route
    fork: Route
    transcript: Route
    odds: Route
    curve: Route
    advice: Route
    share: Route
    recap: Route


def trial_wording(stem: str, called: str, **docs: str) -> dict[str, Wording]:
    """The usual words, with `stem` in ids and `called` in summaries. `docs` has other words for a route."""
    usual = {
        "state": (f"get_{stem}_state", f"Read the state of {called}, at its end or just after an event."),
        "export": (
            f"export_{stem}",
            f"Export {called} as a log that verifies and imports like any contest's.",
        ),
        "fork": (f"fork_{stem}", f"Play on from any event of {called}, as a live contest with new dice."),
        "transcript": (f"get_{stem}_transcript", f"Read {called} in sentences, as text or Markdown."),
        "odds": (f"get_{stem}_odds", f"Estimate each side's chance from any moment of {called}."),
        "curve": (f"get_{stem}_curve", f"Trace the odds through {called}, and find its turning points."),
        "advice": (f"get_{stem}_advice", f"Rank the choices that someone had at a moment of {called}."),
        "recap": (
            f"get_{stem}_recap",
            f"Tell {called} in at most 150 words: who met, what turned it, who fell, and how it ended.\n\n"
            "Whoever asks, it keeps hidden sheets hidden.",
        ),
        "share": (
            f"share_{stem}",
            f"Copy {called} as an ended contest, whose tokens show it to someone with no key.\n\n"
            "Asked again, this gives the same copy. Deleting the copy revokes its tokens.",
        ),
    }
    return {part: Wording(name, docs.get(part, doc)) for part, (name, doc) in usual.items()}


def history_routes(
    path: str,
    source: Callable[..., Awaitable[History]],
    module: str,
    wording: Mapping[str, Wording],
    allow: Mapping[str, Allow] | None = None,
) -> HistoryRoutes:
    """`source` takes the call, the parameters of `path`, and `until`: the last event that is needed.

    A route not named in `allow` is the owner's.
    """
    hints = get_type_hints(source, include_extras=True)
    _, *parameters, _ = inspect.signature(source).parameters

    def address(place: Place) -> str:
        return path.format_map(dict(zip(parameters, place, strict=True)))

    async def whole(call: Call, place: Place) -> History:
        return await histories.take_memory_to_read(call, await source(call, *place))

    async def to_copy(call: Call, place: Place, until: int | None = None) -> History:
        """A write goes on without its caller, but playing a trial again is no part of it."""
        with WhileConnected(call.request.receive):
            return await source(call, *place, until=until)

    async def state(call: Call, place: Place, query: Moment) -> State:
        return await histories.trial_state(await source(call, *place, until=query.at), query.at)

    async def export(call: Call, place: Place, query: ExportQuery) -> Stream:
        return downloads.export(await whole(call, place), query)

    async def fork(call: Call, place: Place, body: ForkRequest) -> Encoded[Step]:
        past = await to_copy(call, place, body.at)
        return await forks.fork_history(call, past, body.at, address(place))

    async def share(call: Call, place: Place) -> ContestSummary:
        return await forks.share_trial(call, await to_copy(call, place), address(place))

    async def transcript(call: Call, place: Place, query: TranscriptQuery) -> Stream:
        return downloads.transcript(await whole(call, place), query)

    async def recap(call: Call, place: Place, query: RecapQuery) -> Response[bytes]:
        return downloads.told(await recaps.recap(await whole(call, place)), query)

    async def odds(call: Call, place: Place, query: OddsQuery) -> Odds:
        return await questions.odds(call, await source(call, *place, until=query.at), query)

    async def curve(call: Call, place: Place, query: CurveQuery) -> Curve:
        return await questions.curve(call, await source(call, *place), query)

    async def advice(call: Call, place: Place, query: AdviceQuery) -> Advice:
        return await questions.advice(call, await source(call, *place, until=query.at), query)

    def declare(method: Method, ending: str, generic: Handler, **options: Any) -> Route:
        part = generic.__name__
        function = operation(generic, module, wording[part], {name: hints[name] for name in parameters})
        least = (allow or {}).get(part, Allow.OWNER)
        return route(method, f"{path}/{ending}", allow=least, **options)(function)

    return HistoryRoutes(
        declare("GET", "state", state),
        declare("GET", "export", export, answer=Export),
        declare("POST", "forks", fork, status=201, examples={"event 12": {"at": 12}}),
        declare("GET", "transcript", transcript, media=downloads.TRANSCRIPT_MEDIA),
        declare("GET", "odds", odds),
        declare("GET", "curve", curve),
        declare("GET", "advice", advice),
        declare("POST", "share", share),
        declare("GET", "recap", recap, answer=Recap, media=downloads.TRANSCRIPT_MEDIA),
    )
