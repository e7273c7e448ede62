"""A live contest's history: export, import, fork, transcript, and the odds at any moment."""

from upperhand.api.http.calls import once_for
from upperhand.api.http.routing import Allow, Call, Encoded, route
from upperhand.api.route_sets.history import history_routes, trial_wording
from upperhand.api.route_sets.naming import Wording
from upperhand.schemas import limits
from upperhand.schemas.play.state import Step
from upperhand.usecases.contests import forks
from upperhand.usecases.contests.histories import contest_history

CONTEST = "/v1/contests/{contest_id}"

WORDING = trial_wording(
    "contest",
    "a contest",
    export="Export a contest as one self-contained log.\n\n"
    "It holds every sheet, hidden ones too, and the secret only once the contest has ended.",
    fork="Play on from any event, as a new contest with new dice. The original is untouched.",
) | {
    "transcript": Wording("get_transcript", "Read a whole contest in sentences, as text or Markdown."),
    "odds": Wording(
        "get_odds",
        "Estimate each side's chance from any moment, if all play on by their tactics.\n\n"
        "While anyone is hidden, only the GM may ask.",
    ),
    "curve": Wording("get_curve", "Trace the odds through a contest, and find its turning points."),
    "advice": Wording(
        "get_advice", "Rank the legal choices of the one who is awaited by the chance of winning after each."
    ),
}
ALLOW = {
    "export": Allow.GM,
    "fork": Allow.GM,
    "transcript": Allow.SPECTATOR,
    "recap": Allow.SPECTATOR,
    "odds": Allow.SPECTATOR,
    "curve": Allow.SPECTATOR,
    "advice": Allow.PLAYER,
}
HISTORY = history_routes(CONTEST, contest_history, __name__, WORDING, ALLOW)


@route("POST", "/v1/contests/import", status=201, body_bytes=limits.IMPORT_BYTES, takes_log=True)
async def import_contest(call: Call, body: bytes) -> Encoded[Step]:
    """Make a contest of an export.

    Every step is decided again, and a log that differs is refused, naming its first bad event. An active
    contest goes on with a new secret.
    """
    return await import_upload(call, body)


async def import_upload(call: Call, data: bytes) -> Encoded[Step]:
    def with_key(key: object) -> Call:
        call.once = once_for(call, data, key)
        return call

    return await forks.import_export(call, data, with_key)


# A live contest's state is at its own address, and it has tokens of its own.
ROUTES = [import_contest, *(each for each in HISTORY if each not in (HISTORY.state, HISTORY.share))]
