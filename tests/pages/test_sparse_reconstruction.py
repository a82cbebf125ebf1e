import io

import numpy as np
import pytest
from PIL import Image

from uwcore import sparse
from uwcore.figures.sparse.case import Case
from uwcore.figures.sparse.scores import scores_tab
from uwcore.figures.sparse.view import comparison_view
from uwcore.sparse.data.photos import photograph
from uwcore.ui.page import Page
from uwcore.ui.sparse.guide import GUIDE

WHOLE = slice(None), slice(None)


def text_of(app):
    return " ".join(element.value for element in app.markdown).replace("\\", "")


def test_each_lessons_answer_is_true(open_page, monkeypatch):
    app, shown = open_page("sparse_reconstruction"), []
    monkeypatch.setattr(Page, "show", lambda page, view, **options: shown.append(view))

    def scores(lesson):
        app.pills[0].set_value(lesson.title).run()
        table = shown[-1].tabs[0].build()[1].columns
        return dict(zip(table["Method"], table["PSNR (dB)"], strict=True))

    eighth, digit, channel, noisy = map(scores, GUIDE.lessons)
    assert eighth["Block net"] > eighth["l1-l1 RNN"] > eighth["Basis pursuit"] + 5
    assert digit["Best linear"] == pytest.approx(digit["l1-l1 RNN"], abs=2)
    assert digit["l1-l1 RNN"] > digit["Basis pursuit"] + 15
    assert channel["l1-l1 RNN"] > channel["Best linear"] + 6
    assert (
        min(noisy[name] for name in ("Best linear", "LSTM", "l1-l1 RNN", "Block net"))
        > noisy["Basis pursuit"]
    )


def test_an_uploaded_channel_gets_the_channel_models(open_page, rng):
    file = io.BytesIO()
    np.savetxt(file, 40 * sparse.simulate_channel(rng, steps=50, signed=True)[:90], delimiter=",")
    app = open_page("sparse_reconstruction")
    app.file_uploader[0].set_value(("channel.csv", file.getvalue(), "text/csv")).run()
    assert not app.exception and not app.error
    assert "simulated sound channels, which suited" in text_of(app) and "raises the rate" in text_of(app)


def test_downloads_have_the_inputs_size_and_units(rng):
    image = photograph("camera")[100:170, :90]
    for values, is_table in (image, False), (1480 + 40 * image, True):
        result = sparse.compare(values, is_table=is_table)
        data = io.BytesIO(scores_tab(Case(result, "it", "", is_table, WHOLE))[-1].blocks[-1].make())
        found = (
            (np.loadtxt(data, delimiter=",") - 1480) / 40 if is_table else np.array(Image.open(data)) / 255
        )
        assert sparse.psnr_db(found, image) > 30


def test_a_large_picture_sends_little():
    result = sparse.compare(np.tile(photograph("camera"), (2, 3)), dataset="photos", methods=["linear"])
    result.estimates.update(dict.fromkeys(sparse.METHODS.labels, result.estimates["linear"]))
    view = comparison_view(Case(result, "it", "", False, WHOLE))
    assert len(view.blocks[0].figure.to_json()) < 900_000
