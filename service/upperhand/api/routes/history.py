"""A live contest's history: export, import, fork, transcript, and the odds at any moment."""

from litestar.response import Stream

from upperhand.api import forks, questions
from upperhand.api.http import downloads
from upperhand.api.http.downloads import TRANSCRIPT_MEDIA
from upperhand.api.http.routing import JSON, Allow, Call, Encoded, route
from upperhand.api.pasts import contest_past
from upperhand.schemas import limits
from upperhand.schemas.history import Export, ExportQuery, ForkRequest, TranscriptQuery
from upperhand.schemas.odds import Advice, AdviceQuery, Curve, CurveQuery, Odds, OddsQuery
from upperhand.schemas.state import Step

CONTEST = "/v1/contests/{contest_id}"


@route("GET", f"{CONTEST}/export", allow=Allow.GM, answer=Export)
async def export_contest(call: Call, contest_id: str, query: ExportQuery) -> Stream:
    """Export a contest as one self-contained log.

    It holds every sheet, hidden ones too, and the secret only once the contest has ended.
    """
    return downloads.export(await contest_past(call, contest_id), query)


@route("POST", "/v1/contests/import", status=201, body_bytes=limits.IMPORT_BYTES, accepts=(JSON,))
async def import_contest(call: Call, body: bytes) -> Encoded[Step]:
    """Make a contest of an export.

    Every step is decided again, and a log that differs is refused, naming its first bad event. An active
    contest goes on with a new secret.
    """
    return await forks.import_log(call, body)


@route("POST", f"{CONTEST}/forks", status=201, allow=Allow.GM, examples={"event 12": {"at": 12}})
async def fork_contest(call: Call, contest_id: str, body: ForkRequest) -> Encoded[Step]:
    """Play on from any event, as a new contest with new dice. The original is untouched."""
    return await forks.fork_past(call, await contest_past(call, contest_id), body.at)


@route("GET", f"{CONTEST}/transcript", allow=Allow.SPECTATOR, media=TRANSCRIPT_MEDIA)
async def get_transcript(call: Call, contest_id: str, query: TranscriptQuery) -> Stream:
    """Read a whole contest in sentences, as text or Markdown."""
    return downloads.transcript(await contest_past(call, contest_id), query)


@route("GET", f"{CONTEST}/odds", allow=Allow.SPECTATOR)
async def get_odds(call: Call, contest_id: str, query: OddsQuery) -> Odds:
    """Estimate each side's chance from any moment, if all play on by their tactics.

    While anyone is hidden, only the GM may ask.
    """
    return await questions.odds(call, await contest_past(call, contest_id), query)


@route("GET", f"{CONTEST}/curve", allow=Allow.SPECTATOR)
async def get_curve(call: Call, contest_id: str, query: CurveQuery) -> Curve:
    """Trace the odds through a contest, and find its turning points."""
    return await questions.curve(call, await contest_past(call, contest_id), query)


@route("GET", f"{CONTEST}/advice", allow=Allow.PLAYER)
async def get_advice(call: Call, contest_id: str, query: AdviceQuery) -> Advice:
    """Rank the legal choices of the one who is awaited by the chance of winning after each."""
    return await questions.advice(call, await contest_past(call, contest_id), query)


ROUTES = [export_contest, import_contest, fork_contest, get_transcript, get_odds, get_curve, get_advice]
