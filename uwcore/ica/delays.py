"""Separating steady sources, such as ships, by the delays with which they reach the sensors of an array.

A few gains and delays must serve every frequency, which pins them down even for Gaussian sources that never
change. They are found by maximum likelihood, one source after another, and a Wiener filter then draws each
source out. It fails in a room, whose echoes are not one delay, and on sources that share a bearing. Where the
sensors are much less than a wavelength apart, sources come apart only as far as they stand above the noise.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from uwcore.ica.filters import MAX_SOURCES, Filters, learning_spectra
from uwcore.ica.signals import sounding
from uwcore.ica.wavefronts import KNOTS, Covariances, Wavefronts, trace
from uwcore.progress import Progress

FRAME_S = 0.5
"""Delays of up to a quarter of a frame are sought."""
FITS = 0.7
"""The delays explain a recording if they leave less than this share of what a matrix leaves."""
_LEAST_FRAMES = 32
_BINS = 128  # that the gains and delays are refined on
_FINENESS = 8  # delays tried per sample
_STEP = 0.1  # the optimiser's unit of gain and delay
_COARSE, _FINE = 0.02, 3e-4  # floors: a rough model is only drawn to the truth if the truth is blurred
_TRIAL, _FINAL = 20, 100  # evaluations of the likelihood


@dataclass(frozen=True)
class DelayFilters(Filters):
    """`change` is what the `wavefronts` leave unexplained, over the least that any mixing matrix leaves."""

    wavefronts: Wavefronts

    @property
    def problem(self) -> str:
        return (
            "found no delays that explain the channels, so the outputs may still be mixed. There may be no "
            "delays, strong echoes, or more sources than were asked for."
        )


class Array:
    """The channels `x` as the sensors of an array that hears `count` sources."""

    def __init__(self, x: np.ndarray, count: int, rate_hz: float) -> None:
        x = x[:MAX_SOURCES]  # further sensors would cost much more than they add
        spectra, self._scale = learning_spectra(x, count, FRAME_S * rate_hz, _LEAST_FRAMES, hann=True)
        spectra = spectra[..., sounding(np.sum(np.abs(spectra[2:]) ** 2, axis=(0, 1)))]
        bins, channels, frames = spectra.shape
        self._count, self._all = count, Covariances.of(spectra).blurred(_FINE)
        # Bins are drawn at random, as evenly spaced ones would fit several delays equally well, and mostly
        # from where the channels have something in common.
        c = self._all.c
        common = np.log(np.einsum("fii->fi", c).real).sum(axis=1) - np.linalg.slogdet(c)[1]
        luck = np.clip(common - 2 * channels**2 / frames, 0.01, 1)[1:-1]
        order = np.argsort(np.random.default_rng(0).exponential(size=bins - 2) / luck)
        self._some = self._all[1 + order[:_BINS]]
        self.chance = np.log1p(channels * (channels - 1) / (2 * frames))
        """About the misfit that a true model is left with."""

    @cached_property
    def matrix_misfit(self) -> float:
        """A matrix cannot shift phases, so at best it explains the covariances' real parts."""
        return float(np.log1p(self._some.misfit(np.linalg.inv(self._some.c.real))).mean())

    def filters(self, progress: Progress) -> DelayFilters:
        count, nothing = self._count, np.zeros((self._all.c.shape[1], 0))
        model = Wavefronts(nothing, nothing, np.zeros(KNOTS))
        for turn in range(turns := 2 * count if count > 2 else count):
            if turn < count:
                model = self._best(self._starts(model))
            else:  # an early source may have settled between two true ones, so each is sought afresh
                rolled = Wavefronts(np.roll(model.gains, -1, 1), np.roll(model.delays, -1, 1), model.noise)
                others = Wavefronts(model.gains[:, 1:], model.delays[:, 1:], model.noise)
                model = self._best([rolled, next(self._starts(others))])
            progress((turn + 1) / (turns + 1))
        for floor in _COARSE / 8, _FINE:
            model, misfit = _refine(model, self._some.blurred(floor), _FINAL)
        a, powers, inverse = model.explain(self._all, 8)
        # A source with no power anywhere still gets an output, so that there are as many as were asked for.
        wiener = np.maximum(powers, 1e-6)[:, :, None] * (a.conj().mT @ inverse)
        share = misfit / (self.matrix_misfit + 1e-12)
        return DelayFilters(wiener, share < FITS, share, self._scale, model)

    def _best(self, starts: Iterable[Wavefronts]) -> Wavefronts:
        heard = self._some.blurred(_COARSE)
        return min((_refine(start, heard, _TRIAL) for start in starts), key=lambda pair: pair[1])[0]

    def _starts(self, model: Wavefronts) -> Iterator[Wavefronts]:
        """Places for one more source: where most is unexplained, or beside a known one that may be two."""
        delays, noise = _strongest_delays(model, self._all.blurred(_COARSE)), np.minimum(model.noise, -1)
        yield Wavefronts(np.c_[model.gains, np.zeros(len(delays))], np.c_[model.delays, delays], noise)
        for k, known in enumerate(model.delays.T[:3]):
            nudge = 0.2 * (delays - known) / (np.abs(delays - known).max() + 1e-9)
            split = np.c_[model.delays, known + nudge]
            split[:, k] -= nudge
            yield Wavefronts(np.c_[model.gains, model.gains[:, k]], split, noise)


