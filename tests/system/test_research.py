"""A search from the browser, on two real workers: Celery's where REDIS_URL is set."""

import pytest
from playwright.sync_api import expect

import knowzones
from tests.system.server import serving

pytestmark = [pytest.mark.system, pytest.mark.browser]
COMPILING_MS = 180_000


def test_the_paper_s_table_comes_from_the_browser(chromium, tmp_path):
    with serving(tmp_path, "--research-workers=2") as server, chromium.new_context() as browser:
        page, faults = browser.new_page(), []
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.goto(server.first_account_link)
        account = {"name": "Ada", "email": "ada@example.edu"}
        for name, value in (
            account | dict.fromkeys(["password1", "password2"], "a long secret")
        ).items():
            page.fill(f"[name={name}]", value)
        page.press("[name=password2]", "Enter")
        page.get_by_role("link", name="Research").click()
        page.get_by_role("button", name="Add the example log").click()
        page.get_by_role("link", name="Search the splits").click()

        def download(link):
            with page.expect_download() as started:
                page.get_by_role("link", name=link, exact=True).click()
            return started.value.path()

        for model in ("dbn", "decomposition"):
            page.check(f"[name=model][value={model}]")
            page.select_option("[name=strategy]", "uniform")
            page.select_option("[name=holdout]", "paper")
            page.uncheck("[name=by][value=format]")
            page.uncheck("[name=by][value=student]")
            expect(page.locator("#estimate .stat", has_text="To be fitted")).to_have_text(
                "3To be fitted"
            )
            page.get_by_role("button", name="Start the search").click()
            page.get_by_role("link", name="search.csv").wait_for(timeout=COMPILING_MS)
            expect(page.locator("table[aria-label=Candidates] tbody tr")).to_have_count(3)
            page.select_option("[name=skill]", "ratios")
            expect(page.locator("#curve figure:has(.main-svg)")).to_contain_text("The skill ratios")

            page.fill("[name=group]", "no such group")
            expect(page.locator("#values")).to_contain_text("No rows")

            by, out = ["skill", "school"], tmp_path / model
            knowzones.search(
                download("the log"), model, by, strategy="uniform", holdout="paper", out=out
            )
            assert download("search.csv").read_bytes() == (out / "search.csv").read_bytes()
            page.get_by_role("link", name="Run again with changes").click()
        assert not faults
