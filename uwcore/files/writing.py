"""Signals as WAV and tables as CSV."""

import csv
import io
import itertools
import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import soundfile
from numpy.typing import ArrayLike

from uwcore.checks import positive, real_array
from uwcore.errors import InputError
from uwcore.files import limits

# Where the list separator is a semicolon, Excel starts a new cell at one even within quotes.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\n\r]))(?=[\s"]*[-=+@＝＋－＠])')


def wav_bytes(samples: ArrayLike, rate_hz: float) -> bytes:
    """A 32-bit float WAV file of a 1-D or (channels, samples) signal. Nothing is scaled or clipped.

    A WAV header holds a whole number of hertz, so the rate is rounded.
    """
    signal = np.atleast_2d(real_array(samples, "signal"))
    if len(signal) > limits.MAX_CHANNELS:
        raise InputError(f"The signal must have the shape (channels, samples), not {signal.shape}.")
    whole_hz = max(1, round(positive(rate_hz, "sample rate")))
    if whole_hz >= 2**31:
        raise InputError(f"A WAV file can't hold a sample rate of {whole_hz:,} Hz.")
    buffer = io.BytesIO()
    soundfile.write(buffer, signal.T, whole_hz, subtype="FLOAT", format="WAV")
    return buffer.getvalue()


def csv_bytes(columns: Mapping[str, Sequence[object] | np.ndarray]) -> bytes:
    """A CSV file with one column per entry; shorter columns, None and NaN leave empty cells.

    It is UTF-8 with the byte-order mark that Excel needs. Text is quoted, and text that a spreadsheet
    would run as a formula gets a leading apostrophe. Pass numbers as numbers: they are written in full.
    """
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in itertools.zip_longest(*columns.values()))
    return buffer.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: object) -> str | int | float:
    if isinstance(value, np.floating):
        value = float(str(value))  # a float32 keeps its shortest spelling
    if isinstance(value, np.integer):
        value = int(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float) and value != -math.inf:  # Excel takes -inf for a formula
        return value
    return _FORMULA_START.sub("'", str(value))
