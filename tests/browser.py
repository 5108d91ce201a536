"""Fixtures that drive the system's Chromium against a live server that runs its jobs.

    @pytest.mark.browser
    def test_home(page_of, instructor):
        page = page_of(instructor)
        page.goto("/")

A test fails if a page logs an error, breaks the security policy or asks another host for anything.
"""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 40_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def chromium(django_db_setup):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        required = os.environ.get("REQUIRE_CHROMIUM")
        (pytest.fail if required else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread. Django takes that for async code, and
        # gives it database connections of its own, which nothing else would close.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def worker(transactional_db, run_jobs):
    """Runs jobs in the background for as long as the test lasts."""
    finished = threading.Event()

    def work():
        try:
            while not finished.wait(0.1):
                run_jobs()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        yield
        finished.set()
        working.result()


@pytest.fixture
def browser_faults():
    """What went wrong in the pages. A test that provokes a fault checks this list and clears it."""
    return []


def pytest_collection_modifyitems(items):
    """On a busy machine Chromium can miss a deadline. The summary lists each second try."""
    for item in items:
        if item.get_closest_marker("browser"):
            item.add_marker(pytest.mark.flaky(reruns=1, only_rerun=r"[Tt]imeout:? \d+ms"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    faults = getattr(item, "funcargs", {}).get("browser_faults", [])
    try:
        result = yield
    finally:
        item.add_report_section("call", "browser faults", "\n".join(faults))
    if faults:
        pytest.fail("\n".join(["The browser reported:", *faults]), pytrace=False)
    return result


@pytest.fixture
def page_of(chromium, live_server, worker, client_of, browser_faults, settings):
    """Opens a page in a browser of its own, signed in as a user or, with none, signed out."""
    contexts = []

    def refuse(route):
        browser_faults.append(f"request to another host: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":  # Chromium logs each policy violation as one.
            browser_faults.append(f"{message.text} ({message.location['url']})")

    def open_page(user=None, **options):
        context = chromium.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: not url.startswith(f"{live_server.url}/"), refuse)
        context.on("console", note)
        context.on("weberror", lambda fault: browser_faults.append(str(fault.error)))
        if user:
            name = settings.SESSION_COOKIE_NAME
            session = client_of(user).cookies[name].value
            context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


def hold(page, url):
    """Keep the next request for `url` from the server. The function returned gives its route."""
    held = []
    page.route(url, lambda route: held.append(route), times=1)

    def route():
        for _ in range(1200):
            if held:
                break
            page.wait_for_timeout(50)
        return held[0]

    return route
