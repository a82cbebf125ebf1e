"""The readers: real files against their manifest, and time and memory as files grow."""

import csv
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import scipy.io
import soundfile
from PIL import Image

from benchmarks.harness import Benchmark, Table, folder, peak_megabytes, seconds
from uwcore.files import open_recording, read_image, read_recording

RATE_HZ = 48_000


def real_files() -> Table:
    root = folder("UWCORE_RECORDINGS")
    files, right = Counter[str](), Counter[str]()
    with (root / "MANIFEST.tsv").open(encoding="utf-8", newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            path, rate_hz = root / row["file"], float(row["rate_hz"])
            stored = open_recording(path)
            recording = stored.read(rate_hz=None if stored.rate_hz else rate_hz)
            files[path.suffix.lower()] += 1
            right[path.suffix.lower()] += (
                recording.rate_hz == rate_hz
                and recording.channels == int(row["channels"])
                and abs(recording.duration_s - float(row["seconds"])) < 0.003
            )
    return Table(
        "Real files",
        "Other people's recordings, against the rate, channel count and length (within 3 ms) in their "
        "manifest. A rate is given only to files that hold none. The target is every file.",
        ["Format", "Files", "Read right"],
        [[suffix, count, right[suffix]] for suffix, count in files.most_common()],
    )


def _noise(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(-3000, 3000, count, np.int16)


def _timed(count: int) -> np.ndarray:
    return np.c_[np.arange(count) / RATE_HZ, _noise(count) / 32768]


def _audio(path: Path, count: int) -> None:
    soundfile.write(path, _noise(count), RATE_HZ)


def _workbook(path: Path, count: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in _timed(count).tolist():
        sheet.append(row)
    book.save(path)


# Each format's usual number of samples or pixels, and how to write it.
_FORMATS: dict[str, tuple[int, Callable[[Path, int], object]]] = {
    "wav": (60 * RATE_HZ, _audio),
    "flac": (60 * RATE_HZ, _audio),
    "npy": (60 * RATE_HZ, lambda path, count: np.save(path, _noise(count))),
    "mat": (60 * RATE_HZ, lambda path, count: scipy.io.savemat(path, {"x": _noise(count)})),
    "csv": (100_000, lambda path, count: np.savetxt(path, _timed(count), "%.7f", ",", header="time (s),x")),
    "xlsx": (10_000, _workbook),
    "jpg": (
        2_000_000,
        lambda path, count: Image.linear_gradient("L").resize((4000, count // 4000)).save(path),
    ),
}


def speed_growth() -> Table:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, (usual, write) in _FORMATS.items():
            read = read_image if suffix == "jpg" else partial(read_recording, rate_hz=RATE_HZ)
            calls = []
            for count in usual, 10 * usual:
                write(path := Path(scratch, f"{count}.{suffix}"), count)
                calls.append(partial(read, path))
            small_s, large_s = seconds(*calls, repeats=2)
            small_mb, large_mb = map(peak_megabytes, calls)
            times = [f"{small_s:.3f}", f"{large_s:.3f}", f"{large_s / small_s:.1f}"]
            memory = [f"{small_mb:.0f}", f"{large_mb:.0f}", f"{large_mb / small_mb:.1f}"]
            rows.append([suffix, f"{usual:,}", *times, *memory])
    return Table(
        "Time and memory at ten times the usual size",
        "Simulated files, read whole from disk. Linear growth is a ratio of about 10. Memory is the peak "
        "held by Python and NumPy, without the separate process that unpacks a .mat file.",
        ["Format", "Usual samples", "Time (s)", "× 10 (s)", "Ratio", "Memory (MB)", "× 10 (MB)", "Ratio"],
        rows,
    )


def speed_long() -> Table:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "hour.wav")
        minute = _noise(60 * 96_000)
        with soundfile.SoundFile(path, "w", 96_000, 1, "PCM_24") as sound:
            for _ in range(60):
                sound.write(minute)
        calls: dict[str, Callable[[], object]] = {
            "Open: length, rate and channels": partial(open_recording, path),
            "Read the last 10 s": partial(read_recording, path, start_s=3590),
            "Overview of the whole file": partial(open_recording(path).outline, channels=[0]),
            "Read it all, with the checks for NaNs, clipping and silence": partial(read_recording, path),
            "Peer: soundfile.read, with no checks": partial(soundfile.read, path, dtype="float32"),
        }
        rows = [
            [what, f"{time_s:.3f}", f"{peak_megabytes(call):,.0f}"]
            for (what, call), time_s in zip(calls.items(), seconds(*calls.values(), repeats=3), strict=True)
        ]
    return Table(
        "An hour at 96 kHz",
        "A simulated 24-bit WAV file of 1.04 GB, whose samples take 1,382 MB once decoded. Times are the "
        "best of three, with the steps taking turns.",
        ["Step", "Time (s)", "Peak memory (MB)"],
        rows,
    )


BENCHMARKS: dict[str, Benchmark] = {
    "real": real_files,
    "speed-growth": speed_growth,
    "speed-long": speed_long,
}
