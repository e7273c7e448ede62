"""Reviews: a set-up's warnings, each with its field and its mend."""

import asyncio

from msgspec.structs import replace

from upperhand.analysis.study.subjects import field_name, subject_of
from upperhand.api.http.routing import Call, route
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.notices.review import review
from upperhand.rules.rulesets.fields import within
from upperhand.schemas.setup.reviews import Interpretation, Review, ReviewRequest
from upperhand.usecases.campaign.pending_wounds import uncarried_notices
from upperhand.usecases.jobs.requests import written_out

WARDEN = {"name": "Warden", "skills": {"Sword": 6}, "attacks": [{"name": "Sword", "dice": "1d8"}]}
EXAMPLE = {"contest": {"sides": [{"contestants": [WARDEN]}, {"contestants": [{"name": "Ferryman"}]}]}}


@route("POST", "/v1/reviews", writes=False, examples={"an attack named after a skill": EXAMPLE})
async def review_setup(call: Call, body: ReviewRequest) -> Review:
    """List what a set-up or an adventure is taken to mean, and what is probably not meant, with edits."""
    subject = await written_out(call, subject_of(body))
    with within(field_name(subject)):
        notices = await asyncio.to_thread(review, subject)
        _, choices = await asyncio.to_thread(as_meant, subject)
    if subject.world != subject_of(body).world:
        choices = [replace(each, overrule=None) if _edits_world(each) else each for each in choices]
    return Review(notices=[*await uncarried_notices(call, subject), *notices], choices=choices)


def _edits_world(choice: Interpretation) -> bool:
    """A stored world is not the set-up's to change."""
    return bool(choice.overrule and choice.overrule.edits[0].path[0] == "world")


ROUTES = [review_setup]
