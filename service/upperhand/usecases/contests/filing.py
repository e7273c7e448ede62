"""What is kept beside a contest's log: its name and its tags. And deleting it all."""

from msgspec.structs import replace

from upperhand.rules.names import fold, tidy
from upperhand.schemas.campaign.recaps import TAGS_PER_CONTEST, ContestChange, Filing
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.errors import Invalid
from upperhand.store.core import records
from upperhand.store.core.commit import RedisCommand, commit
from upperhand.store.live import contests, listing
from upperhand.store.live.contests import CONTESTS
from upperhand.store.live.filing import retagging, tidy_tags
from upperhand.store.live.origins import stored_filing
from upperhand.usecases.campaign import careers
from upperhand.usecases.context import CallContext, attempts


async def summary(call: CallContext, contest_id: str) -> ContestSummary:
    entry = await CONTESTS.entry(call.redis, call.workspace, contest_id)
    for found in await listing.summaries(call.redis, call.workspace, [entry]):
        return found
    raise CONTESTS.not_found(contest_id)


async def change(call: CallContext, contest_id: str, wanted: ContestChange) -> ContestSummary:
    if wanted == ContestChange():
        raise Invalid("nothing would change; give a name or tags", field="name")
    name = None if wanted.name is None else tidy(wanted.name, "name")
    redis, workspace = call.redis, call.workspace
    key = CONTESTS.key(workspace, contest_id, "filing")
    for _ in attempts("contest"):
        filed = await stored_filing(redis, workspace, contest_id)
        entry = await CONTESTS.entry(redis, workspace, contest_id)
        old = records.unpack(filed, Filing)
        new = replace(old, name=name or old.name, tags=_retagged(old.tags, wanted))
        cast = await contests.characters_in(redis, workspace, contest_id)
        writes: list[RedisCommand] = [
            ("SET", key, records.pack(new)),
            *CONTESTS.listing(workspace, replace(entry, name=name or entry.name)),
            *retagging(workspace, contest_id, old.tags, new.tags),
            *contests.recounting(workspace, contest_id, cast),
        ]
        if await commit(redis, writes, expect=[(("GET", key), filed)]):
            break
    await careers.catch_up(call, contest_id, cast)
    return await summary(call, contest_id)


def _retagged(had: tuple[str, ...], wanted: ContestChange) -> tuple[str, ...]:
    gone = set(map(fold, tidy_tags(wanted.remove_tags, "remove_tags")))
    kept = [tag for tag in (had if wanted.tags is None else tidy_tags(wanted.tags)) if fold(tag) not in gone]
    tags = tidy_tags((*kept, *tidy_tags(wanted.add_tags, "add_tags")))
    if len(tags) > TAGS_PER_CONTEST:
        raise Invalid(f"a contest has at most {TAGS_PER_CONTEST} tags; take one off", field="add_tags")
    return tags


async def delete(call: CallContext, contest_id: str) -> None:
    cast = await contests.characters_in(call.redis, call.workspace, contest_id)
    await contests.delete(call.redis, call.workspace, contest_id)
    await careers.catch_up(call, contest_id, cast)
