"""Reviews: a set-up's warnings, each with its field and its mend."""

import asyncio

from upperhand.analysis.study.subjects import field_name, subject_of
from upperhand.api.http.routing import Call, route
from upperhand.rules.notices.review import review
from upperhand.rules.rulesets.fields import within
from upperhand.schemas.setup.reviews import Review, ReviewRequest
from upperhand.usecases.campaign.pending_wounds import uncarried_notices
from upperhand.usecases.jobs.requests import written_out

WARDEN = {"name": "Warden", "skills": {"Sword": 6}, "attacks": [{"name": "Sword", "dice": "1d8"}]}
EXAMPLE = {"contest": {"sides": [{"contestants": [WARDEN]}, {"contestants": [{"name": "Ferryman"}]}]}}


@route("POST", "/v1/reviews", writes=False, examples={"a skill that nothing rolls": EXAMPLE})
async def review_setup(call: Call, body: ReviewRequest) -> Review:
    """List what is legal in a set-up or an adventure but probably not meant, with the edits that mend it."""
    subject = await written_out(call, subject_of(body))
    with within(field_name(subject)):
        notices = await asyncio.to_thread(review, subject)
    return Review(notices=[*await uncarried_notices(call, subject), *notices])


ROUTES = [review_setup]
