import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from uwcore import InputError, read_recording
from uwcore.files import ChoiceError, open_recording, read_matrix

SAMPLES = np.random.default_rng(0).normal(size=(2, 60)).round(4)
TIMES = np.arange(60) / 8000


def table(header="time (s),left,right", columns=(TIMES, *SAMPLES), separator=",", decimal=".", end="\n"):
    rows = [
        separator.join(f"{cell:.10g}".replace(".", decimal) for cell in row)
        for row in zip(*columns, strict=True)
    ]
    return end.join([header, *rows] if header else rows) + end


def with_line(text, number, line):
    lines = text.split("\n")
    lines[number - 1] = line
    return "\n".join(lines).encode()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


MS = (TIMES * 1000, *SAMPLES)
VARIANTS = {
    "clean": table(),
    "no header": table(""),
    "semicolons and decimal commas": table("Zeit [s];links;rechts", separator=";", decimal=","),
    "tabs and decimal commas": table("", separator="\t", decimal=","),
    "spaces": table("# time (s)  left  right", separator="   "),
    "spaces after commas": table(separator=", "),
    "Windows line ends": table(end="\r\n"),
    "old Mac line ends": table(end="\r"),
    "doubled line ends": table(end="\r\r\n"),
    "trailing separators": table(end=",\n"),
    "title": "Sea trial 3, 12 March 2024\n\n" + table(),
    "preamble": "Model,DS1054Z\nPoints,60\nOffset,0,0\n1,2,3\n\n" + table(),
    "row of units": table("time,left,right\nms,V,V", MS),
    "spaces within names": table("Time (ms) Left channel Right channel", MS, separator=" "),
    "milliseconds": table("t_ms,a,b", MS),
    "camel case": table("TimeMs,a,b", MS),
    "unknown language": table("Amser (ms),a,b", MS),
    "time last": table("left,right,time", (*SAMPLES, TIMES)),
    "time from a trigger": table(columns=(TIMES - 0.003, *SAMPLES)),
    "row numbers": table(",time,left,right", (np.arange(60), TIMES, *SAMPLES)),
    "typographic minus": table().replace("-", "−"),
    "numbered header": table("0,1,2"),
    "footer": table() + "\nEnd of data\nMean,0.1,0.2\n",
    "last row cut short": table() + "0.0075,0.3",
    "rows of bare separators": table() + ",,\n" * 50,
    "text column": table("time,left,right,remark", end=",ok\n"),
    "quoted decimal commas": '"' + table('t","a","b', separator='","', decimal=",", end='"\n"')[:-1],
    "rate in the preamble": "Sample rate: 8 kHz\n" + table("left,right", SAMPLES),
    "rows as channels": table("", np.vstack([TIMES, SAMPLES]).T),
    "labelled rows": "Trial 1\n" + pd.DataFrame([*MS], index=["t (ms)", "a", "b"]).to_csv(header=False),
    "clock times": pd.DataFrame(
        SAMPLES.T,
        index=pd.date_range("2024-03-01 23:59:59.999", periods=60, freq="125us"),
        columns=["a", "b"],
    ).to_csv(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_ordinary_variants_read_like_the_clean_table(variant):
    recording = read_recording(VARIANTS[variant].encode())
    assert recording.rate_hz == 8000
    np.testing.assert_allclose(recording.samples, SAMPLES)


@pytest.mark.parametrize(
    ("header", "encoding", "scale"),
    [
        ("Zeit (µs);Schalldruck außen;Höhe", "cp1252", 1e6),
        ("Durée (ms);Pression à bâbord;Côté", "cp1252", 1e3),
        ("时间(毫秒);左声道;右声道", "gbk", 1e3),
        ("时间/s;声压;电压", "gbk", 1),
        ("Время, мс;левый;правый", "utf-8", 1e3),
        ("time (ms);left;right", "utf-8-sig", 1e3),
        ("時間 [ms];左;右", "utf-16", 1e3),
        ("time (ms);left;right", "utf-16-le", 1e3),
    ],
)
@pytest.mark.parametrize("repeats", [1, 100])
def test_encodings(header, encoding, scale, repeats):
    samples = np.tile(SAMPLES, repeats)
    times = np.arange(60 * repeats) / 8000 * scale
    stored = open_recording(table(header, (times, *samples), ";", ",", "\r\n").encode(encoding))
    assert (stored.rate_hz, stored.channel_names) == (8000, tuple(header.split(";")[1:]))
    np.testing.assert_allclose(stored.read().samples, samples)


@pytest.mark.parametrize(
    "text",
    [
        table("", SAMPLES[:1]),
        str(SAMPLES[0].tolist()),
        table("P1", SAMPLES[:1]),
        table("Druck", SAMPLES[:1], decimal=","),
        table("", SAMPLES[:1], decimal=","),
        table("", SAMPLES[:1].T),
        table("", SAMPLES[:1].T, separator=" "),
        "Trial 1\n" + table("", SAMPLES[:1].T, separator=";", decimal=","),
        table("sample,value", (np.arange(60), SAMPLES[0])),
        pd.DataFrame(SAMPLES[0]).to_csv(),
    ],
    ids=range(10),
)
def test_a_table_without_times_needs_a_rate(text):
    with pytest.raises(InputError, match="no sample rate"):
        read_recording(text.encode())
    np.testing.assert_allclose(read_recording(text.encode(), rate_hz=500).samples, SAMPLES[:1])


@pytest.mark.parametrize("rate_hz", [500, 8000, 22_050, 44_100, 48_000, 96_000, 192_000])
@pytest.mark.parametrize("spelling", ["%.6f", "%.5f", "%.4f", "%g", "%.18e"])
def test_rounded_times_give_the_exact_rate(rng, rate_hz, spelling):
    buffer = io.BytesIO()
    np.savetxt(buffer, np.c_[np.arange(6000) / rate_hz, rng.normal(size=6000)], [spelling, "%.3f"])
    recording = read_recording(buffer)
    assert recording.channels == 1
    assert recording.rate_hz == pytest.approx(rate_hz, rel=0 if spelling != "%.4f" else 0.003)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table(columns=np.delete([TIMES, *SAMPLES], 30, axis=1)).encode(), "gap .* line 32"),
        (table("", np.delete([TIMES * 8, *SAMPLES], 30, axis=1)).encode(), "gap .* line 31"),
        (table(columns=(np.r_[TIMES[:30], TIMES[:30]], *SAMPLES)).encode(), "line 32"),
        (table(columns=(TIMES + SAMPLES[0] / 40_000, *SAMPLES)).encode(), "uneven step at line"),
        (table("n,a,b", np.delete([np.arange(60), *SAMPLES], 30, axis=1)).encode(), "gap at line 32"),
        (table("time,a,b", MS).encode(), "8 Hz in seconds, or 8,000 Hz in milliseconds"),
        (table("time (h),a,b").encode(), "no known unit"),
        (("fs = 16000\n" + table()).encode(), "states 16,000 Hz, but its times give 8,000 Hz"),
        (("Abtastrate: 48.000 Hz\nBaud rate: 9600\n" + table("", SAMPLES)).encode(), "no sample rate"),
        (with_line(table(), 2, "0,NaN,1"), "NaN.* line 2, column “left”"),
        (with_line(table(), 2, "0,about 1,1"), "about 1.* line 2"),
        (with_line(table(), 9, "0.000875,1,"), "missing value at line 9, column “right”"),
        (with_line(table(), 9, "0.000875,1,2,3"), "Line 9 has more numbers"),
        (with_line(table(), 9, "0.000875,1,2,3,4"), "Line 9 has more cells"),
        (with_line(table("", SAMPLES[:1]), 1, "NaN"), "line 1"),
        (with_line(table("", SAMPLES[:1]), 60, "NaN"), "line 60"),
        (b"0.5," * 30 + b"nan," + b"0.5," * 30, "position 31"),
        (b"512,498\n507,511\n498,520\n", "decimal comma, or two columns"),
        (b"a;b\n1.234;987\n876;2.345\n", "thousands"),
        (table("time", [TIMES]).encode(), "no samples"),
        (b"time,left,right\n", "no rows of plain numbers"),
        (b"We sailed at 9 in the morning.\nWe anchored at 5 in the evening.\n", "no rows of plain numbers"),
        (table(columns=(TIMES.round(3), *SAMPLES)).encode(), "too coarsely"),
    ],
    ids=range(23),
)
def test_faults_and_doubts_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read_recording(text)


