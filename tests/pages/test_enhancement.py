import numpy as np
import pytest

from uwcore.enhancement import hfm, simulate
from uwcore.files import wav_bytes

PULSE = hfm(3_000, 1_000, duration_s=0.05, rate_hz=8_000)


def numbers(app):
    return {metric.label.replace("\\", ""): metric.value.replace("\\", "") for metric in app.metric}


def decibels(app, label):
    return float(numbers(app)[label].removesuffix(" dB"))


def lesson(open_page, title):
    app = open_page("enhancement")
    app.pills(key="enh-lesson").set_value(title).run()
    assert not app.exception
    return app


def upload(app, index, samples, rate_hz):
    app.sidebar.file_uploader[index].set_value((f"file{index}.wav", wav_bytes(samples, rate_hz), "audio/wav"))
    assert not app.run().exception


def test_lesson_on_pure_noise(open_page):
    app = lesson(open_page, "A pulse in pure noise")
    assert numbers(app) == {"Pulses found": "0"}
    assert any("No pulse was found" in text.value for text in app.markdown)


def test_lesson_on_echoes(open_page):
    app = lesson(open_page, "Echoes are not noise")
    assert decibels(app, "SNR after") < 3
    assert decibels(app.selectbox(key="enh-method").set_value("path-fit").run(), "SNR after") > 15


def test_lesson_on_motion(open_page):
    app = lesson(open_page, "A moving source")
    assert numbers(app)["Pulses found"] == "12"
    assert numbers(app.slider(key="enh-search").set_value(0.0).run())["Pulses found"] == "0"


def test_lesson_on_another_pulse(open_page):
    app = lesson(open_page, "Another pulse")
    assert "not trained for this pulse" in app.warning[0].value
    assert decibels(app, "SNR after") > 14


def test_a_recording_with_a_replica_at_another_rate(open_page):
    made = simulate(PULSE, rate_hz=8_000, count=3, snr_db=5)
    app = open_page("enhancement", **{"enh-shape": "Replica from a file"})
    assert "Upload the replica" in app.info[0].value
    assert app.metric
    assert not app.error
    upload(app, 0, made.samples, 8_000)
    upload(app, 1, np.pad(hfm(3_000, 1_000, duration_s=0.05, rate_hz=44_100), (0, 999)), 44_100)
    assert numbers(app)["Pulses found"] == "3"
    assert float(numbers(app)["First arrival"].removesuffix(" s")) == pytest.approx(made.times_s[0], abs=5e-4)


def test_selecting_the_pulse_on_the_spectrogram(open_page):
    made = simulate(PULSE, rate_hz=8_000, count=3, snr_db=5, echoes=0)
    app = open_page("enhancement")
    upload(app, 0, made.samples, 8_000)
    assert "holds only up to" in app.error[0].value
    box = ((made.times_s[0] - 0.02, made.times_s[0] + 0.07), (500, 3_500))
    app.session_state["enh/box"] = ("read_recording('file0.wav')", box)
    app.toggle(key="enh-pick").set_value(True).run()
    next(button for button in app.button if button.label == "Search for this pulse").click().run()
    assert app.selectbox(key="enh-shape").value == "hfm"
    assert numbers(app)["Pulses found"] == "3"
