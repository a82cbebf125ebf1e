import io

import numpy as np
import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

from uwcore.files import read_image, read_matrix, read_recording, wav_bytes
from uwcore.ui import uploads
from uwcore.ui.results import RESULTS

SAMPLES = np.random.default_rng(0).normal(size=(2, 16_000)).astype(np.float32)
STEREO = wav_bytes(SAMPLES, 8000)
COLUMN = "\n".join(map(str, SAMPLES[0, :500])).encode()


def script(kind, options):
    import streamlit as st

    from uwcore.methods import MethodTable
    from uwcore.ui import inputs
    from uwcore.ui.guide import Guide, Lesson
    from uwcore.ui.page import Page

    if not st.session_state.get("away"):
        guide = Guide("Test", "", [Lesson("Lesson", "Why?", "Look.")], MethodTable(), [], [], "", [])
        with Page(guide, prefix="test") as page, st.sidebar:
            st.session_state["got"] = getattr(inputs, kind)(page, "file", "Your file", **options)
            st.session_state["names"] = page.inputs


class Visit:
    def __init__(self, kind="recording", **options):
        self.app = AppTest.from_function(script, args=(kind, options), default_timeout=60).run()
        self.many = kind.endswith("s")

    def run(self, **state):
        for key, value in state.items():
            self.app.session_state[key] = value
        self.app.run()
        assert not self.app.exception
        return self.app.session_state["got"]

    def upload(self, **files):
        given = [
            (name.replace("_", "."), content, "application/octet-stream") for name, content in files.items()
        ]
        self.app.file_uploader[0].set_value(given if self.many else given[0])
        return self.run()

    def set(self, label, value):
        self.run(**{"test-file/overview": True})
        widgets = [*self.app.number_input, *self.app.selectbox, *self.app.multiselect]
        next(widget for widget in widgets if widget.label.startswith(label)).set_value(value)
        return self.run(**{"test-file/overview": True})

    def kept(self):
        return list(self.app.session_state["visitor"].folder.iterdir())


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_the_chosen_channel_and_range_are_used_and_the_code_reads_them_again(tmp_path, monkeypatch):
    visit = Visit()
    assert visit.run() is None
    np.testing.assert_array_equal(visit.upload(dive_wav=STEREO).recording.samples, SAMPLES[:1])
    visit.set("Channel", 1), visit.set("From", 0.5)
    got = visit.set("To", 1.5)
    np.testing.assert_array_equal(got.recording.samples, SAMPLES[1:, 4000:12_000])
    assert visit.app.session_state["names"] == [
        "dive.wav: 2 s, 8,000 Hz, 2 channels; using Channel 2, 0.5 s to 1.5 s"
    ]
    assert visit.app.get("plotly_chart")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dive.wav").write_bytes(STEREO)
    np.testing.assert_array_equal(
        eval(got.code, {"read_recording": read_recording}).samples, got.recording.samples
    )
    visit.run(away=True)
    assert visit.run(away=False).code == got.code


def test_a_missing_rate_is_asked_for_each_new_file():
    visit = Visit()
    assert visit.upload(scope_csv=COLUMN) is None
    assert "no sample rate" in visit.app.warning[0].value
    assert visit.set("Sample rate", 250.0).recording.duration_s == 2
    assert visit.upload(other_csv=COLUMN) is None
    assert len(visit.kept()) == 1


def test_a_batch_shares_one_rate_which_a_file_can_overrule():
    visit = Visit("recordings")
    assert len(visit.upload(a_csv=COLUMN, b_csv=COLUMN, c_wav=STEREO)) == 1
    visit.set("Sample rate", 250.0)
    assert [one.recording.rate_hz for one in visit.set("Other rate", 500.0)] == [500, 250, 8000]


def test_the_variable_is_asked_for():
    visit = Visit(many_channels=True)
    assert visit.upload(run_npz=saved(lambda to: np.savez(to, x=SAMPLES, y=SAMPLES[0, :9], fs=8000))) is None
    np.testing.assert_array_equal(visit.set("Which variable", ["x"]).recording.samples, SAMPLES)


def test_a_reversed_range_is_explained_and_can_be_put_right():
    visit = Visit()
    visit.upload(dive_wav=STEREO)
    assert visit.set("From", 5.0) is None
    assert "Choose a range between 0 and 2 s" in visit.app.error[0].value
    assert visit.set("From", 1.0).recording.duration_s == 1


def test_a_bad_file_does_not_stop_a_batch_and_its_name_stays_text():
    visit = Visit("recordings")
    got = visit.upload(
        a_wav=STEREO, **{"![x](y)_m4a": b"\0\0\0 ftypM4A "}, b_wav=wav_bytes(np.zeros(999), 8000)
    )
    assert [one.recording.name for one in got] == ["a.wav", "b.wav"]
    assert visit.app.error[0].value.startswith(r"!\[x\](y).m4a is not used. M4A")
    assert "Silent" in visit.app.info[0].value
    got = visit.upload(a_wav=STEREO, b_wav=STEREO)
    assert [one.recording.name for one in got] == ["a.wav", "b.wav", "b (2).wav"]
    visit.set("Channel", 1)
    next(button for button in visit.app.button if "every file" in button.label).click()
    got = visit.run(**{"test-file/overview": True})
    assert [one.channel_names[0] for one in got] == ["Channel 2", "Channel 1", "Channel 2"]
    assert len(visit.set("4 files kept", ["a.wav"])) == len(visit.kept()) == 1


def test_a_recording_too_long_for_memory_is_usable_by_range(monkeypatch):
    monkeypatch.setattr(RESULTS, "budget_bytes", 40_000)
    visit = Visit()
    assert visit.upload(long_wav=STEREO).recording.duration_s == 1
    assert "fit in memory" in visit.app.info[0].value
    np.testing.assert_array_equal(visit.set("From", 1.0).recording.samples, SAMPLES[:1, 8000:])


def test_a_table_held_in_memory_counts_towards_the_budget():
    visit, before = Visit(), RESULTS.held_bytes()
    visit.upload(scope_csv=COLUMN)
    assert RESULTS.held_bytes() - before == 500 * 8


def test_a_lesson_sets_the_upload_aside_and_removing_deletes_it():
    visit = Visit()
    visit.upload(dive_wav=STEREO)
    assert visit.run(**{"test-lesson": "Lesson"}) is None
    assert visit.upload(next_wav=STEREO).recording.name == "next.wav"
    visit.app.button[0].click()
    assert (visit.run(), visit.kept()) == (None, [])


def test_a_visitor_has_a_share_of_the_disk(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_VISITOR_BYTES", len(STEREO) + 1)
    visit = Visit("recordings")
    assert len(visit.upload(a_wav=STEREO, b_wav=STEREO)) == 1
    assert "Remove some" in visit.app.error[0].value


PNG = saved(lambda to: Image.linear_gradient("L").save(to, "PNG"))


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [("a_png", PNG, read_image), ("a_csv", COLUMN, read_matrix)],
    ids=["picture", "table"],
)
def test_an_image_or_a_table(name, content, read):
    got = Visit("image").upload(**{name: content})
    np.testing.assert_array_equal(got.values, read(content))
    assert got.is_table == (read is read_matrix)
    assert got.code.startswith(read.__name__)


def test_a_training_set_passes_over_a_bad_image():
    visit = Visit("images")
    assert len(visit.upload(a_png=PNG, b_png=PNG[:60], c_png=PNG)) == 2
    assert "b.png is not used" in visit.app.error[0].value
