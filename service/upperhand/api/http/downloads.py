"""Answers that are files: a study's table, and a whole log sent a piece at a time."""

import asyncio
from collections.abc import AsyncIterator

import msgspec
from litestar import Response
from litestar.response import Stream

from upperhand.api.http.routing import JSON
from upperhand.formats.study_tables import CSV_MEDIA
from upperhand.formats.telling.transcripts import MEDIA_TYPES, Transcript
from upperhand.history import exports
from upperhand.schemas.campaign.recaps import CharacterRecord, Recap, RecapQuery, TagRecap
from upperhand.schemas.jobs.simulations import SimulationSummary
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.play.history import ExportQuery, TranscriptQuery
from upperhand.store.live.contests import decode_events
from upperhand.usecases.contests.histories import History, pages, standing_at

TRANSCRIPT_MEDIA = tuple(MEDIA_TYPES.values())


def export(past: History, query: ExportQuery) -> Stream:
    def with_text(sealed: list[bytes]) -> list[bytes]:
        return [msgspec.json.encode(event) for event in past.shown(decode_events(sealed))]

    async def pieces() -> AsyncIterator[bytes]:
        lead = exports.opening(past.id, past.latest.setup.rules_version, past.filing.name)
        async for page in pages(past, past.latest.version):
            events = await asyncio.to_thread(with_text, page) if query.text else page
            yield lead + exports.SEPARATOR.join(events)
            lead = exports.SEPARATOR
        yield exports.CLOSING

    headers = {"Content-Disposition": f'attachment; filename="contest-{past.id}.json"'}
    return Stream(pieces(), media_type=JSON, headers=headers)


def transcript(past: History, query: TranscriptQuery) -> Stream:
    def tell(telling: Transcript, sealed: list[bytes]) -> str:
        return telling.tell(past.shown(decode_events(sealed)))

    async def pieces() -> AsyncIterator[str]:
        standing = await standing_at(past, past.latest.version)
        telling = Transcript(query.format, standing.stands, past.filing.name)
        async for page in pages(past, past.latest.version):
            yield await asyncio.to_thread(tell, telling, page)

    headers = {"X-Content-Type-Options": "nosniff"}
    return Stream(pieces(), media_type=MEDIA_TYPES[query.format], headers=headers)


def csv_download(study: StudySummary | SimulationSummary, text: str) -> Response[bytes]:
    disposition = f'attachment; filename="{study.id}.csv"'
    return Response(
        text.encode("utf-8-sig"), media_type=CSV_MEDIA, headers={"Content-Disposition": disposition}
    )


def told(telling: Recap | TagRecap | CharacterRecord, query: RecapQuery) -> Response[bytes]:
    """All of it as JSON, or only its text or its Markdown."""
    if query.format == "json":
        return Response(msgspec.json.encode(telling), media_type=JSON)
    text = telling.markdown if query.format == "markdown" else f"{telling.text}\n"
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(text.encode(), media_type=MEDIA_TYPES[query.format], headers=headers)
