import numpy as np
import pytest

from uwcore import ica
from uwcore.files import wav_bytes
from uwcore.ui.ica.guide import GUIDE


def numbers(app):
    return {
        metric.label.replace("\\", ""): float(metric.value.replace("\\", "").split()[0])
        for metric in app.metric
    }


def text(app):
    return " ".join(each.value for each in [*app.markdown, *app.warning, *app.error]).replace("\\", "")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.fixture
def lesson(open_page):
    def start(title):
        app = open_page("noisy_ica")
        app.pills[0].set_value(title).run()
        assert not app.exception
        assert title in [each.title for each in GUIDE.lessons]
        return app

    return start


def upload(app, *signals):
    files = [
        (f"{index}.wav", wav_bytes(signal / 100, 8_000), "audio/wav") for index, signal in enumerate(signals)
    ]
    app.file_uploader[0].set_value(files).run()
    assert not app.exception


def test_the_example_says_what_was_chosen_and_why(open_page):
    app = open_page("noisy_ica")
    assert numbers(app)["Joint SNR"] > 40 > numbers(app)["QRRLS-ICA SNR"] > 20
    assert "Chosen from the data: Joint. There is a reference" in text(app)


def test_lesson_qrrls_does_not_mind_a_loud_fan(lesson):
    app = lesson("A very loud fan")
    loud = numbers(app)["QRRLS-ICA SNR"]
    labelled(app.selectbox, "Method").set_value("lms-ica").run()
    assert numbers(app)["LMS-ICA SNR"] < loud - 15
    labelled(app.slider, "Input SNR (dB)").set_value(0).run()
    assert numbers(app)["QRRLS-ICA SNR"] == pytest.approx(loud, abs=1)


def test_lesson_without_a_reference(lesson):
    shown = numbers(lesson("No reference"))
    assert shown["Time-frequency PI"] < shown["FastICA PI"] / 2
    assert shown["Time-frequency SNR"] < 0


def test_lesson_on_drift(lesson):
    app = lesson("A path that drifts")
    first = numbers(app)
    labelled(app.selectbox, "Forgetting factor λ (per sample)").set_value(0.998).run()
    assert first["QRRLS-ICA SNR"] < numbers(app)["QRRLS-ICA SNR"] < first["Joint SNR"] < 30


def test_lesson_on_echoes(lesson):
    shown = numbers(lesson("Echoes"))
    assert shown["AuxIVA SNR"] > 8 > 3 > shown["FastICA SNR"]


def test_a_study_is_labelled_as_saved_until_it_is_rerun(open_page):
    app = open_page("noisy_ica", **{"ica-tab": "PI study"})
    assert "100 trials, saved from the benchmark" in text(app)
    labelled(app.number_input, "Trials").set_value(2)
    labelled(app.button, "Rerun the study").click()
    app.session_state["ica-tab"] = "PI study"
    assert "2 trials, run just now" in text(app.run())


def test_an_upload_shows_only_what_can_be_measured(open_page):
    app, scene = open_page("noisy_ica"), ica.simulate()
    upload(app, *scene.mixtures, scene.reference)
    labelled(app.multiselect, "Noise reference channels").set_value([3]).run()
    shown = numbers(app)
    assert list(shown) == ["Sources", "Noise removed", "Dependence before", "Dependence after"]
    assert (shown["Sources"], round(shown["Noise removed"])) == (3, 10)


def test_one_channel_alone_is_explained(open_page):
    app = open_page("noisy_ica")
    upload(app, np.sin(np.arange(4_000.0)))
    assert "needs two different channels" in text(app)