def test_a_given_rate_overrules_the_time_column_with_a_note():
    recording = read_recording(table().encode(), rate_hz=4000)
    assert recording.rate_hz == 4000
    assert "not at the file's own rate, 8,000 Hz" in recording.notes[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n512,498\n507,511\n498,520\n", [[512, 507, 498], [498, 511, 520]]),
        ("p\n12,5\n-3,25\n7,5\n", [[12.5, -3.25, 7.5]]),
        ("a;b\n1.234,5;1\n-2.000,25;0,5\n3,5;2\n", [[1234.5, -2000.25, 3.5], [1, 0.5, 2]]),
        ('a,b\n"1,234.5",1\n-2.25,0.5\n3.5,2\n', [[1234.5, -2.25, 3.5], [1, 0.5, 2]]),
        ("100 200\n300 100\n200 500\n", [[100, 300, 200], [200, 100, 500]]),
        ("Pressure\n1.5D+01\n-2.0D-01\n3\n", [[15, -0.2, 3]]),
    ],
)
def test_ways_to_write_numbers(text, expected):
    np.testing.assert_allclose(read_recording(text.encode(), rate_hz=1).samples, expected)


def test_decimal_commas_after_a_long_silence():
    samples = np.r_[np.zeros(2100), np.tile(SAMPLES[0], 5)]
    np.testing.assert_allclose(
        read_recording(table("", [samples], decimal=",").encode(), rate_hz=1).samples[0], samples
    )


def test_a_sawtooth_in_the_first_column_is_a_channel():
    assert open_recording(table("", (np.arange(60) % 15 / 1000, SAMPLES[0])).encode()).channels == 2


def test_workbooks():
    rows = [["Trial", datetime.date(2024, 3, 1)], [], ["Zeit (ms)", "a", "b"], *np.transpose(MS).tolist()]
    recording = read_recording(workbook(Notes=[["Calm sea"]], Data=rows))
    assert recording.rate_hz == 8000
    np.testing.assert_allclose(recording.samples, SAMPLES)
    two = workbook(First=rows, Second=rows[:23])
    with pytest.raises(ChoiceError, match=r"sheet.*First, Second"):
        read_recording(two)
    np.testing.assert_allclose(read_recording(two, variable="Second").samples, SAMPLES[:, :20])


@pytest.mark.parametrize("options", [{}, {"index": False}, {"index": False, "header": False}])
def test_a_matrix_keeps_its_layout(options):
    np.testing.assert_allclose(read_matrix(pd.DataFrame(SAMPLES).to_csv(**options).encode()), SAMPLES)
