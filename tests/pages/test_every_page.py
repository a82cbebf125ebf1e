"""What holds for all four pages."""

import json
from importlib import import_module

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from uwcore.figures.view import Chart, Row, Waveforms
from uwcore.report import report_html
from uwcore.ui.page import Page
from uwcore.ui.server import NAVIGATION
from uwcore.ui.sitemap import JOBS

PAGES = {
    "enhancement": "enhancement",
    "noise_assessment": "assessment",
    "sparse_reconstruction": "sparse",
    "noisy_ica": "ica",
}


@pytest.fixture(params=PAGES)
def stem(request):
    return request.param


@pytest.fixture
def views(monkeypatch):
    """The views that pages have shown."""
    shown, show = [], Page.show

    def record(page, view, **options):
        shown.append(view)
        show(page, view, **options)

    monkeypatch.setattr(Page, "show", record)
    return shown


def figures(blocks):
    for block in blocks:
        if isinstance(block, Row):
            yield from figures(block.blocks)
        elif isinstance(block, Chart | Waveforms):
            assert block.title
            assert block.reading
            yield block.figure if isinstance(block, Chart) else block.figure()


def assert_the_code_prints_the_numbers(view, capsys):
    capsys.readouterr()
    exec(view.code, {"__name__": "__main__"})
    printed = capsys.readouterr().out
    assert view.numbers
    assert [number.value for number in view.numbers if number.value not in printed] == [], printed


def test_the_home_page_leads_to_every_page():
    app = AppTest.from_file(str(NAVIGATION), default_timeout=60).run()
    assert not app.exception
    assert [link.label for link in app.page_link] == [f"**Open {entry.title}**" for entry in JOBS]


def test_a_page_opens_with_a_result_and_help_on_every_control(stem, open_page):
    app = open_page(stem)
    assert not app.error
    assert app.metric
    assert app.get("plotly_chart")
    controls = [*app.slider, *app.selectbox, *app.number_input, *app.toggle, *app.multiselect]
    assert controls
    assert [control.label for control in controls if not control.help] == []


def test_every_tab_opens(stem, open_page):
    app = open_page(stem)
    key = app.pills[0].key.replace("lesson", "tab")
    for title in [tab.label for tab in app.tabs]:
        app.session_state[key] = title
        app.run()
        assert not app.exception
        assert not app.error
        assert next(tab for tab in app.tabs if tab.label == title).children


def test_every_chart_is_valid_and_has_labelled_axes(stem, open_page, views):
    open_page(stem)
    view = views[-1]
    for figure in figures([*view.blocks, *(block for tab in view.tabs for block in tab.build())]):
        layout = go.Figure(json.loads(figure.to_json())).layout.to_plotly_json()
        for letter in "xy":
            axes = [axis for name, axis in layout.items() if name.startswith(f"{letter}axis")]
            assert any(axis.get("title", {}).get("text") for axis in axes)


def test_the_report_is_small_and_holds_the_result(stem, open_page, views):
    open_page(stem)
    html = report_html(views[-1], title=stem)
    assert len(html.encode()) < 15e6
    assert html.count('class="chart"') > 4


def test_the_code_reproduces_the_example_and_every_lesson(stem, open_page, views, capsys):
    app = open_page(stem)
    assert_the_code_prints_the_numbers(views[-1], capsys)
    lessons = import_module(f"uwcore.ui.{PAGES[stem]}.guide").GUIDE.lessons
    assert len(lessons) in (3, 4)
    for lesson in lessons:
        app.pills[0].set_value(lesson.title).run()
        assert not app.exception
        assert not app.error
        assert lesson.question in app.info[0].value
        assert lesson.tab in [None, *(tab.label for tab in app.tabs)]
        assert_the_code_prints_the_numbers(views[-1], capsys)


def test_the_code_reproduces_the_result_on_uploads(stem, open_page, views, capsys, uploads, monkeypatch):
    app = open_page(stem)
    for label, files in uploads[stem.replace("_", "-")].items():
        monkeypatch.chdir(files[0].parent)
        uploader = next(uploader for uploader in app.file_uploader if label in uploader.label)
        contents = [(file.name, file.read_bytes(), "application/octet-stream") for file in files]
        uploader.set_value(contents if uploader.accept_multiple_files else contents[0]).run()
    assert not app.exception
    assert not app.error
    assert repr(files[0].name) in views[-1].code
    assert_the_code_prints_the_numbers(views[-1], capsys)
