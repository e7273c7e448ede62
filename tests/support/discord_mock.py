"""Discord's HTTP API and gateway on loopback, as far as the bot uses them, with Discord's limits."""

import asyncio
import itertools
import json
import threading
import time
from contextlib import contextmanager

from aiohttp import web

BOT, GUILD, CHANNEL, TOKEN = "100", "200", "300", "the-bots-token"
EPHEMERAL = 64
WAIT_SECONDS = 60
VIEW, SEND, MANAGE_THREADS, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 34, 1 << 38
TEXT_CHANNEL = {"id": CHANNEL, "type": 0, "name": "inn", "position": 0, "permission_overwrites": []}


def user(id_):
    return {"id": str(id_), "username": f"user{id_}", "discriminator": "0", "avatar": None}


def thread(*, locked=False):
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": None, "locked": locked}
    counts = {"message_count": 0, "member_count": 1, "thread_metadata": metadata}
    return {"id": CHANNEL, "type": 12, "name": "cellar", "parent_id": "301", "owner_id": "1"} | counts


def controls(message):
    return [control for row in message.get("components", ()) for control in row["components"]]


def check_limits(message):
    assert 0 < len(message["content"].encode("utf-16-le")) <= 2 * 2_000
    assert len(message["components"]) <= 5
    assert all(1 <= len(row["components"]) <= 5 for row in message["components"])
    ids = [control["custom_id"] for control in controls(message)]
    assert len(set(ids)) == len(ids)
    assert all(len(id_) <= 100 for id_ in ids)
    for menu in (control for control in controls(message) if "options" in control):
        assert menu["min_values"] <= menu["max_values"] <= len(menu["options"]) <= 25
        assert sum(option["default"] for option in menu["options"]) <= menu["max_values"]
        assert all(0 < len(option[part]) <= 100 for option in menu["options"] for part in ("label", "value"))


