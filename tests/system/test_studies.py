"""A study from the browser, on two real workers: Celery's where REDIS_URL is set."""

import pytest

import knowzones
from knowzones.examples import STUDIES
from tests.system.server import serving

pytestmark = [pytest.mark.system, pytest.mark.browser]


def test_the_workers_give_what_compare_gives(chromium, tmp_path):
    with serving(tmp_path, "--research-workers=2") as server, chromium.new_context() as browser:
        browser.set_default_timeout(180_000)  # The workers may be compiling.
        page, password = browser.new_page(), "a long secret"
        page.goto(server.first_account_link)
        account = {"name": "Ada", "email": "ada@example.edu"}
        for name, value in (account | {"password1": password, "password2": password}).items():
            page.fill(f"[name={name}]", value)
        page.press("[name=password2]", "Enter")
        for link in ("Research", "Studies"):
            page.get_by_role("link", name=link, exact=True).click()
        for button in ("Add the fan example", "Review and start", "Start the comparison"):
            page.get_by_role("button", name=button).click()
        knowzones.compare(STUDIES["fan"] / "study.toml", out=tmp_path / "out")
        with page.expect_download() as started:
            page.get_by_role("link", name="Report", exact=True).click()
        assert started.value.path().read_bytes() == (tmp_path / "out/report.html").read_bytes()
