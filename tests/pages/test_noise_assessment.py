import numpy as np
import pytest

from uwcore import Recording, assessment
from uwcore.assessment import Example, simulate_pass
from uwcore.files import wav_bytes
from uwcore.ui.assessment.guide import GUIDE


def numbers(app):
    return {metric.label.replace("\\", ""): metric.value.replace("\\", "") for metric in app.metric}


def text(app):
    return " ".join(block.value for block in app.markdown).replace("\\", "")


def upload(app, label, recordings):
    (uploader,) = [each for each in app.file_uploader if label in each.label]
    files = [(name, wav_bytes(each.samples, each.rate_hz), "audio/wav") for name, each in recordings.items()]
    uploader.set_value(files).run()
    assert not app.exception
    assert not app.error


@pytest.fixture
def lesson(open_page):
    def run(index):
        app = open_page("noise_assessment")
        return app.pills(key="noise-lesson").set_value(GUIDE.lessons[index].title).run()

    return run


def test_the_example_shows_a_line_that_the_hmm_misses(open_page):
    app = open_page("noise_assessment")
    assert (numbers(app)["Spectral verdict"], numbers(app)["HMM verdict"]) == ("unfamiliar", "normal")
    assert "a new line at 1303" in text(app)


def test_lesson_on_a_fault_never_heard(lesson):
    app = lesson(0)
    assert (numbers(app)["Spectral verdict"], numbers(app)["HMM verdict"]) == ("unfamiliar", "normal")
    assert "in step with the shaft" in text(app)


def test_lesson_on_a_leaky_split(lesson):
    table = lesson(1).dataframe[0].value.set_index("Method")
    assert (table["Interval from (%)"] < 50).all()
    assert table.loc["Spectral", "Leaky split (%)"] > 85
    assert (table["Leaky split (%)"] > table["Right (%)"]).all()


def test_lesson_on_level(lesson):
    app = lesson(2)
    assert numbers(app)["Spectral verdict"] == "normal"
    assert numbers(app.toggle(key="noise-same").set_value(True).run())["Spectral verdict"] == "unfamiliar"


def test_lesson_on_speed(lesson):
    assert "What changed: blade rate" in text(lesson(3))


def test_from_one_file_to_a_batch(open_page):
    app = open_page("noise_assessment")
    upload(app, "to assess", {"knocking.wav": simulate_pass(fault="knocks", variation=0, seed=201)})
    assert numbers(app)["Shaft rate"] == "180 rpm"
    upload(app, "“normal”", {f"{seed}.wav": simulate_pass(seed=seed) for seed in range(3)})
    assert "knocks between" in text(app)
    upload(
        app, "to assess", {"fine.wav": simulate_pass(seed=201), "brief.wav": Recording(np.arange(99), 8000)}
    )
    (table,) = [each.value for each in app.dataframe if "Verdict" in each.value]
    assert table["Verdict"].tolist() == ["unfamiliar", "normal", "not assessed"]


def test_conditions_alone_give_an_accuracy(open_page):
    app = open_page("noise_assessment")
    upload(app, "“normal”", {"a.wav": simulate_pass()})
    upload(app, "“abnormal”", {"b.wav": simulate_pass(shaft_rpm=120, seed=1)})
    assert numbers(app)["HMM accuracy"] == "100.0%"
    assert any("split by time" in caption.value for caption in app.caption)


def test_a_saved_model_takes_the_place_of_training(open_page):
    saved = assessment.to_file(*assessment.fit_all(Example().conditions(passes=2)).values()).to_bytes()
    app = open_page("noise_assessment")
    app.file_uploader(key="noise-model/file").set_value(("m.safetensors", saved, "text/plain")).run()
    upload(app, "to assess", {"slow.wav": simulate_pass(shaft_rpm=120, seed=301)})
    assert (numbers(app)["Spectral verdict"], numbers(app)["HMM verdict"]) == ("slow", "slow")


def test_a_faulty_condition_without_a_fault_still_gives_a_verdict(open_page):
    app = open_page("noise_assessment")
    app.selectbox(key="noise-second").set_value("faulty")
    app.selectbox(key="noise-fault").set_value("").run()
    assert not app.error
    assert "only normal running is learnt" in app.info[0].value
    assert app.metric[0].value == "normal"
