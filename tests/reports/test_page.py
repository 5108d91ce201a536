import pandas as pd
import pytest
from playwright.sync_api import expect

import knowzones
from knowzones.reports.page import Column, Note, Report, Section, Swatch, Table

TYPED = "<i>Zoë</i> & </script>"


def test_text_is_escaped_and_a_report_without_a_chart_is_small():
    table = Table([Column(TYPED), Column("n", ".1f")], [(TYPED, None), (Swatch(TYPED, ""), 1.26)])
    html = Report(
        TYPED, TYPED, [Section(TYPED, TYPED, [table, Note(TYPED)])], {TYPED: TYPED}
    ).html()
    assert "<i>Zoë" not in html
    assert "<td>&lt;i&gt;Zoë&lt;/i&gt; &amp; &lt;/script&gt;</td>" in html
    assert '<td class="n">1.3</td>' in html
    assert len(html) < 30_000


@pytest.mark.browser
def test_the_assess_report_works_offline(chromium, tmp_path):
    students = [f"s{number}" for number in range(1, 60)] + [TYPED]
    marks = pd.DataFrame({"student": students, "Q1": [1] * 59 + [0]})
    knowzones.assess(marks, pd.DataFrame({"question": ["Q1"], "concept": [TYPED]}), out=tmp_path)
    with chromium.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((tmp_path / "report.html").as_uri())
        ticks = page.locator(".js-plotly-plot").first.locator(".xtick text")
        expect(ticks).to_have_text(["Verified", "Verified gap"])
        section = page.locator("section", has=page.get_by_role("heading", name="Each student"))
        names = section.locator("tbody tr:visible td:first-child")
        expect(names).to_have_count(25)

        page.emulate_media(media="print")
        expect(names).to_have_count(60)
        page.emulate_media(media="screen")

        section.get_by_role("button", name="Mean probability").click()
        expect(names.first).to_have_text(TYPED)
        section.get_by_role("button", name="Show more").click()
        expect(names).to_have_count(60)
        section.get_by_role("searchbox").fill("S59")
        expect(names).to_have_text(["s59"])
    assert faults == []
