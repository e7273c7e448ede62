"""Runs the Tabletop Simulator script under Lua 5.2, making its web requests for real."""

import json
import queue
import re
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import httpx

from tests.clients.tools import ROOT, lua_path

SCRIPT = ROOT / "integrations" / "tabletop-simulator" / "upperhand.lua"
HERE = Path(__file__).parent
HOST = "Black"


def lua(value, null="nil"):
    match value:
        case dict():
            return "{" + ",".join(f"[{lua(key)}]={lua(item, null)}" for key, item in value.items()) + "}"
        case list():
            return "{" + ",".join(lua(item, null) for item in value) + "}"
        case str():
            return '"' + re.sub(r'[\0-\x1f"\\]', lambda mark: f"\\{ord(mark[0]):03}", value) + '"'
        case _:
            return null if value is None else json.dumps(value)


def parsed_natively(text):
    """MoonSharp 2.0 refuses negative numbers and two of the escapes, and its null is an object."""
    escapes = set(re.findall(r"\\(.)", text))
    if escapes & {"/", "u"} or re.search(r"[:,\[]-", re.sub(r'"(\\.|[^"\\])*"', "", text)):
        return "error('unexpected token')"
    return f"return {lua(json.loads(text), 'NULL')}"


class Game:
    """`chat` holds what was printed, by seat colour or "all". An error in the script fails the test.

    `decoded` holds the texts that each JSON library was given.
    """

    def __init__(self, saved=""):
        start = f"SCRIPT = {lua(str(SCRIPT))} dofile({lua(str(HERE / 'stand_in.lua'))})"
        argv = [lua_path(), "-e", f"dofile({lua(str(HERE / 'moonsharp.lua'))}) {start}"]
        self._lua = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self._http = httpx.Client(timeout=60, trust_env=False)
        self._due = queue.SimpleQueue()
        self.chat = defaultdict(list)
        self.answered = []
        self.decoded = defaultdict(list)
        self.lose_next_answer = False
        self.run(f"onLoad({lua(saved)})")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._lua.communicate()
        self._http.close()

    def type(self, message, color=HOST, selected=()):
        sender = {"color": color, "admin": color == HOST, "selected": list(selected)}
        self.run(f"CHAT({lua(message)}, {lua(sender)})")

    def ask(self, message, color=HOST, selected=(), *, heard_by="all", until=""):
        """Type a message, and return the first line after it that holds `until`."""
        chat = self.chat[heard_by]
        start = len(chat)
        self.type(message, color, selected)
        self.wait(lambda: any(until in line for line in chat[start:]))
        return next(line for line in chat[start:] if until in line)

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.chat
            with suppress(queue.Empty):
                self.run(self._due.get(timeout=1))

    def save(self):
        return self.run("return onSave()")

    def run(self, code):
        print(code, file=self._lua.stdin, flush=True)
        while "done" not in (said := json.loads(self._lua.stdout.readline(), strict=False)):
            if "decode" in said:
                text = said["decode"]
                self.decoded[said["by"]].append(text)
                code = parsed_natively(text) if said["by"] == "json" else f"return {lua(json.loads(text))}"
                print(code, file=self._lua.stdin, flush=True)
            elif "text" in said:
                self.chat[said["to"]].append(said["text"])
            else:
                timer = threading.Timer(said.get("seconds", 0), self._call_back, [said])
                timer.daemon = True
                timer.start()
        return said["done"]

    def _call_back(self, said):
        reply = self._fetch(said) if "url" in said else None
        self._due.put(f"CALLBACKS[{said['callback']}]({lua(reply)})")

    def _fetch(self, said):
        failure = {"is_error": True, "error": "Cannot connect", "response_code": 0, "text": ""}
        try:
            answer = self._http.request(
                said["method"], said["url"], content=said["data"], headers=said["headers"]
            )
        except httpx.TransportError:
            return failure
        if self.lose_next_answer and said["method"] == "POST":
            self.lose_next_answer = False
            return failure
        self.answered.append(answer.url.path)
        return {"is_error": False, "response_code": answer.status_code, "text": answer.text}
