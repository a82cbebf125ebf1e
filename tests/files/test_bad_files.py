import io
import subprocess
import sys
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from uwcore import InputError, paths, read_image, read_recording

AUDIO = ["WAV", "RF64", "FLAC", "AIFF", "OGG", "MP3"]
IMAGES = ["PNG", "JPEG", "TIFF", "BMP"]
CUTS = st.just(1.0) | st.floats(0, 1)
CHANGES = st.lists(st.tuples(st.integers(0, 200) | st.integers(0, 10**6), st.integers(0, 255)), max_size=4)


@pytest.fixture(scope="module")
def sound_files(make):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 6000))
    rows = np.c_[np.arange(40) / 8000, samples[:, :40].T]
    book = openpyxl.Workbook()
    for row in rows.tolist():
        book.active.append(row)
    picture = Image.radial_gradient("L").resize((24, 24))
    return {
        **{format: make.audio(samples, format=format) for format in AUDIO},
        **{format: getattr(make, format)(x=rows, fs=8000) for format in ("npz", "mat", "mat73")},
        **{format: make.saved(lambda to, format=format: picture.save(to, format)) for format in IMAGES},
        "npy": make.npy(rows),
        "csv": make.saved(lambda to: np.savetxt(to, rows, "%g", ",", header="time,a,b")),
        "xlsx": make.saved(book.save),
    }


def damaged(content, cut, changes):
    content = bytearray(content)
    for place, value in changes:
        content[place % len(content)] = value
    return bytes(content[: int(cut * len(content))])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", [*AUDIO, "npy", "npz", "mat73", "csv", "xlsx"])
@settings(max_examples=60)
@given(cut=CUTS, changes=CHANGES)
def test_a_cut_or_damaged_recording_gives_audio_or_an_input_error(sound_files, format, cut, changes):
    with suppress(InputError):
        assert np.isfinite(read_recording(damaged(sound_files[format], cut, changes)).samples).all()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", IMAGES)
@given(cut=CUTS, changes=CHANGES)
def test_a_cut_or_damaged_image_gives_grey_levels_or_an_input_error(sound_files, format, cut, changes):
    with suppress(InputError):
        values = read_image(damaged(sound_files[format], cut, changes))
        assert values.ndim == 2 and 0 <= values.min() <= values.max() <= 1


@pytest.mark.parametrize(("cut", "changes"), [(0.5, []), (1, [(177, 200)])], ids=["cut", "crashes SciPy"])
def test_a_damaged_mat_file(sound_files, cut, changes):
    with pytest.raises(InputError, match="damaged"):
        read_recording(damaged(sound_files["mat"], cut, changes))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"\0\0\0\x20ftypM4A " + bytes(99), "memo.wav", "M4A.*Convert it to WAV"),
        (bytes(range(256)), "5678.210610.SUD", "SoundTrap Host"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old.xls", "Save it as XLSX"),
        (b"\x1f\x8b" + bytes(99), "dive.wav.gz", "Unpack"),
        (np.random.default_rng(0).bytes(50_000), "logger.dat", "Convert it to WAV"),
        (b"", "dive.wav", "empty"),
        (b"<html>Not found</html>", "dive.wav", "damaged"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_says_what_to_do(content, name, message):
    with pytest.raises(InputError, match=message):
        read_recording(content, name=name)


@pytest.mark.parametrize("source", ["absent.wav", ".", None, np.zeros(5), io.StringIO("1\n2\n")])
def test_what_is_no_file(source):
    with pytest.raises(InputError):
        read_recording(source)


def test_the_wrong_kind_of_file(sound_files):
    with pytest.raises(InputError, match="This is an image"):
        read_recording(sound_files["PNG"])
    with pytest.raises(InputError, match="This is an audio file"):
        read_image(sound_files["WAV"])


def test_slow_libraries_load_only_when_a_file_needs_them():
    script = "import sys, uwcore.files; assert not {'pandas', 'h5py', 'openpyxl', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=paths.APP, check=True)
