"""What each release stored still opens whole. `tests/fixtures/releases/make.py` keeps it."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.inventory import inventory, known_then
from tests.support.logs import verified
from tests.support.servers import Server, upperhand

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("fixtures/releases/*/answers.json"))


def test_a_release_has_been_kept():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_data_directory_its_backup_and_its_exports_open_whole(release, tmp_path):
    kept = json.loads((release / "answers.json").read_text())
    keys, answers = kept["keys"], kept["answers"]
    shutil.copytree(release / "data", tmp_path / "data")
    with Server(tmp_path, workers=0) as server, server.client() as client:
        assert known_then(inventory(server, keys), answers) == answers

        step = client.post(f"{keys['active']}/commands", json={"type": "auto", "until": "contest"})
        assert step.json()["state"]["status"] == "ended"
        assert verified(client.get(f"{keys['active']}/export").content).secret_from == "ending"

        exports = sorted((release / "exports").iterdir())
        assert len(exports) >= 4
        for export in exports:
            events = json.loads(export.read_bytes())["events"]
            step = client.post("/v1/contests/import", content=export.read_bytes()).json()
            assert known_then(step["events"][: len(events)], events) == events

        upperhand("restore", release / "backup.gz", "--replace", "--data-dir", server.data_dir, check=True)
        assert known_then(inventory(server, keys), answers) == answers
