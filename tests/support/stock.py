"""One stored thing of each kind, to fill in a route's path. Each is made when it is first needed."""

from functools import cached_property

from tests.support.contests import Table, example
from upperhand.api.http.discovery import all_routes

FEW_TRIALS, FEWEST_FOR_A_PROPOSAL = 200, 1_000


def example_body(path):
    """The first documented example of a POST, with little work in it."""
    (route,) = (each for each in all_routes() if (each.method, each.path) == ("POST", path))
    body = next(iter(route.examples.values()))
    has_trials = "trials" in getattr(route.hints["body"], "__struct_fields__", ())
    trials = FEWEST_FOR_A_PROPOSAL if path == "/v1/proposals" else FEW_TRIALS
    return body | {"trials": trials} if has_trials else body


class Stock:
    """`"/v1/worlds/{world_id}".format_map(stock)` is a path that exists."""

    def __init__(self, client):
        self.client = client
        self._ids = {"trial": "0", "index": "0"}

    @cached_property
    def table(self):
        """A stored character against an orc, with the first action awaited."""
        duel = example("duel", order="simultaneous")
        duel["sides"][0]["contestants"] = [{"character": self["character_id"]}]
        return Table(self.client, duel)

    def __getitem__(self, parameter):
        if parameter not in self._ids:
            self._ids[parameter] = self._make(parameter.removesuffix("_id"))
        return self._ids[parameter]

    def _make(self, kind):
        if kind == "contest":
            return self.table.id
        if kind == "tag":
            self.client.patch(self.table.url, json={"tags": ["stock"]}).raise_for_status()
            return "stock"
        if kind == "token":
            return self._create(f"{self.table.url}/tokens", {"role": "spectator"})["id"]
        if kind == "roster":
            return self.client.post("/v1/rosters/keep", content="name,hp,ac\nOgre,59,11").json()["id"]
        path = "/v1/batches" if kind == "batch" else f"/v1/{kind}s"
        made = self._create(path, example_body(path))
        while made.get("status") in ("queued", "running"):
            made = self.client.get(f"{path}/{made['id']}", params={"wait": 30}).json()
        return made["id"]

    def _create(self, path, body):
        response = self.client.post(path, json=body)
        assert response.is_success, response.text
        return response.json()
