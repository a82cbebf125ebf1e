"""A recording whose layout is known but whose samples may still be in the file."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from uwcore.checks import positive
from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.faults import faults
from uwcore.files.source import decoding
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording

BLOCK_SAMPLES = 1 << 20
_NO_RATE = "The file holds no sample rate."
_OUTLINE_STRETCHES = 900

Blocks = Callable[[Sequence[int], int, int], Iterator[np.ndarray]]
"""Given channels, a first frame and an end, yields consecutive (channels, frames) pieces."""


class ChoiceError(InputError):
    """The file holds several variables or sheets. `choices` maps each name to its size, if known."""

    def __init__(self, choices: dict[str, str], what: str) -> None:
        listed = ", ".join(f"{name} ({size})" if size else name for name, size in list(choices.items())[:20])
        super().__init__(f"Choose which {what} to read (in Python, with variable=): {listed}.")
        self.choices = choices
        self.what = what


@dataclass(frozen=True, eq=False)
class StoredRecording:
    """What `open_recording` found. `read` decodes any channels and time range of it.

    `rate_hz` is None when the file gives no usable rate, and `rate_problem` then says why. `rate_is_stated`
    marks an audio header's rate, which a caller can't replace. `held` is the arrays in memory, for formats
    that can only be decoded whole.
    """

    channel_names: tuple[str, ...]
    frames: int
    blocks: Blocks
    dtype: type[np.floating]
    rate_hz: float | None = None
    rate_problem: str = _NO_RATE
    rate_is_stated: bool = False
    notes: tuple[str, ...] = ()
    held: tuple[np.ndarray, ...] = ()
    name: str = ""

    @property
    def channels(self) -> int:
        return len(self.channel_names)

    def read(
        self,
        *,
        rate_hz: float | None = None,
        channels: int | Sequence[int] | None = None,
        start_s: float = 0,
        stop_s: float | None = None,
        progress: Progress = no_progress,
    ) -> Recording:
        """Decode `channels` (counted from 0) between two times. See `read_recording`."""
        rate_hz, notes = self._rate(rate_hz)
        chosen = self._channels(channels)
        start, stop = self._range(start_s, stop_s, rate_hz)
        if len(chosen) * (stop - start) > limits.MAX_SAMPLES:
            raise InputError(
                f"That is {len(chosen) * (stop - start):,} samples, and the limit is {limits.MAX_SAMPLES:,} "
                f"at a time. Choose fewer channels, or a range of up to "
                f"{limits.MAX_SAMPLES // len(chosen) / rate_hz:,.0f} s."
            )
        samples = np.empty((len(chosen), stop - start), self.dtype)
        done = 0
        for block in self._decoded(chosen, start, stop):
            self._check_finite(block, chosen, start + done, rate_hz)
            samples[:, done : done + block.shape[1]] = block
            done += block.shape[1]
            progress(done / (stop - start))
        if done < stop - start:
            raise InputError(
                f"The recording is damaged at {(start + done) / rate_hz:.2f} s. "
                "Choose a time range before or after that."
            )
        notes += faults(samples, rate_hz, [self.channel_names[one] for one in chosen], start / rate_hz)
        return Recording(samples, rate_hz, (*self.notes, *notes), self.name)

    def outline(
        self, *, channels: Sequence[int], progress: Progress = no_progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """Frame numbers, and each channel's lowest and highest values by turns, to draw the whole file.

        The file passes through memory in pieces, so it may be any length. Missing values are passed over.
        """
        stretch = -(-self.frames // _OUTLINE_STRETCHES)
        frames, values, done = [np.empty(0)], [np.empty((len(channels), 0))], 0
        for block in self._decoded(channels, 0, self.frames):
            starts = np.arange(0, block.shape[1], stretch)
            extremes = [pick.reduceat(block, starts, axis=1) for pick in (np.fmin, np.fmax)]
            values.append(np.stack(extremes, axis=2).reshape(len(block), -1))
            frames.append(np.repeat(done + starts, 2))
            done += block.shape[1]
            progress(done / self.frames)
        return np.concatenate(frames), np.concatenate(values, axis=1)

    def _decoded(self, channels: Sequence[int], start: int, stop: int) -> Iterator[np.ndarray]:
        with decoding("recording"):
            yield from self.blocks(channels, start, stop)

    def _rate(self, given_hz: float | None) -> tuple[float, list[str]]:
        if given_hz is None:
            if self.rate_hz is None:
                raise InputError(f"{self.rate_problem} Give the sample rate (in Python, with rate_hz=).")
            return self.rate_hz, []
        given_hz = positive(given_hz, "sample rate")
        if self.rate_hz is None:
            note = f"{self.rate_problem} The rate given, {given_hz:,.10g} Hz, is used."
            return given_hz, [note] * (self.rate_problem != _NO_RATE)
        if math.isclose(given_hz, self.rate_hz, rel_tol=1e-6):
            return self.rate_hz, []
        own, given = f"the file's own rate, {self.rate_hz:,.10g} Hz", f"the {given_hz:,.10g} Hz given"
        if self.rate_is_stated:
            return self.rate_hz, [f"Read at {own}, not at {given}."]
        return given_hz, [f"Read at {given}, not at {own}."]

    def _channels(self, channels: int | Sequence[int] | None) -> list[int]:
        if channels is None:
            return list(range(self.channels))
        chosen = np.ravel(np.asarray(channels, object)).tolist()
        if not chosen or not all(
            isinstance(one, Integral) and 0 <= int(one) < self.channels for one in chosen
        ):
            raise InputError(f"Choose channels from 0 to {self.channels - 1}, not {channels!r}.")
        return chosen

    def _range(self, start_s: float, stop_s: float | None, rate_hz: float) -> tuple[int, int]:
        stop_s = math.inf if stop_s is None else stop_s
        if isinstance(start_s, Real) and isinstance(stop_s, Real) and 0 <= start_s < stop_s:
            start, stop = (round(min(time_s * rate_hz, self.frames)) for time_s in (start_s, stop_s))
            if start < stop:
                return start, stop
        raise InputError(
            f"There are no samples from {start_s} s to {stop_s} s. "
            f"Choose a range between 0 and {self.frames / rate_hz:g} s."
        )

    def _check_finite(self, block: np.ndarray, chosen: list[int], first: int, rate_hz: float) -> None:
        finite = np.isfinite(block)
        if not finite.all():
            frame, row = np.argwhere(~finite.T)[0]
            raise InputError(
                f"There is a missing (NaN) or infinite value in {self.channel_names[chosen[row]]} at sample "
                f"{first + frame + 1} ({(first + frame) / rate_hz:.6g} s). "
                "Fill it in, or choose another channel or time range."
            )


def numbered(count: int) -> tuple[str, ...]:
    """Names for channels that have none."""
    return tuple(f"Channel {number}" for number in range(1, count + 1))