def by_delays(x: np.ndarray, count: int, rate_hz: float, progress: Progress) -> DelayFilters:
    return Array(x, count, rate_hz).filters(progress)


def _strongest_delays(model: Wavefronts, heard: Covariances) -> np.ndarray:
    """Line each channel up with those before it, by the cross-correlation of what the model leaves."""
    inverse = model.explain(heard, 4)[2]
    stressed = heard.c @ inverse @ heard.c  # C itself, if the model is right
    left = (stressed - heard.c) / trace(stressed + heard.c)[:, None, None]
    length = 2 * (len(left) - 1) * _FINENESS
    lags, delays = np.arange(-length // 4, length // 4), np.zeros(left.shape[1])
    for m in range(1, len(delays)):
        aligned = np.sum(left[:, m, :m] * np.exp(-1j * heard.omega[:, None] * delays[:m]), axis=1)
        delays[m] = lags[fft.irfft(aligned, length)[lags].argmax()] / _FINENESS
    return delays


def _refine(start: Wavefronts, heard: Covariances, evaluations: int) -> tuple[Wavefronts, float]:
    """Minimise the mean of log(1 + misfit), in which a few wild bins count for little."""
    from scipy import optimize  # slow to import, and most recordings never come this far

    channels, count = start.gains.shape
    powers = None

    def unpack(vector: np.ndarray) -> Wavefronts:
        values = np.zeros((2, channels, count))
        values[:, 1:] = _STEP * vector[:-KNOTS].reshape(2, channels - 1, count)
        return Wavefronts(values[0], values[1], vector[-KNOTS:])

    def cost(vector: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal powers
        model = unpack(vector)
        a, powers, inverse = model.explain(heard, 2, powers)
        misfit = heard.misfit(inverse)
        by_r = (inverse - inverse @ heard.c @ inverse) / (1 + misfit)[:, None, None]
        by_a = (2 * _STEP * (by_r @ a).conj() * a * powers[:, None])[:, 1:]
        by_gain, by_delay = by_a.real.sum(axis=0), np.tensordot(heard.omega, by_a.imag, 1)
        by_noise = (trace(by_r) * model.noise_power(heard)) @ heard.knots
        return np.log1p(misfit).mean(), np.r_[by_gain.ravel(), by_delay.ravel(), by_noise] / len(misfit)

    size = (channels - 1) * count
    outcome = optimize.minimize(
        cost,
        np.r_[start.gains[1:].ravel() / _STEP, start.delays[1:].ravel() / _STEP, start.noise],
        jac=True,
        method="L-BFGS-B",
        bounds=[(-25, 25)] * size + [(None, None)] * size + [(-12, 0.5)] * KNOTS,
        options={"maxfun": evaluations, "ftol": 1e-6},
    )
    return unpack(outcome.x), float(outcome.fun)
