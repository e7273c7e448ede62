"""One of every kind of stored thing, and all that the API says about them."""

from tests.support.contests import EXAMPLES, Table, bearer, example
from tests.support.servers import upperhand
from tests.support.simulations import finish

JOBS = ("simulations", "batches", "balances", "weighings", "adventures", "coachings", "proposals")
LISTS = ("contests", "characters", "worlds", "rosters", *JOBS)


def made(client, path, body, **options):
    response = client.post(path, json=body, **options)
    assert response.is_success, response.text
    return response.json()


def stock(server):
    """Fill a server. Returns the keys that were made: a workspace's and a player's."""
    with server.client() as client:
        world = made(client, "/v1/worlds", {"name": "Marches", "skills": {"Taunt": {"attribute": "MI"}}})
        sheet = {"name": "Zoë", "skills": {"Sword": 3}, "attacks": [{"name": "Sword", "dice": "1d8+1"}]}
        hero = made(client, "/v1/characters", {"world": world["id"], "character": sheet})["id"]
        sides = [{"contestants": [{"character": hero}]}, example("duel")["sides"][1]]
        ended = Table(client, {"name": "Ended", "world": world["id"], "sides": sides, "seed": None})
        ended.play("initiative", rolls={"c1": 20})
        ended.play("adjust", actor="c2", hurt={"BE": 2})
        ended.play("undo")
        ended.play("auto", until="contest")
        made(client, f"{ended.url}/carry-back", {})
        made(client, f"{ended.url}/forks", {"at": 5})
        mage = made(client, "/v1/characters", {"character": {"name": "Ada", "class": "wizard", "level": 2}})
        for command in ({"type": "amend", "level": 3}, {"type": "hurt", "kill": True}):
            made(client, f"/v1/characters/{mage['id']}/commands", command)

        setup = example("witch-hunt", name="Active")
        setup["sides"][1]["contestants"][0]["hidden"] = True
        active = Table(client, setup)
        active.play("auto", until="round", idempotency_key="first round")

        dragon = Table(client, example("dragon", name="Dragon", tags=["Chapter 1"]))
        dragon.play("auto", until="round")
        dragon.play("note", text="It is bluffing.", secret=True)

        duel, size = example("duel"), {"trials": 2_000, "seed": 7}
        knight = duel["sides"][0]
        knob = f"{knight['contestants'][0]['name']}.BE"
        for kind, body in {
            "simulations": {"contest": duel, **size},
            "batches": {"contest": duel, **size, "sweep": [{"knob": knob, "values": [8, 12]}]},
            "balances": {"contest": duel, **size, "knob": knob, "side": knight["name"], "target": 0.5},
            "weighings": {"contest": duel, **size},
            "adventures": {"adventure": example("barrow"), **size},
            "coachings": {"contest": duel, "side": knight["name"], "seed": 7},
        }.items():
            finish(client, f"/v1/{kind}/{made(client, f'/v1/{kind}', body)['id']}")

        env = {"UPPERHAND_REDIS_URL": server.redis_url}
        guild = upperhand("keys", "create", "guild", env=env, check=True).stdout.strip()
        made(client, "/v1/contests", example("combat-cooking"), headers=bearer(guild))
        with server.client(guild) as theirs:
            stock_d20(theirs)
        return {"guild": guild, "player": active.token("player", "c1"), "active": active.url}


def stock_d20(client):
    bestiary = (EXAMPLES / "bestiary.md").read_bytes()
    client.post("/v1/rosters/keep", params={"name": "Fens"}, content=bestiary).raise_for_status()
    chapel = example("drowned-chapel")
    Table(client, chapel).play("auto", until="round")
    party = [{"class": name, "level": 2} for name in ("fighter", "cleric")]
    for kind, body in {
        "simulations": {"contest": chapel},
        "proposals": {"party": party, "types": ["undead"], "count": 1},
    }.items():
        job = made(client, f"/v1/{kind}", body | {"trials": 1_000, "seed": 7})
        finish(client, f"/v1/{kind}/{job['id']}")


def inventory(server, keys):
    """Every stored thing as the API shows it, by whose key and by path."""
    seen = {}

    def read(who, path):
        response = client.get(path, headers=bearer(keys.get(who, server.key)))
        assert response.status_code == 200, (path, response.text)
        seen[f"{who} {path}"] = response.json()
        return response.json()

    parts = {
        "contests": ("/events", "/tokens"),
        "characters": ("/events", "/contests"),
        "rosters": ("/characters",),
        "simulations": ("/trials/3",),
        "batches": ("/matchups",),
        "adventures": ("/trials/3", "/trials/3/scenes/0"),
    }
    with server.client() as client:
        for who in ("owner", "guild"):
            for kind in LISTS:
                for item in read(who, f"/v1/{kind}")["items"]:
                    for part in ("", *parts.get(kind, ())):
                        read(who, f"/v1/{kind}/{item['id']}{part}")
        read("player", keys["active"])
    return seen


def without_sentences(answer):
    """Sentences are made when they are read, so a later release may word them better."""
    if isinstance(answer, dict):
        return {name: without_sentences(value) for name, value in answer.items() if name != "text"}
    return [without_sentences(each) for each in answer] if isinstance(answer, list) else answer


def known_then(now, then):
    """An answer without the fields that have been added since.

    A verdict that is reached anew opens with its grade, so only its figures are compared.
    """
    if isinstance(now, dict) and isinstance(then, dict):
        if now.get("grade") and "difficulty" in then and "grade" not in then:
            now = now | {name: then[name] for name in ("headline", "text") if name in then}
        return {name: known_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(known_then, now, then))
    return now
