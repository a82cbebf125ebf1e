from playwright.sync_api import expect

from benchmarks.browser import CHART, numbers, settle, upload
from uwcore.ui.ica.guide import GUIDE


def link(page):
    page.get_by_role("button", name="Share a link").click()
    expect(page.get_by_text("never carries an upload")).to_be_visible()
    address = page.locator("code", has_text="127.0.0.1").inner_text()
    page.keyboard.press("Escape")
    return address


def test_a_lesson_and_a_seed_travel_in_the_link(visit):
    page = visit("noisy-ica")
    example, lesson = numbers(page), next(lesson for lesson in GUIDE.lessons if lesson.settings)
    page.get_by_text(lesson.title, exact=True).click()
    expect(page.get_by_test_id("stAlertContentInfo").first).to_contain_text(lesson.question)
    settle(page)
    taught = numbers(page)
    page.get_by_text("Expert settings").click()
    page.get_by_role("spinbutton", name="Seed").fill("41")
    page.keyboard.press("Enter")
    settle(page)
    assert len({tuple(example), tuple(taught), tuple(numbers(page))}) == 3
    for address in page.url, link(page):
        assert numbers(visit(address)) == numbers(page)
    page.get_by_text(lesson.title, exact=True).click()
    settle(page)
    assert numbers(page) == example


def test_a_report_opens_offline_and_makes_no_request(visit, browser, tmp_path):
    page = visit("enhancement")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    download.value.save_as(path := tmp_path / "report.html")
    with browser.new_context(offline=True) as context:
        report, requests, errors = context.new_page(), [], []
        report.on("request", lambda request: requests.append(request.url))
        report.on("console", lambda message: message.type == "error" and errors.append(message.text))
        report.on("pageerror", errors.append)
        report.goto(path.as_uri())
        expect(report.locator(".js-plotly-plot")).to_have_count(report.locator(".chart").count())
        expect(report.locator(CHART).first).to_be_visible()
        assert report.locator(".number strong").all_inner_texts() == numbers(page)
        report.wait_for_function("document.querySelector('audio').duration > 0")
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert errors == []


def test_an_upload_stays_with_its_visitor_across_pages_and_reaches_no_other(visit, uploads):
    first = visit("enhancement")
    example = numbers(first)
    ((label, files),) = uploads["enhancement"].items()
    upload(first, label, files)
    own = numbers(first)
    assert own != example

    second = visit(link(first))
    assert numbers(second) == example
    assert files[0].name not in second.content()

    for title in "Noisy ICA", "Enhancement":
        first.get_by_role("link", name=title).click()
        expect(first.locator("h1")).to_have_text(title)
        settle(first)
    assert numbers(first) == own
