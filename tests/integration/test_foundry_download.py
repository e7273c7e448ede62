"""The Foundry module, fetched as Foundry's installer does it: with no key."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

MODULE = Path(__file__).parents[2] / "integrations" / "foundry" / "upperhand"
NO_KEY = {"Authorization": ""}


def test_the_manifest_names_a_download_that_holds_the_whole_module(server, client):
    manifest = client.get("/foundry/module.json", headers=NO_KEY).json()
    assert manifest["manifest"] == f"{server.url}/foundry/module.json"
    with ZipFile(io.BytesIO(client.get(manifest["download"], headers=NO_KEY).content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert json.loads(files.pop("module.json")) == manifest
    assert set(manifest["esmodules"]) <= set(files)
    written = (path for path in MODULE.rglob("*.*") if path.name != "module.json")
    assert files == {path.relative_to(MODULE).as_posix(): path.read_bytes() for path in written}


def test_behind_a_proxy_the_manifest_has_the_proxys_address(client):
    headers = {"Host": "upperhand.example", "X-Forwarded-Proto": "https"}
    manifest = client.get("/foundry/module.json", headers=headers).json()
    assert manifest["download"] == "https://upperhand.example/foundry/upperhand.zip"
