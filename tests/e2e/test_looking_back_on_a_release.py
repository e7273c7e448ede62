"""What 0.1.0 stored gets origins, tags, recaps and records."""

import shutil
from pathlib import Path

from tests.support.characters import answer
from tests.support.servers import Server

RELEASE = Path(__file__).parents[1] / "fixtures/releases/0.1.0"


def test_old_contests_and_characters_can_be_looked_back_on(tmp_path):
    shutil.copytree(RELEASE / "data", tmp_path / "data")
    with Server(tmp_path, workers=0) as server, server.client() as client:
        rows = answer(client.get("/v1/contests"))["items"]
        for row in rows:
            url = f"/v1/contests/{row['id']}"
            forked = [
                each for each in answer(client.get(f"{url}/events"))["items"] if each["type"] == "forked"
            ]
            assert row["origin"] == (forked[-1]["origin"] if forked else None)
            assert answer(client.patch(url, json={"tags": ["old"]})) == row | {"tags": ["old"]}
            assert " met " in answer(client.get(f"{url}/recap"))["text"]
        assert {row["origin_kind"] for row in rows} == {None, "copy"}
        assert answer(client.get("/v1/tags/old/recap"))["contests"]

        urls = [f"/v1/characters/{each['id']}" for each in answer(client.get("/v1/characters"))["items"]]
        records = [answer(client.get(f"{url}/record", params={"tag": "old"})) for url in urls]
        assert any(record["contests"] and record["actions"] for record in records)
        assert any(answer(client.get(f"{url}/undo"))["command"] for url in urls)
