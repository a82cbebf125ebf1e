import io
import struct

import numpy as np
import pytest
import soundfile

from uwcore import InputError, read_recording
from uwcore.files import limits, open_recording
from uwcore.files.stored import BLOCK_SAMPLES

SAMPLES = np.random.default_rng(0).uniform(-0.5, 0.5, (3, 24_000))
TONE = 0.3 * np.sin(0.05 * np.arange(150_000))


@pytest.mark.parametrize(
    ("options", "bits"),
    [
        ({"subtype": "PCM_U8"}, 8),
        ({"subtype": "PCM_16"}, 16),
        ({"subtype": "PCM_24", "endian": "BIG"}, 24),
        ({"subtype": "PCM_32", "format": "WAVEX"}, 24),
        ({"subtype": "FLOAT", "format": "RF64"}, 24),
        ({"subtype": "DOUBLE"}, 53),
        ({"subtype": "PCM_24", "format": "FLAC"}, 24),
        ({"format": "AIFF"}, 16),
    ],
)
def test_lossless_formats_whole_and_in_part(make, tmp_path, options, bits):
    path = tmp_path / "Tauchgang ü 海.WAV"
    path.write_bytes(make.audio(SAMPLES, 44_150, **options))
    recording = read_recording(path)
    assert (recording.rate_hz, recording.name, recording.notes) == (44_150, path.name, ())
    np.testing.assert_allclose(recording.samples, SAMPLES, atol=2.0 ** (1 - bits))
    with path.open("rb") as stream:
        part = read_recording(stream, channels=[2, 0], start_s=0.2, stop_s=0.4)
    np.testing.assert_array_equal(part.samples, recording.samples[[2, 0], 8830:17_660])


@pytest.mark.parametrize("format", ["MP3", "OGG"])
def test_lossy_formats_have_no_clicks_between_pieces_or_after_a_seek(make, monkeypatch, format):
    monkeypatch.setattr("uwcore.files.audio.BLOCK_SAMPLES", 5000)
    content = make.audio(TONE, 48_000, format)
    in_one_go = soundfile.read(io.BytesIO(content))[0]
    np.testing.assert_allclose(read_recording(content).samples[0], in_one_go, atol=1e-6)
    np.testing.assert_allclose(read_recording(content, start_s=2).samples[0], in_one_go[96_000:], atol=1e-6)


def with_sizes(content, riff, data):
    at = content.index(b"data") + 4
    return content[:4] + struct.pack("<I", riff) + content[8:at] + struct.pack("<I", data) + content[at + 4 :]


@pytest.mark.parametrize("sizes", [(0, 0), (36, 0), (6036, 6000), (2**32 - 1, 2**32 - 1)])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_24", "FLOAT"])
def test_an_unfinished_wav_gives_all_its_audio_with_a_note(make, sizes, subtype):
    content = make.audio(SAMPLES, subtype=subtype)
    recording = read_recording(with_sizes(content, *sizes))
    np.testing.assert_array_equal(recording.samples, read_recording(content).samples)
    assert "never finished" in recording.notes[0]


def test_an_unfinished_rf64(make):
    content = make.audio(SAMPLES, format="RF64")
    recording = read_recording(content[:20] + bytes(24) + content[44:])
    assert (recording.samples.shape, len(recording.notes)) == (SAMPLES.shape, 1)


