"""Sitting at a live table in a test."""

import re

from playwright.sync_api import expect

from tests.clients.web.visitor import button, choose, press
from tests.support.servers import wait_until


def newest_line(page):
    return page.get_by_role("log").locator("li").first


def sheet_of(page, name):
    return page.locator(".fighter", has=page.get_by_role("heading", name=name, exact=True))


def catch_up(table, *pages):
    state = table.state()
    for page in pages:
        expect(newest_line(page).locator(".seq")).to_have_text(str(state["version"]))
    return state


def move(table, page, label):
    before = catch_up(table, page)["version"]
    # By the keyboard, where any key in between shows that Enter has not slipped.
    page.keyboard.press("Shift")
    button(page, label).press("Enter")
    wait_until(lambda: table.state()["version"] > before, what=f"the move {label!r}")


def invited(gm, new_page, role, **options):
    press(gm, "Invite")
    choose(gm, role)
    if role == "Player":
        gm.get_by_role("group", name="Who plays").get_by_role("checkbox").first.check()
    press(gm, "Make a link")
    link = gm.get_by_role("textbox", name=f"Link for {role}").input_value()
    gm.keyboard.press("Escape")
    assert re.fullmatch(r"http://[^/]+/#key=[^&]+", link)
    page = new_page(**options)
    page.goto(link)
    return page


def last(table, type):
    """The newest event of a type."""
    return next(event for event in reversed(table.events()) if event["type"] == type)


def tick(within, label, checked=True):
    within.get_by_role("checkbox", name=label).set_checked(checked)
