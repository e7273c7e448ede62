import html
import re

import msgspec
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from upperhand.formats.telling.escaping import escape_html, escape_markdown, plain
from upperhand.formats.telling.foundry import rolls_in
from upperhand.formats.telling.posts import posts_of
from upperhand.schemas.play.events import Acted, Noted

TRICKS = [
    "@everyone", "<@123>", "<@&1>", "<#1>", "**", "_", "`", "```", "~~", "||", "\\", "# ", "-# ", "> ", "- ",
    "+ ", "1. ", "2) ", "===", "---", "[a](b)", "![a](b)", "https://a.example", "<img src=x onerror=y>",
    "&amp;", "[[1d6]]", "[[/r 1d6]]", "@UUID[Actor.a]{b}", "&Reference[a]", "[r: 1d6]", "\n", "\x1b[2J",
    "\u202e", " ", '"', "a", "\N{GAME DIE}",
]  # fmt: skip
NASTY = st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), max_size=8).map("".join)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def visible(text):
    return text.replace("\u200b", "")


def as_read(markdown):
    """What a reader sees, given that it must be one paragraph of nothing but text."""
    blocks = MARKDOWN.parse(markdown)
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert {part.type for part in blocks[1].children} <= {"text", "softbreak"}
    return visible(" ".join(part.content for part in blocks[1].children if part.type == "text"))


def notes(*sentences):
    return [Noted(seq=seq, round=1, step=seq, note="", text=text) for seq, text in enumerate(sentences, 1)]


@given(NASTY.filter(plain))
def test_markdown_reads_as_the_text_that_went_in(text):
    assert as_read(escape_markdown(text)) == visible(plain(text))


@given(NASTY)
@example("@here, see discord.gg/a")
def test_markdown_pings_and_links_nothing(text):
    assert not re.search(r"@[\w&!]|://|(?<!\\)<|discord\.gg", escape_markdown(text))


@given(NASTY)
def test_html_reads_as_the_text_that_went_in(text):
    escaped = escape_html(text)
    assert not re.search(r"""[<>"'\[\]{}]""", escaped)
    assert visible(html.unescape(escaped)) == visible(plain(text))


@given(NASTY)
def test_html_holds_no_inline_roll_or_link_once_it_is_parsed(text):
    assert not re.search(r"\[\[|[@&]\w+\[|://", html.unescape(escape_html(text)))


def test_ordinary_sentences_are_left_as_they_are():
    sentence = "Zoë attacks Kobold 2 and scores 14 (Sword, 10 on 3d6+1); that is 2 ahead."
    assert escape_markdown(sentence) == escape_html(sentence) == plain(sentence) == sentence


@pytest.mark.parametrize("name", ["/gmroll 1d20", "!kill", "#macro"])
def test_plain_text_never_begins_a_chat_command(name):
    [post] = posts_of(notes(f"{name} passes."), "text")
    assert post.content == f"\u200b{name} passes."


def test_plain_text_holds_no_inline_roll_or_macro():
    [post] = posts_of(notes("A [[[1d6]]] @{b|hp} %{c|d}"), "text")
    assert visible(post.content) == "A [[[1d6]]] @{b|hp} %{c|d}"
    assert not re.search(r"\[\[|[@%]\{", post.content)


@given(st.lists(st.tuples(NASTY.filter(plain), st.integers(1, 700)), min_size=1, max_size=5))
@example([("*", 2_000)])
@example([("\N{GAME DIE}", 2_000), ("@", 2_000)])
@example([("1.@", 700)])
def test_markdown_pieces_fit_a_discord_message_and_lose_nothing(repeats):
    sentences = [(text * count)[:2_500] for text, count in repeats]
    pieces = posts_of(notes(*sentences), "markdown")
    assert all(0 < len(piece.content.encode("utf-16-le")) <= 2 * 2_000 for piece in pieces)
    read = "".join(as_read(piece.content) for piece in pieces)
    assert read.replace(" ", "") == visible(plain("".join(sentences))).replace(" ", "")
    assert pieces[-1].seq == len(sentences)


def test_markdown_puts_short_sentences_in_one_piece():
    [piece] = posts_of(notes("One.", "Two."), "markdown")
    assert (piece.seq, piece.content) == (2, "One.\nTwo.")


def action(**roll):
    return Acted(seq=2, round=1, step=2, actor="c1", target="c2", source="table", **roll)


def test_a_foundry_roll_shows_the_faces_and_adds_up_to_the_score():
    [roll] = rolls_in(action(dice="2d6+1d4+2", faces=(3, 5, 4), score=11))

    def term(class_, **fields):
        return {"class": class_, "evaluated": True, **fields}

    def die(faces, *shown):
        results = [{"result": face, "active": True} for face in shown]
        return term("Die", number=len(shown), faces=faces, results=results)

    plus, minus = (term("OperatorTerm", operator=sign) for sign in "+-")
    two, three = (term("NumericTerm", number=number) for number in (2, 3))
    terms = [die(6, 3, 5), plus, die(4, 4), plus, two, minus, three]
    expected = term("Roll", formula="2d6 + 1d4 + 2 - 3", total=11, terms=terms)
    assert msgspec.json.decode(msgspec.json.encode(roll)) == expected


@pytest.mark.parametrize("roll", [{"card": 3}, {"dice": "10", "faces": ()}, {}])
def test_a_card_a_flat_number_and_a_hidden_roll_are_no_foundry_roll(roll):
    assert rolls_in(action(score=4, **roll)) == ()
