"""The routes that every kind of study has: list, read, cancel and delete.

A new kind is its `Studies`, a route that submits one, and one call:

    COMMON = study_routes(STUDIES, __name__, "coachings", "a coaching")
"""

from typing import Any, NamedTuple

from upperhand.api.http.routing import Call, Handler, Method, Route, route
from upperhand.api.route_sets.naming import Wording, operation
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Listing
from upperhand.schemas.jobs.common import Waiting
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.usecases.jobs.studies import Studies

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


class StudyRoutes(NamedTuple):
    page: Route
    read: Route
    cancel: Route
    delete: Route


def study_routes(
    studies: Studies[Any, Any], module: str, plural: str, called: str, **docs: str
) -> StudyRoutes:
    """The routes below `/v1/{plural}`. Summaries say `called`, unless `docs` has other words for a route."""
    kind = studies.catalogue.kind

    async def page(call: Call, place: tuple[()], query: Listing) -> Page[StudySummary]:
        return await studies.page(call, query)

    async def read(call: Call, place: tuple[str], query: Waiting) -> Any:
        return await studies.read(call, *place, query.wait)

    async def cancel(call: Call, place: tuple[str]) -> Any:
        return await studies.cancel(call, *place)

    async def delete(call: Call, place: tuple[str]) -> None:
        await studies.delete(call, *place)

    read.__annotations__["return"] = cancel.__annotations__["return"] = studies.view_type

    def declare(
        method: Method, ending: str, generic: Handler, name: str, doc: str, status: int = 200
    ) -> Route:
        wording = Wording(name, docs.get(generic.__name__, doc))
        function = operation(generic, module, wording, {f"{kind}_id": str} if ending else {})
        return route(method, f"/v1/{plural}{ending}", status=status)(function)

    one = f"/{{{kind}_id}}"
    waiting = "With `wait`, answer as soon as it is over, or after that many seconds."
    return StudyRoutes(
        declare("GET", "", page, f"list_{plural}", f"List {plural}, newest first, without their results."),
        declare("GET", one, read, f"get_{kind}", f"Read {called}. {waiting}"),
        declare(
            "POST",
            f"{one}/cancel",
            cancel,
            f"cancel_{kind}",
            f"Stop {called}. One that is over stays as it is.",
        ),
        declare(
            "DELETE", one, delete, f"delete_{kind}", f"Delete {called}, and stop it if it is running.", 204
        ),
    )
