"""Telling a time column from a channel, and the sample rate that it gives."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

_TIME_WORDS = re.compile(
    r"(?<![^\W\d_])(t|time|times|timestamp|datetime|elapsed|zeit|temps|tiempo|tempo|tijd|tid|aika|czas|čas|"
    r"idő|zaman|время|час|χρόνος)(?![^\W\d_])|时间|時間|时刻|時刻|시간"
)
_COUNTER_WORDS = re.compile(
    r"|#|n|i|k|no\.?|nr\.?|id|idx|.*(index|sample|sequence|frame|point|unnamed|序号).*"
)
_UNITS_S = {
    r"ns|nanose[ck]\w*|纳秒": 1e-9,
    r"[uμ]s|[uμ]sec|mi[ck]ros\w*|мкс|微秒": 1e-6,
    r"ms|msec|mill?is\w*|мс|毫秒|ミリ秒": 1e-3,
    r"s|secs?|sek|seg|se[ckg][ou]nd\w*|с|сек|秒|초": 1.0,
    r"mins?|minut\w+|分钟": 60.0,
}
_MIN_UNNAMED_RATE_HZ = 100  # slower than this, times without a unit are as likely to be milliseconds
_JITTER = 0.05  # of a step
_MAX_UNCERTAINTY = 0.01  # of the rate


@dataclass(frozen=True)
class Timebase:
    """A rate, or None; `remark` says where it came from, or why there is none."""

    rate_hz: float | None
    remark: str
    has_gap: bool = False


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).casefold().strip()


def unit_s(name: str) -> float | None:
    """The time unit in a header such as "Zeit [ms]" or "t_s". The s in "m/s" is none."""
    rest = _TIME_WORDS.sub(" ", _words(name))
    for spelling, seconds in _UNITS_S.items():
        if re.search(rf"(?<![a-zа-яμ])(?<![a-z]/)({spelling})(?![a-zа-я\d^²⁻-])", rest):
            return seconds
    return None


def is_named_time(name: str) -> bool:
    return bool(_TIME_WORDS.search(_words(name))) or (len(name) > 1 and unit_s(name) is not None)


def is_axis(name: str, values: np.ndarray, *, leading: bool) -> bool:
    """Whether a column counts time or samples. No signal climbs steadily from start to end.

    A column that is named as time need only mostly rise; any other must lead the table, and climb
    without a fall or in mostly equal steps.
    """
    steps = np.diff(values.astype(np.float64))
    steps = steps[np.isfinite(steps)]
    if not (steps > 0).any():
        return False
    if is_named_time(name):
        return bool(np.mean(steps >= 0) >= 0.75 and (steps > 0).sum() > 3 * (steps < 0).sum())
    if not leading or len(steps) < 2:
        return False
    step = np.median(steps)
    mostly_even = step > 0 and np.mean(np.abs(steps - step) <= _JITTER * step) >= 0.9
    falls = np.count_nonzero(steps < 0)  # a clock may restart; a sawtooth does so again and again
    return bool(
        (mostly_even and falls <= 1) or (len(steps) >= 30 and not falls and np.mean(steps > 0) > 0.01)
    )


def is_counter(name: str, values: np.ndarray) -> bool:
    """Whether an axis only numbers the rows."""
    return (
        not is_named_time(name)
        and bool(_COUNTER_WORDS.fullmatch(_words(name)))
        and bool(np.median(np.diff(values)) == 1)
    )


def timebase(name: str, times: np.ndarray, place: Callable[[int], str]) -> Timebase:
    """The rate that a time column gives. `place` names a row for messages."""
    what = f"time column “{name}”" if name else "time column"
    times = times.astype(np.float64)
    if not np.isfinite(times).all():
        missing = place(int(np.argmin(np.isfinite(times))))
        return Timebase(None, f"The {what} has a missing value at {missing}.", has_gap=True)
    index = np.arange(len(times)) - (len(times) - 1) / 2
    elapsed = times - times[0]
    step = float(index @ elapsed / (index @ index))
    drift = np.abs(elapsed - elapsed.mean() - step * index)
    if (row := _first_uneven(times, step, drift)) is not None:
        return Timebase(
            None,
            f"The {what} has a gap or an uneven step at {place(row)}: it goes from {times[row - 1]:.12g} to "
            f"{times[row]:.12g}, where the usual step is {np.median(np.diff(times)):.6g}.",
            has_gap=True,
        )
    if (uncertainty := max(2 * drift.max() / elapsed[-1], 1e-9)) > _MAX_UNCERTAINTY:
        return Timebase(None, f"The {what} is rounded too coarsely to give the sample rate.")
    unit = unit_s(name)
    rate_hz = _roundest(1 / (step * (unit or 1)), uncertainty)
    if unit:
        return Timebase(rate_hz, f"The sample rate comes from the {what}.")
    if rate_hz >= _MIN_UNNAMED_RATE_HZ and not re.search(r"[(\[（]", name):
        return Timebase(rate_hz, f"The sample rate comes from the {what}, read as seconds.")
    return Timebase(
        None,
        f"The {what} names no known unit: its step of {step:.6g} means {rate_hz:,.8g} Hz in seconds, "
        f"or {1000 * rate_hz:,.8g} Hz in milliseconds.",
    )


def _first_uneven(times: np.ndarray, step: float, drift: np.ndarray) -> int | None:
    """The row after the first step that rounding doesn't explain.

    Rounding disturbs many steps a little, and never lets the times drift from a straight line.
    """
    steps = np.diff(times)
    errors = np.abs(steps - np.median(steps))
    tolerance = _JITTER * abs(step)
    if np.count_nonzero(errors > tolerance) > max(2, 0.01 * len(steps)):
        tolerance += _resolution(times)
    uneven = (errors > tolerance) | (steps < 0)
    if uneven.any():
        return int(np.argmax(uneven)) + 1
    if drift.max() > max(tolerance, step / 2):
        return int(np.argmax(drift[1:-1])) + 1
    return None


def _resolution(times: np.ndarray) -> float:
    """How finely the times were stored: their last decimal place, or the precision of the floats."""
    last = times[-100:]
    precision = max(2.4e-7 * np.ptp(times), 4 * np.spacing(np.abs(times).max()))
    for decimals in range(13):
        if np.allclose(last, last.round(decimals), rtol=1e-15, atol=1e-15):
            return max(10.0**-decimals, precision)
    return float(precision)


def _roundest(value: float, uncertainty: float) -> float:
    """The number with the fewest digits within a relative uncertainty: 47,999.98 becomes 48,000."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(number for number in rounded if math.isclose(number, value, rel_tol=uncertainty))
