"""A request, with copies of the stored world and characters that it names."""

from typing import Any

from msgspec.structs import asdict, replace

from upperhand.analysis.proposing.requests import as_batch
from upperhand.analysis.study.subjects import Subject, field_name, subject_of
from upperhand.formats.rosters import contestants_of
from upperhand.rules.setup.terms import with_defaults
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.batches import BatchRequest, BatchSetup
from upperhand.schemas.jobs.proposals import ProposalRequest
from upperhand.schemas.setup.rosters import RosterFile
from upperhand.schemas.setup.setups import Setup
from upperhand.store.library import rosters
from upperhand.store.library.inline import inline_adventure, inline_casts, inline_setup
from upperhand.usecases.campaign.pending_wounds import uncarried_notices, uncarried_warnings
from upperhand.usecases.context import CallContext


async def written_out(call: CallContext, subject: Subject) -> Subject:
    if isinstance(subject, Setup):
        return await inline_setup(call.redis, call.workspace, subject, "contest")
    return await inline_adventure(call.redis, call.workspace, subject, "adventure")


async def filled_in(call: CallContext, request: Any) -> tuple[Any, list[str]]:
    """The request of any kind of job, and reminders of the wounds that its characters' sheets lack."""
    if isinstance(request, ProposalRequest):
        batch, reminders = await filled_in(call, as_batch(request))
        return replace(request, roster=batch.roster, party=batch.party, contest=batch.contest), reminders
    if isinstance(request, BatchRequest):
        request = await _filled_batch(call, request)
        subject, party = request.adventure or request.contest, request.party
    else:
        subject, party = await written_out(call, subject_of(request)), None
        request = replace(request, **{field_name(subject): subject})
    reminders = [each.text for each in await uncarried_notices(call, subject)]
    return request, reminders + await uncarried_warnings(call, party if isinstance(party, tuple) else ())


async def _filled_batch(call: CallContext, request: BatchRequest) -> BatchRequest:
    for field in ("roster", "party"):
        file = getattr(request, field)
        if isinstance(file, RosterFile) and file.stored:
            if file != RosterFile(stored=file.stored):
                raise Invalid("a stored roster has been read already; give only its id", field=field)
            roster = await rosters.named(call.redis, call.workspace, file.stored, f"{field}.stored")
            contest = with_defaults(request.contest, roster.terms)
            request = replace(request, contest=contest, **{field: contestants_of(roster)})
    if request.adventure:
        adventure = await inline_adventure(call.redis, call.workspace, request.adventure, "adventure")
        request = replace(request, adventure=adventure)
    casts: dict[str, Any] = {}
    if request.contest.sides:
        terms = await inline_setup(call.redis, call.workspace, request.contest, "contest")
    else:
        lineups = {"roster": request.roster, "party": request.party}
        lists = {field: lineup for field, lineup in lineups.items() if isinstance(lineup, tuple)}
        terms, casts = await inline_casts(call.redis, call.workspace, request.contest, lists, "contest")
    return replace(request, contest=BatchSetup(**asdict(terms)), **casts)
