import csv

import pytest

from uwcore import read_recording


def test_every_real_recording_reads_as_its_manifest_says(recordings):
    with (recordings / "MANIFEST.tsv").open(encoding="utf-8", newline="") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    assert rows
    for row in rows:
        path, rate_hz = recordings / row["file"], float(row["rate_hz"])
        recording = read_recording(path, rate_hz=rate_hz if path.suffix in (".mat", ".txt") else None)
        assert (recording.rate_hz, recording.channels) == (rate_hz, int(row["channels"])), row["file"]
        assert recording.duration_s == pytest.approx(float(row["seconds"]), abs=0.003), row["file"]
        assert not any("was read" in note or "could be read" in note for note in recording.notes), row["file"]
