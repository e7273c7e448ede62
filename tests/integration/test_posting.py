import pytest

from tests.support.contests import Table, example, problem

NAME = "<b>@everyone [[1d6]] *"


@pytest.fixture(scope="module")
def table(client):
    """A whole contest, between someone with an awkward name and someone hidden."""
    sheet = {"attacks": [{"name": "Axe", "dice": "1d8+1"}], "skills": {"Axe": 2}, "control": "auto"}
    sheets = [sheet | {"name": NAME, "tactics": {"die": "3d6+1"}}, sheet | {"name": "Lurker", "hidden": True}]
    return Table(client, {"seed": 5, "sides": [{"contestants": [each]} for each in sheets]})


def test_text_posts_are_the_events_sentences(table):
    posts = table.read("/posts")["items"]
    assert [(post["seq"], post["content"].replace("\u200b", "")) for post in posts] == [
        (e["seq"], e["text"]) for e in table.events()
    ]


@pytest.mark.parametrize(
    ("format_", "shown"),
    [
        ("markdown", "\\<b\\>@\u200beveryone \\[\\[1d6\\]\\] \\*"),
        ("html", "&lt;b&gt;@everyone &#91;\u200b&#91;1d6&#93;&#93; *"),
    ],
)
def test_a_name_stays_text_in_a_post(table, format_, shown):
    content = "".join(post["content"] for post in table.read("/posts", format=format_)["items"])
    assert content.count(shown) == sum(event["text"].count(NAME) for event in table.events()) > 0


def test_posts_come_in_pages_of_events(table):
    page = table.read("/posts", format="markdown", after=1, limit=3)
    assert ([post["seq"] for post in page["items"]], page["next"]) == ([4], "4")


def test_foundry_rolls_hold_the_dice_that_the_server_rolled(table):
    posts = table.read("/posts", format="foundry")["items"]
    kinds = set()
    for post, event in zip(posts, table.events(), strict=True):
        initiative = sorted(event.get("rolls", ()), key=lambda roll: event["order"].index(roll["actor"]))
        thrown = [roll for roll in (*initiative, event, event.get("damage_roll", {})) if "faces" in roll]
        for roll, source in zip(post.get("rolls", ()), thrown, strict=True):
            faces = [face["result"] for term in roll["terms"] for face in term.get("results", ())]
            assert faces == source["faces"]
            assert roll["total"] == source.get("score", sum(faces) + 1)
            kinds.add(event["type"])
    assert kinds == {"initiative", "action", "reaction", "effect"}


def test_a_hidden_sheets_dice_are_in_no_post(table):
    def lurkers_rolls(key):
        posts = table.read("/posts", key, format="foundry")["items"]
        return [post["rolls"] for post in posts if post.get("speaker") == "c2" and "rolls" in post]

    assert lurkers_rolls(None)
    assert not lurkers_rolls(table.token("spectator"))


def test_an_unknown_format_is_refused(client):
    answer = client.get(f"{Table(client, example('duel')).url}/posts", params={"format": "bbcode"})
    assert problem(answer, 422)["field"] == "format"
