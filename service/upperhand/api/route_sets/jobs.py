"""The routes that every kind of job has."""

import asyncio
from collections.abc import Mapping
from typing import Any

from litestar import Response

from upperhand.analysis.kinds import Kind
from upperhand.api.http import sse
from upperhand.api.http.downloads import csv_download
from upperhand.api.http.routing import Call, Encoded, Handler, Method, Route, route
from upperhand.api.route_sets.naming import Wording, operation
from upperhand.api.route_sets.progress import progress_stream
from upperhand.formats.study_tables import CSV_MEDIA
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.common import Waiting
from upperhand.usecases.jobs.kept import Jobs

EXAMPLE_CONTEST = {
    "sides": [
        {
            "name": "Party",
            "contestants": [{"name": "Knight", "attacks": [{"name": "Sword", "dice": "1d8+1"}]}],
        },
        {
            "name": "Kobolds",
            "contestants": [
                {"name": "Kobold", "attributes": {"BE": 4}, "attacks": [{"name": "Dagger", "dice": "1d4"}]}
            ],
        },
    ]
}
EXAMPLE_ADVENTURE = {
    "party": EXAMPLE_CONTEST["sides"][0],
    "scenes": [
        {"name": "Gate", "foes": EXAMPLE_CONTEST["sides"][1]["contestants"]},
        {"name": "Breather", "rest": {"percent": 20}},
        {"name": "Lair", "foes": [{"name": "Orc", "attacks": [{"name": "Axe", "dice": "1d6"}]}]},
    ],
}


def job_routes(
    kind: Kind[Any, Any, Any],
    module: str,
    called: str,
    examples: Mapping[str, object],
    body_bytes: int = limits.BODY_BYTES,
    **docs: str,
) -> dict[str, Route]:
    """Create, list, read, cancel and delete; and `csv` and `stream`, if `docs` has words for them.

    Summaries say `called`, unless `docs` has other words for a route. It must have them for `create`.
    """
    jobs, name = Jobs(kind), kind.name

    async def create(call: Call, place: tuple[()], body: Any) -> Any:
        return await jobs.submit(call, body)

    async def page(call: Call, place: tuple[()], query: Listing) -> Any:
        return await jobs.page(call, query)

    async def read(call: Call, place: tuple[str], query: Waiting) -> Any:
        return await jobs.read(call, *place, query.wait)

    async def cancel(call: Call, place: tuple[str]) -> Any:
        return await jobs.cancel(call, *place)

    async def delete(call: Call, place: tuple[str]) -> None:
        await jobs.delete(call, *place)

    async def csv(call: Call, place: tuple[str]) -> Response[bytes]:
        job = await jobs.read(call, *place, partial=False)
        return csv_download(job, await asyncio.to_thread(kind.csv, job))

    async def stream(call: Call, place: tuple[str]) -> sse.EventStream | None:
        return await progress_stream(call, jobs.job(call, *place), jobs.read)

    view, summary = kind.view_type, kind.plan_type.summary_type
    create.__annotations__ |= {"body": kind.request_type, "return": Encoded[view]}  # type: ignore[valid-type]
    page.__annotations__["return"] = Page[summary]  # type: ignore[valid-type]
    read.__annotations__["return"] = cancel.__annotations__["return"] = view
    docs = {
        "page": f"List {kind.plural}, newest first, without their results.",
        "read": f"Read {called}. With `wait`, answer as soon as it is over, or after that many seconds.",
        "cancel": f"Stop {called}. One that is over stays as it is.",
        "delete": f"Delete {called}, and stop it if it is running.",
    } | docs
    routes: dict[str, Route] = {}

    def declare(method: Method, ending: str, generic: Handler, operation_id: str, **options: Any) -> None:
        if doc := docs.get(generic.__name__):
            path = {f"{name}_id": str} if ending else {}
            function = operation(generic, module, Wording(operation_id, doc), path)
            routes[generic.__name__] = route(method, kind.path + ending, **options)(function)

    one, events = f"/{{{name}_id}}", (sse.MEDIA_TYPE,)
    declare("POST", "", create, f"create_{name}", status=202, examples=examples, body_bytes=body_bytes)
    declare("GET", "", page, f"list_{kind.plural}")
    declare("GET", one, read, f"get_{name}")
    declare(
        "GET",
        f"{one}/stream",
        stream,
        f"stream_{name}",
        answer=view,
        media=events,
        when_away=sse.come_back_later,
    )
    declare("GET", f"{one}/csv", csv, f"get_{name}_csv", media=(CSV_MEDIA,))
    declare("POST", f"{one}/cancel", cancel, f"cancel_{name}")
    declare("DELETE", one, delete, f"delete_{name}", status=204)
    return routes
