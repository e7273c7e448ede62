"""Using the web page in a test, as a person would."""

import json
import re
from decimal import ROUND_HALF_UP, Decimal

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


def arrive(page, server, path="", key=None):
    """Open a link that carries a key: the owner's, unless another is given."""
    joiner = "&" if "?" in path else "?" if path else ""
    page.goto(f"{server.url}/#{path}{joiner}key={key or server.key}")
    settle(page)
    return page


def go(page, path):
    page.evaluate("path => { location.hash = path }", path)
    page.wait_for_url(re.compile(re.escape(f"#{path}")))
    settle(page)


def settle(page):
    expect(page.locator("main h1")).to_be_attached()
    expect(page.locator(".loading, [aria-busy], .running:visible")).to_have_count(0)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def press(within, name):
    button(within, name).click()


def field(within, label):
    return within.get_by_label(label, exact=True)


def choose(within, label):
    within.get_by_role("radio", name=label).check()


def submit_dialog(page, action, **typed):
    dialog = page.get_by_role("dialog")
    for label, text in typed.items():
        dialog.get_by_label(re.compile(f"^{label}")).fill(text)
    press(dialog, action)
    expect(dialog).to_have_count(0)


def drop_file(page, name, content):
    text = content if isinstance(content, str) else json.dumps(content)
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})


def id_in(page, screen):
    """The id in the address, once it is that of such a screen."""
    pattern = re.compile(rf"#/{screen}/(?!new)([\w-]+)")
    page.wait_for_url(pattern)
    settle(page)
    return pattern.search(page.url)[1]


def finished(client, jobs, request):
    """A job that is submitted over the API, once it is done."""
    response = client.post(f"/v1/{jobs}", json=request)
    assert response.status_code == 202, response.text
    job = response.json()
    while job["status"] in ("queued", "running"):
        job = client.get(f"/v1/{jobs}/{job['id']}", params={"wait": 20}).json()
    assert job["status"] == "done", job
    return job


def shown_percent(rate):
    """Rounded half up, as browsers do."""
    return f"{Decimal(100 * rate).quantize(Decimal('0.1'), ROUND_HALF_UP)}\N{NARROW NO-BREAK SPACE}%"
