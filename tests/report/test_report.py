import numpy as np

from uwcore import InputError
from uwcore.figures.view import Audio, Note, Number, Row, Tab, Table, Text, View, Waveforms
from uwcore.report import report_html

NAME = "</script><img src=x>"


def test_users_text_stays_text_everywhere():
    signal = {NAME: np.arange(9.0)}
    blocks = [
        Row([Text(NAME), Note(NAME)]),
        Waveforms(NAME, signal, 8_000, NAME),
        Table(NAME, {NAME: [NAME]}, NAME),
        Audio(NAME, signal, 8_000),
    ]
    view = View(NAME, [Number(NAME, NAME, NAME)], blocks, [Tab(NAME, lambda: blocks)], code=NAME)
    html = report_html(view, title=NAME, inputs=[NAME], notes=[NAME], settings={NAME: NAME}, credit=NAME)
    assert "<img src=x>" not in html
    assert html.count("&lt;/script&gt;&lt;img src=x&gt;") > 30


def test_a_tab_that_cannot_be_built_says_why_and_spares_the_rest():
    def refuse():
        raise InputError("The recording is too short for this.")

    table = Table("Levels", {"Level": np.array([1.2345, np.nan])}, "", {"Level": 1})
    html = report_html(View("", [], [], [Tab("A", refuse), Tab("B", lambda: [table])]), title="")
    assert "The recording is too short for this." in html
    assert "<td>1.2</td>" in html
    assert "<td>nan</td>" not in html
