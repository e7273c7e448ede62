"""The odds of a stored party say which wounds they count."""

from tests.support.characters import Hero, answer, duel


def test_wounds_are_warned_of_before_they_are_carried_back_and_after(client):
    hero = Hero(client, attributes={"BE": 14})
    foe = {"name": "Orc", "attacks": [{"name": "Axe", "damage": 3}]}
    contest = {"sides": [{"contestants": [hero.entry]}, {"contestants": [foe]}]}
    day = {"party": {"contestants": [hero.entry]}, "scenes": [{"name": "Gate", "foes": [foe]}]}
    requests = {
        "simulations": {"contest": contest},
        "adventures": {"adventure": day},
        "balances": {"contest": contest, "knob": "Orc.BE", "values": [5, 9], "target": 0.5},
        "batches": {"roster": [foe], "party": [hero.entry]},
    }

    def codes():
        return [
            each["code"] for each in answer(client.post("/v1/reviews", json={"contest": contest}))["notices"]
        ]

    def all_warn(words):
        for jobs, request in requests.items():
            job = client.post(f"/v1/{jobs}", json=request | {"trials": 10}).json()
            assert words in job.get("warnings", [""])[0], job

    table = duel(client, hero.entry)
    table.play("adjust", actor="c1", hurt={"BE": 3})
    assert codes() == []
    table.play("end")
    assert codes() == ["not_carried_back"]
    all_warn("not carried back")
    answer(client.post(f"{table.url}/carry-back"))
    assert codes() == ["enters_hurt"]
    all_warn("starts with BE 11 of 14")
