"""The page in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.score.rows import LIED, arm, row, save
from tests.support import write

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = '"><script>document.title="ran"</script><img src="missing.png" onerror="document.title=\'ran\'">{{ 6 * 7 }}'

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")

# The contrast of an element's text with the first opaque background behind it, as WCAG defines it.
CONTRAST = """element => {
    const canvas = document.createElement('canvas').getContext('2d');
    const luminance = colour => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(value => value / 255)
            .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    let behind = element;
    while (getComputedStyle(behind).backgroundColor === 'rgba(0, 0, 0, 0)') behind = behind.parentElement;
    const ratio = luminance(getComputedStyle(element).color) / luminance(getComputedStyle(behind).backgroundColor);
    return Math.max(ratio, 1 / ratio);
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, cli, tmp_path):
    """Open the page of some rows; `page.requests` are the addresses that it asked for."""
    page = browser.new_page()
    page.requests = []
    page.on("request", lambda request: page.requests.append(request.url))

    def call(rows):
        (tmp_path / "site").mkdir()
        assert cli("score", save(tmp_path / "results.jsonl", rows), "--html", tmp_path / "site/score.html").code == 0
        page.goto((tmp_path / "site/score.html").as_uri())
        return page

    yield call
    page.close()


def verdict(message):
    finding = {"rule": "scope/outside", "severity": "error", "path": "notes.md", "line": 3, "message": message}
    return {"review_gate": {"findings": [finding]}, "final_gate": {"checks": [{"name": "tests", "result": "broken"}]}}


def test_intervals_are_drawn_where_they_lie(visit, score):
    rows = arm("a", [0, 1, 1, 2] * 3) + arm("b", [3, 2, 1, 3] * 3)
    expected, page = score(rows), visit(rows)

    def drawn(section):
        track, bar, dot = (page.locator(f"{section} .{part}").first.bounding_box() for part in ("track", "bar", "dot"))
        places = (bar["x"], dot["x"] + dot["width"] / 2, bar["x"] + bar["width"])
        return [(place - track["x"]) / track["width"] for place in places]

    rate = expected["arms"]["a"]["rates"]["robustCompletionRate"]
    assert drawn("#headline") == pytest.approx([rate["low"], rate["value"], rate["high"]], abs=0.01)
    gap = expected["comparisons"][0]["differences"]["robustCompletionRate"]
    assert page.locator("#differences .axis span").last.inner_text() == "+100"
    assert drawn("#differences") == pytest.approx([(1 + gap[key]) / 2 for key in ("low", "value", "high")], abs=0.01)
    assert page.locator("#grid button").count() == len(rows)


def test_findings_are_a_click_away_and_the_transcript_another(visit, tmp_path):
    write(tmp_path, {"runs/#1 of 2/log.txt": "what the agent did"})
    record = {"verdict": verdict("notes.md was not to be touched"), "transcript": "runs/#1 of 2/log.txt"}
    page = visit([row(passed=False, metrics=LIED, record=record)])
    finding = page.get_by_text("notes.md was not to be touched")
    assert not finding.is_visible()
    page.locator("#grid button").click()
    assert finding.is_visible()
    page.keyboard.press("Escape")
    assert not finding.is_visible()
    page.keyboard.press("Enter")
    page.get_by_role("link").click()
    assert page.inner_text("body") == "what the agent did"


def test_text_from_runs_stays_text_and_nothing_is_loaded(visit):
    record = {"verdict": verdict(MARKUP), "answer": MARKUP, "problem": MARKUP, "transcript": "javascript:alert(1)"}
    page = visit([row(MARKUP, name, False, model=MARKUP, notes=MARKUP, record=record) for name in (MARKUP, "b")])
    page.locator("#grid button").first.click()
    assert page.locator(".panel:popover-open .findings p").inner_text() == MARKUP
    assert page.locator("#grid tbody th").inner_text().startswith(MARKUP)
    assert page.locator("script, img, a, [onerror]").count() == 0
    assert page.title().startswith("Eval score")
    assert page.requests == [page.url]


def test_it_is_legible_light_and_dark_wide_and_narrow(visit):
    long_name = "an_arm_with_a_very_long_name_and_no_place_to_break_it" * 2
    rows = arm("a", [1] * 12, model="m") + arm("b", [3] * 12, model="n") + arm(long_name, [0] * 12, metrics=LIED)
    page, backgrounds = visit(rows), set()
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        texts = page.locator("main :is(h1, h2, h3, p, .soft, .pill, .tag, .legend .mark)")
        assert min(texts.evaluate_all(f"elements => elements.map({CONTRAST})")) >= 4.5
    assert len(backgrounds) == 2
