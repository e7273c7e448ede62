"""What holds on every screen and dialog, in both themes and at both widths."""

import pytest

from tests.clients.tools import NODE_MODULES
from tests.clients.web.tour import stock, tour
from tests.clients.web.visitor import DESKTOP, PHONE

MARKUP = "<img src=x onerror=alert(1)>"
WITHOUT_NAMES = {"sign-in", "builder-cards", "simulations-gone-page", "worlds-new-page"}
AXE = (NODE_MODULES / "axe-core" / "axe.min.js").read_text()

SERIOUS_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
SHOWN_TEXT = """() => document.body.textContent
    + [...document.querySelectorAll("input")].map((input) => input.value)"""
NOTE_BREACHES = """window.breaches = [];
    addEventListener("securitypolicyviolation", (event) => breaches.push(event.violatedDirective))"""


@pytest.fixture(scope="module")
def stocked(client):
    return stock(client, MARKUP)


@pytest.mark.parametrize(("device", "theme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"])
def test_every_screen_is_accessible_fits_and_shows_names_as_text(new_page, server, stocked, device, theme):
    page = new_page(**device, color_scheme=theme, reduced_motion="reduce")
    page.add_init_script(NOTE_BREACHES)
    page.add_init_script(AXE)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    faults = {}
    for screen in tour(page, server, stocked):
        found = page.evaluate(SERIOUS_FINDINGS) + page.evaluate("breaches")
        if page.evaluate("document.documentElement.scrollWidth") > device["viewport"]["width"]:
            found.append("the page scrolls sideways")
        if page.locator("[onerror], img[src=x]").count():
            found.append("a name became markup")
        if screen not in WITHOUT_NAMES and MARKUP not in page.evaluate(SHOWN_TEXT):
            found.append("the name is not shown")
        if "key=" in page.url:
            found.append("a key is in the address bar")
        if found:
            faults[screen] = found

    assert faults == {}
    assert all(url.startswith(f"{server.url}/") for url in requested)
    assert not any(key in url for url in requested for key in (server.key, stocked["player"]))


def test_the_policy_stops_markup_even_if_a_script_tried(page, server):
    page.goto(server.url)
    attempt = "markup => { try { document.body.innerHTML = markup } catch (error) { return error.name } }"
    assert page.evaluate(attempt, MARKUP) == "TypeError"
