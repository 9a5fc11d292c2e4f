"""Chromium under Playwright, watched for what no page of the board may do."""

import io
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.web import TOKENS

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
# Without these, Chromium calls home as it starts.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    """Playwright keeps an event loop running in this thread until the block ends."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.fail(
            f"The browser tests need one of {', '.join(_PROGRAMS)} on PATH. "
            "On Debian: apt-get install chromium",
            pytrace=False,
        )
    expect.set_options(timeout=30_000)  # It only ends a failing test.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


class Visitor:
    """One person's browser. Its tabs share cookies.

    `faults` gathers console errors (a breach of the content security policy is one), uncaught
    exceptions, dialogs, and requests to another origin.
    """

    def __init__(self, browser, url, **options):
        self.url = url
        self.faults = []
        self.context = browser.new_context(base_url=url, **{"viewport": DESKTOP} | options)
        self.context.on("console", self._on_console)
        self.context.on("weberror", lambda event: self.faults.append(f"uncaught: {event.error}"))
        self.context.on("dialog", self._on_dialog)
        self.context.on("request", self._on_request)

    def open(self, path):
        tab = self.context.new_page()
        tab.goto(path)
        return tab

    def _on_console(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text}")

    def _on_dialog(self, dialog):
        self.faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def _on_request(self, request):
        if not request.url.startswith(f"{self.url}/"):
            self.faults.append(f"request: {request.url}")


def overflow(tab):
    """By how many pixels the page is wider than its window."""
    return tab.evaluate(
        "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    )


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).first.click()


def sign_in(tab, name):
    tab.get_by_label("Access token").fill(TOKENS[name])
    press(tab, "Sign in")


def line_on(tab, number):
    return tab.get_by_role("article", name=f"Line {number}", exact=True)


def choose_file(tab, name, text):
    chosen = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    tab.get_by_label("Files of claims").set_input_files(chosen)
    press(tab, "Preview")


def downloaded(within, name):
    """The file behind the first link of that name."""
    link = within.get_by_role("link", name=name, exact=True).first
    with link.page.expect_download() as download:
        link.click()
    return io.BytesIO(download.value.path().read_bytes())
