"""Chromium, driven by Playwright. A console error, which a CSP violation also is, fails the test."""

import threading
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program

PATIENCE_MS = 30_000
QUIET_SECONDS = 0.4


@pytest.fixture(scope="session")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def console_errors():
    """A test that provokes an error on purpose checks this list and clears it."""
    errors = []
    yield errors
    assert not errors, "The browser reported errors"


@pytest.fixture
def new_page(browser, console_errors):
    """Opens a page with cookies of its own. Options go to Playwright's `new_context`."""
    contexts = []

    def note(message):
        # Chromium asks for an icon by itself wherever a reply is not a page.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1360, "height": 900}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note)
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def quiet_server(live_server, transactional_db):
    """Ends only once no request is in hand: one would deadlock with the emptying of the database."""
    in_hand, last = set(), [0.0]

    def note(signal, **_):
        (in_hand.add if signal is request_started else in_hand.discard)(threading.get_ident())
        last[0] = time.monotonic()

    for signal in (request_started, request_finished):
        signal.connect(note)
    yield
    last[0] = closed = time.monotonic()
    while (in_hand or time.monotonic() < last[0] + QUIET_SECONDS) and time.monotonic() < closed + 10:
        time.sleep(0.02)
    for signal in (request_started, request_finished):
        signal.disconnect(note)


@pytest.fixture
def page_for(live_server, quiet_server, new_page):
    """Opens a page on the test database, signed in as a user, or signed out for None."""

    def open_page(user, **options):
        page = new_page(base_url=live_server.url, **options)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            page.context.add_cookies(
                [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
            )
        return page

    return open_page


def assert_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
