"""The manual's nginx block, in a real nginx."""

import io
import json
import re
import ssl
import subprocess
from contextlib import contextmanager
from zipfile import ZipFile

import httpx
import pytest
import trustme

from tests.clients.tools import ROOT, program
from tests.support.contests import example
from tests.support.servers import free_port, wait_until

MANUAL = ROOT / "docs" / "guides" / "operations.md"
BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(block, folder, upstream):
    """Yields the proxy's address, and a client that trusts it."""
    port, authority, trust = free_port(), trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(trust)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
    block = block.replace("http://127.0.0.1:8000", upstream).replace("listen 443", f"listen 127.0.0.1:{port}")
    block = re.sub(r"/etc/ssl/\S+;", f"{folder}/tls.pem;", block).replace("/var/log/nginx", str(folder))
    buffers = "".join(f"{each}_temp_path {folder};" for each in BUFFERS)
    whole = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {buffers}\n{block} }}"
    (folder / "nginx.conf").write_text(whole)
    argv = [program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    with subprocess.Popen(argv) as proxy, httpx.Client(verify=trust, trust_env=False, timeout=60) as client:
        try:
            wait_until(lambda: (folder / "pid").exists() or proxy.poll() is not None, what="nginx")
            yield f"https://127.0.0.1:{port}", client
        finally:
            proxy.terminate()


@pytest.mark.parametrize("prefix", ["", "/upperhand"])
def test_foundry_installs_the_module_and_starts_a_contest_through_the_proxy(server, tmp_path, prefix):
    manual = MANUAL.read_text()
    block = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    if prefix:
        told = re.search(
            r"`(location /\w+/)`.*?`(proxy_set_header X-Forwarded-Prefix .*?)`", manual, re.DOTALL
        )
        block = block.replace("location / {", f"{told[1]} {{ {told[2]}").replace(":8000;", ":8000/;")
    with nginx(block, tmp_path, server.url) as (origin, client):
        address = origin + prefix
        manifest = client.get(f"{address}/foundry/module.json").json()
        assert manifest["manifest"] == f"{address}/foundry/module.json"
        assert manifest["download"] == f"{address}/foundry/upperhand.zip"
        with ZipFile(io.BytesIO(client.get(manifest["download"]).content)) as archive:
            assert json.loads(archive.read("module.json")) == manifest
        key = {"Authorization": f"Bearer {server.key}"}
        assert client.post(f"{address}/v1/contests", json=example("duel"), headers=key).status_code == 201