@pytest.mark.parametrize("format", ["WAV", "RF64", "AIFF", "FLAC", "OGG", "MP3"])
def test_a_cut_file_gives_its_start_with_a_note(make, format):
    content = make.audio(TONE + np.resize(SAMPLES, len(TONE)) / 5, 48_000, format)
    cut = read_recording(content[: len(content) * 3 // 4 + 1])
    assert 1.5 < cut.duration_s < 2.5
    assert "cut short" in cut.notes[0]
    np.testing.assert_array_equal(cut.samples, read_recording(content, stop_s=cut.duration_s).samples)


@pytest.mark.parametrize(
    "tail", [b"LIST" + struct.pack("<I", 900) + b"x" * 900, b"ID3\3" + b"\1" * 900, bytes(900)], ids=range(3)
)
def test_what_follows_the_audio_is_not_taken_for_audio(make, tail):
    recording = read_recording(make.audio(SAMPLES) + tail)
    assert (recording.samples.shape, recording.notes) == (SAMPLES.shape, ())


@pytest.mark.parametrize(
    "tail", [bytes(50_000), b"\7" * 50_000 + b"APETAGEX" + bytes(24)], ids=["zeros", "tag"]
)
def test_what_follows_an_mp3_changes_nothing(make, tail):
    content = make.audio(TONE, 48_000, "MP3")
    np.testing.assert_array_equal(read_recording(content + tail).samples, read_recording(content).samples)


def test_mp3_files_joined_end_to_end_are_read_whole(make):
    first, second = (make.audio(np.tile(channel, 4), 48_000, "MP3") for channel in SAMPLES[:2])
    joined = read_recording(first + second)
    assert (joined.duration_s, joined.notes) == (pytest.approx(4, abs=0.15), ())


@pytest.mark.parametrize(("format", "second_hz"), [("OGG", 48_000), ("MP3", 24_000)])
def test_a_join_that_cannot_be_read_past_is_refused(make, format, second_hz):
    noise = np.tile(SAMPLES[0], 4)
    with pytest.raises(InputError, match=r"breaks off.*joined"):
        read_recording(make.audio(noise, 48_000, format) + make.audio(noise, second_hz, format))


@pytest.mark.parametrize("tag", [b"", b"ID3\3\0\0\0\0\2\0" + b"Xing" * 64], ids=["bare", "tagged"])
def test_a_variable_rate_mp3_without_a_length_header_is_read_whole(make, tag):
    loud_then_plain = np.r_[SAMPLES[0], np.tile(TONE, 3)]
    content = make.audio(loud_then_plain, 48_000, "MP3")
    headless = tag + content[content.index(content[:2], content.index(b"LAME")) :]
    whole = read_recording(headless)
    assert (whole.duration_s, whole.notes) == (pytest.approx(len(loud_then_plain) / 48_000, abs=0.06), ())
    np.testing.assert_allclose(
        read_recording(headless, start_s=8).samples, whole.samples[:, 384_000:], atol=1e-6
    )


def test_a_header_rate_is_never_replaced(make):
    recording = read_recording(make.audio(SAMPLES), rate_hz=16_000)
    assert recording.rate_hz == 8000
    assert "not at the 16,000 Hz given" in recording.notes[0]


def test_a_file_past_the_limit_is_refused_whole_but_read_by_range(make, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAMPLES", 30_000)
    content = make.audio(SAMPLES)
    with pytest.raises(InputError, match="limit is 30,000"):
        read_recording(content)
    assert read_recording(content, channels=1).duration_s == 3
    assert read_recording(content, start_s=2).samples.shape == (3, 8000)


def test_a_nan_is_placed_and_can_be_avoided(make):
    samples = SAMPLES.copy()
    samples[1, 12_000] = np.nan
    content = make.audio(samples, subtype="FLOAT")
    with pytest.raises(InputError, match=r"Channel 2 at sample 12001 \(1.5 s\)"):
        read_recording(content, start_s=1)
    assert read_recording(content, channels=0).duration_s == 3


@pytest.mark.parametrize(
    "options",
    [
        {"channels": 3},
        {"channels": -1},
        {"channels": []},
        {"channels": "left"},
        {"start_s": 3},
        {"start_s": -1},
        {"start_s": 2, "stop_s": 1},
        {"stop_s": np.nan},
        {"rate_hz": 0},
    ],
)
def test_impossible_choices(make, options):
    with pytest.raises(InputError):
        read_recording(make.audio(SAMPLES), **options)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (1e-6, 0), (300, 5000)])
def test_clipping_and_silence_are_noted_at_any_gain_and_offset(make, gain, offset):
    noise = np.random.default_rng(1).normal(size=16_000)
    times = np.arange(16_000) / 8000
    channels = [
        noise,
        np.sin(2 * np.pi * 1000 * times),
        np.sin(2 * np.pi * 10 * times).round(4),
        np.clip(noise * np.where(times < 1, 0.1, 1), -2, 2),
        np.zeros(16_000),
        noise * (times < 1.6),
    ]
    notes = read_recording(make.npy(gain * np.array(channels) + offset), rate_hz=8000).notes
    assert [note.split(" s.")[0].split(". ")[0] for note in notes] == [
        "Clipping: Channel 4, first at 1.00",
        "Silent: Channel 5",
        "Stretches of digital silence: Channel 6, first at 1.60",
    ]


def test_the_outline_keeps_a_lone_click(make):
    samples = np.zeros(BLOCK_SAMPLES + 5000)
    samples[-100] = -0.5
    frames, values = open_recording(make.audio(samples)).outline(channels=[0])
    assert values.shape[1] < 2000
    assert (values.min(), frames[values.argmin()]) == (-0.5, pytest.approx(len(samples), abs=1500))