class Discord:
    """`messages` are those that stand, by id. One that only a user sees has them as its `reader`.

    The bot has `permissions` in the `channel`. Unless it `has_access`, its calls there are `refused`.
    """

    def __init__(self):
        self.messages, self.commands, self.faults = {}, [], []
        self.socket = None
        self.channel, self.permissions, self.has_access, self.refused = TEXT_CHANNEL, VIEW | SEND, True, 0
        self._called = threading.Event()
        self._ids = itertools.count(10**18)
        self._interactions, self._files = {}, {}

    # What users do

    def slash(self, by, file, permissions=0):
        id_ = str(next(self._ids))
        self._files[id_] = file
        url = f"{self.url}/files/{id_}"
        attachment = {"id": id_, "filename": "fight.json", "size": len(file), "url": url, "proxy_url": url}
        data = {
            "id": "1",
            "type": 1,
            "name": self.commands[0]["name"],
            "options": [{"name": "setup", "type": 11, "value": id_}],
            "resolved": {"attachments": {id_: attachment}},
        }
        return self._interact(by, 2, data, permissions=permissions)

    def press(self, by, message, label):
        [button] = (control for control in controls(message) if control.get("label") == label)
        return self._interact(by, 3, {"component_type": 2, "custom_id": button["custom_id"]}, message)

    def pick(self, by, message, hint, *labels):
        [menu] = (control for control in controls(message) if control.get("placeholder") == hint)
        values = {option["label"]: option["value"] for option in menu["options"]}
        data = {
            "component_type": 3,
            "custom_id": menu["custom_id"],
            "values": [values[each] for each in labels],
        }
        return self._interact(by, 3, data, message)

    def answer(self, interaction):
        """The message that the bot sent or changed in answer, or {} if it removed the one clicked."""
        self.wait(lambda: "answer" in interaction, "an answer")
        return interaction["answer"]

    def public(self):
        return [message for message in list(self.messages.values()) if "reader" not in message]

    def wait(self, condition, what):
        """Looks again as soon as the bot has called, since a fight waits hundreds of times."""
        deadline = time.monotonic() + WAIT_SECONDS
        while not (found := self.faults or condition()):
            assert time.monotonic() < deadline, f"Waited {WAIT_SECONDS} s for {what}."
            self._called.wait(0.05)
            self._called.clear()
        assert not self.faults
        return found

    def _interact(self, by, type_, data, message=None, permissions=0):
        id_ = str(next(self._ids))
        member = {
            "user": user(by),
            "roles": [],
            "joined_at": None,
            "flags": 0,
            "permissions": str(permissions),
        }
        event = {
            "id": id_, "token": id_, "type": type_, "data": data, "version": 1, "application_id": BOT,
            "guild_id": GUILD, "channel_id": CHANNEL, "member": member, "attachment_size_limit": 2**23,
            "channel": self.channel, "app_permissions": str(self.permissions),
        } | ({"message": message} if message else {})  # fmt: skip
        self._interactions[id_] = interaction = {"by": by, "message": message}
        asyncio.run_coroutine_threadsafe(self._dispatch("INTERACTION_CREATE", event), self.loop).result()
        return interaction

    # What the bot calls

    async def _dispatch(self, name, data):
        await self.socket.send_json({"op": 0, "t": name, "s": next(self._ids) % 10**6, "d": data})

    async def gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.json()["op"] == 1:
                await socket.send_json({"op": 11})
            elif frame.json()["op"] == 2:
                ready = {
                    "user": user(BOT),
                    "guilds": [],
                    "session_id": "1",
                    "application": {"id": BOT, "flags": 0},
                }
                ready["resume_gateway_url"] = self.url.replace("http", "ws")
                await socket.send_json({"op": 0, "t": "READY", "s": 1, "d": ready})
                self.socket = socket
        return socket

    async def rest(self, request):
        path = request.match_info["path"].split("/")
        if path[0] == "files":
            return web.Response(body=self._files[path[1]])
        status, answer = 401, {"code": 0, "message": "401: Unauthorized"}
        if path[0] == "channels" and not self.has_access:
            self.refused += 1
            status, answer = 403, {"code": 50001, "message": "Missing Access"}
        elif (
            path[0] in ("interactions", "webhooks") or request.headers.get("Authorization") == f"Bot {TOKEN}"
        ):
            try:
                body = await request.json() if request.can_read_body else None
                status, answer = 200, self._serve(request.method, path, body)
            except Exception as error:
                self.faults.append((request.method, request.path, error))
                raise
        self._called.set()
        return web.Response(status=status, body=json.dumps(answer).encode(), content_type="application/json")

    def _serve(self, method, path, body):
        match method, *path:
            case "GET", "users", "@me":
                return user(BOT)
            case "GET", "oauth2", "applications", "@me":
                texts = dict.fromkeys(("name", "description", "verify_key"), "Upperhand")
                flags = {"bot_public": False, "bot_require_code_grant": False, "icon": None}
                return {"id": BOT, "owner": user(1), **texts, **flags}
            case "PUT", "applications", _, "commands":
                self.commands = body
                return [each | {"id": "1", "application_id": BOT} for each in body]
            case "POST", "channels", _, "messages":
                same = (each for each in self.public() if each.get("nonce") == body["nonce"])
                return (body.get("enforce_nonce") and next(same, None)) or self._create(body)
            case "POST", "channels", _, "typing":
                return {}
            case "DELETE", "channels", _, "messages", id_:
                self.messages.pop(id_, None)
                return {}
            case "POST", "interactions", id_, _, "callback":
                assert "is_deferred" not in self._interactions[id_]
                self._interactions[id_]["is_deferred"] = True
                return {"interaction": {"id": id_, "type": 3}}
            case _, "webhooks", _, token, *_:
                interaction = self._interactions[token]
                assert interaction["is_deferred"]
                interaction["answer"] = self._follow_up(method, interaction, body)
                return interaction["answer"]
        raise NotImplementedError

    def _follow_up(self, method, interaction, body):
        if method == "POST":
            return self._create(
                body | ({"reader": interaction["by"]} if body.get("flags", 0) & EPHEMERAL else {})
            )
        clicked = self.messages.pop(interaction["message"]["id"])
        return self._store(clicked | body) if method == "PATCH" else {}

    def _create(self, body):
        lists = {name: [] for name in ("attachments", "embeds", "mentions", "mention_roles", "components")}
        fixed = {
            "type": 0,
            "pinned": False,
            "mention_everyone": False,
            "tts": False,
            "edited_timestamp": None,
        }
        return self._store(
            lists | fixed | body | {"id": str(next(self._ids)), "channel_id": CHANNEL, "author": user(BOT)}
        )

    def _store(self, message):
        check_limits(message)
        self.messages[message["id"]] = message
        return message


@contextmanager
def serving():
    mock, app = Discord(), web.Application()
    app.add_routes([web.get("/", mock.gateway), web.route("*", "/{path:.+}", mock.rest)])
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    mock.loop = loop = asyncio.new_event_loop()
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", 0).start())
    mock.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield mock
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
