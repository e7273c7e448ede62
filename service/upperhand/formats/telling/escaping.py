"""One line of users' text, made to stay text in a chat message or a page.

Chat programs find mentions, links and inline rolls after unescaping, so a zero-width space breaks those.
"""

import html
import re

_BREAK = "\u200b"

# Control characters, and those that reverse the direction of what follows.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_~|\[\]<>#&]|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)])")
_MENTION_OR_ADDRESS = re.compile(r"(?<=@)|(?<=:)(?=//)|(?<=www\.)|(?<=\w\.)(?=[^\W\d]{2})")
_INLINE_ROLL_OR_LINK = re.compile(r"(?<=\S)(?=\[)|(?<=:)(?=//)")
# MapTool runs what stands in brackets and braces, before it reads the HTML.
_BRACKETS = str.maketrans({mark: f"&#{ord(mark)};" for mark in "[]{}"})


def plain(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def printable(text: str) -> str:
    """As `plain`, but with its lines and tabs."""
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in "\t\r\n" else " ", text)


def escape_markdown(text: str) -> str:
    """Safe anywhere in a line of CommonMark or of a Discord message, and at most twice as long."""
    escaped = _MARKUP.sub(r"\\\g<0>", _MENTION_OR_ADDRESS.sub(_BREAK, plain(text)))
    return _LIST_NUMBER.sub(r"\g<0>\\", escaped)


def escape_html(text: str) -> str:
    """Safe in an element or a quoted attribute, and from Foundry's `[[1d6]]` and `@UUID[...]`."""
    return html.escape(_INLINE_ROLL_OR_LINK.sub(_BREAK, plain(text))).translate(_BRACKETS)
