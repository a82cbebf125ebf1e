import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, numbers, serve, upload
from uwcore.ui.sitemap import JOBS

every_page = pytest.mark.parametrize("entry", JOBS, ids=lambda entry: entry.url)


@every_page
def test_a_deep_link_to_a_cold_server_shows_a_result(visit, entry):
    with serve() as cold:
        page = visit(entry.url, on=cold)
        expect(page.locator("h1")).to_have_text(entry.title)
        expect(page.get_by_role("link", name=JOBS[0].title)).to_be_visible()
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        assert numbers(page)
        sockets = psutil.Process(cold.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


@every_page
def test_a_bad_upload_is_explained_and_a_good_one_then_works(visit, entry, uploads, tmp_path):
    page = visit(entry.url)
    example = numbers(page)
    *earlier, (label, files) = uploads[entry.url].items()
    bad = tmp_path / "![x](bad.png) www.example.org.wav"
    bad.write_bytes(b"RIFF" + bytes(range(256)))
    upload(page, label, [bad])
    error = page.get_by_test_id("stAlertContentError")
    expect(error).to_contain_text(f"{bad.name} is not used.")
    expect(error.locator("a, img")).to_have_count(0)
    assert numbers(page) == example
    for each in [*earlier, (label, files)]:
        upload(page, *each)
    expect(page.get_by_test_id("stMain")).to_contain_text(files[0].name)
    expect(page.locator(CHART).first).to_be_visible()
    assert numbers(page) not in ([], example)
