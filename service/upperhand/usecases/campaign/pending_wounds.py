"""A reminder that stored characters' sheets lack the wounds of their last contest."""

from collections.abc import Iterable
from itertools import chain

from upperhand.analysis.study.subjects import Subject
from upperhand.rules import names
from upperhand.schemas.setup.reviews import Notice
from upperhand.schemas.setup.setups import Contestant, Setup
from upperhand.store.library import careers, carrying
from upperhand.usecases.context import CallContext

# A party comes first in a set-up, and each character costs a few reads.
CHARACTERS_CHECKED = 20


async def uncarried_notices(call: CallContext, subject: Subject) -> list[Notice]:
    """`subject` has its stored characters written out."""
    casts: Iterable[Iterable[Contestant]]
    if isinstance(subject, Setup):
        field, casts = "sides", (side.contestants for side in subject.sides)
    else:
        field, casts = "party", (subject.party.contestants, *(scene.foes for scene in subject.scenes))
    texts = await uncarried_warnings(call, chain.from_iterable(casts))
    return [Notice(code="not_carried_back", field=field, text=text, mend=None) for text in texts]


async def uncarried_warnings(call: CallContext, cast: Iterable[Contestant]) -> list[str]:
    stored = {each.character: each.name or each.character for each in cast if each.character}
    waiting = [name for each, name in list(stored.items())[:CHARACTERS_CHECKED] if await _waits(call, each)]
    if not waiting:
        return []
    return [
        f"The wounds that {names.listing(waiting)} took in their last contest were not carried back, so "
        "they do not count here. To count them, carry that contest back first."
    ]


async def _waits(call: CallContext, character: str) -> bool:
    parts = await careers.latest_fight(call.redis, call.workspace, character)
    is_hurt = any(part.has_ended and part.counts.get("damage_taken") for part in parts)
    return is_hurt and not await carrying.carried_by(call.redis, call.workspace, character, parts[0].fight)
