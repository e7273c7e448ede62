"""The manual's links lead somewhere, and users' pages name only what is public."""

import json
import pkgutil
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import upperhand

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC_PATHS = {"schemas/openapi.json"}


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for before, token in zip(tokens(page), tokens(page)[1:], strict=False):
        if before.type == "heading_open":
            text = "".join(part.content for part in token.children)
            found.append(re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-"))
    return {*found, *(f"{name}-{count}" for name in found for count in range(1, found.count(name)))}


def broken_links(page):
    parts = [part for token in tokens(page) for part in token.children or ()]
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        if url.scheme:
            continue
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`: c\n\n| x |\n| - |\n| [1](#a-b-c) [2](page.md#d) ![3](gone.png) |\n")
    assert list(broken_links(page)) == ["page.md#d", "gone.png"]


def test_the_glossary_names_only_schemas_of_the_api():
    published = json.loads((ROOT / "schemas/openapi.json").read_bytes())["components"]["schemas"]
    text = (ROOT / "docs/reference/glossary.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`([A-Z]\w+)`", text)) - set(published) == set()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "internals" not in page.parts], ids=lambda page: page.name
)
def test_a_page_for_users_names_no_internal_path(page):
    packages = {module.name for module in pkgutil.iter_modules(upperhand.__path__)}
    inner = "|".join(packages)
    internal = re.compile(rf"(service|workers|tests)/|(upperhand\.)?({inner})[./]\w+[./]\w")
    shown = [
        part.content for token in tokens(page) for part in token.children or () if part.type == "code_inline"
    ]
    assert [text for text in shown if internal.match(text) and text not in PUBLIC_PATHS] == []
