"""What `upperhand serve` prints once it answers."""

import json
import shlex
from pathlib import Path
from urllib.parse import quote

FIRST_CONTEST = {
    "sides": [{"name": name, "contestants": [{"name": name, "control": "auto"}]} for name in ("Fox", "Crow")]
}


def address_of(host: str, port: int) -> str:
    """A URL that reaches the server from its own machine."""
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def banner(url: str, key_file: Path | None, link_key: str | None) -> str:
    """`key_file` is None for a key from the environment. `link_key` signs the page's link in."""
    key = f"$(cat {shlex.quote(str(key_file))})" if key_file else "$UPPERHAND_API_KEY"
    fragment = f"#key={quote(link_key, safe='')}" if link_key else ""
    body = shlex.quote(json.dumps(FIRST_CONTEST, separators=(",", ":")))
    return f"""\
Upperhand is serving at {url}

  Web page:     {url}/{fragment}
  Owner's key:  {key_file or "the value of UPPERHAND_API_KEY"}

Play a contest:

  curl -H "Authorization: Bearer {key}" {shlex.quote(f"{url}/v1/contests")} -d {body}

Ctrl-C stops the server.
"""
