"""What an inspector reads: what changed, by how much, when, and where to look."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from uwcore.assessment.envelope import octave_edges
from uwcore.assessment.lines import LOWEST_HZ, tolerance_hz
from uwcore.assessment.reference import Differences, Reference
from uwcore.assessment.spectra import decibels
from uwcore.assessment.verdict import Evidence, Finding, Kind, Profile

_ADVICE: dict[Kind, str] = {
    "speed": "Check the speed first: until it matches, other changes may follow from it.",
    "line": "Look for a pump, motor or gear that runs at that frequency or a fraction of it.",
    "louder": "Check what turns at that frequency, or a fraction of it, for imbalance, wear or looseness.",
    "knocks": "Check bearings and loose fittings, and rule out snapping shrimp or a knocking mooring.",
    "modulation": "Inspect the propeller and shaft for damage or fouling.",
    "background": "Check the propeller for cavitation, and rule out a rougher sea or a longer range.",
    "band": "Check what runs in that band, and rule out a change of range or depth.",
}
_NEAR_LIMIT = 0.75
_MAX_LINES = 50


def hertz(hz: float) -> str:
    return f"{hz / 1000:.2g} kHz" if hz >= 1000 else f"{float(f'{hz:.2g}'):g} Hz"


def gather_evidence(
    reference: Reference, stretches: Sequence[Differences], novelty: Sequence[Mapping[str, float]]
) -> Evidence:
    """Each check that passed its limit gives findings, the furthest out first. New lines are always named.

    Speed counts double in that order, since a change of speed brings other changes with it. Without an
    alarm, knocks and a change of speed are named if they come near their limits.
    """
    novelty = [{**each, "shape": max(each["shape"], each["rise"])} for each in novelty]  # both name bands
    case = _Case(reference, stretches, novelty)
    by_check = {
        "speed": case.speed,
        "lines": case.lines,
        "louder": case.louder,
        "knocks": case.knocks,
        "modulation": case.modulation,
        "background": case.background,
        "shape": case.bands,
    }
    worst = {check: max(each[check] for each in novelty) for check in by_check}
    alarm = max(worst.values()) > 1
    hints = ["shape"] if alarm else [check for check in ("speed", "knocks") if worst[check] > _NEAR_LIMIT]
    wanted = [check for check in by_check if worst[check] > 1 or check in ("lines", *hints)]
    wanted.sort(key=lambda check: -worst[check] * (2 if check == "speed" else 1))
    findings = tuple(replace(each, novelty=worst[check]) for check in wanted for each in by_check[check]())
    return Evidence(
        findings, case.band_profile(), case.line_profile(), case.modulation_profile(), case.knock_profile()
    )


class _Case:
    """The stretches of one recording against one reference."""

    def __init__(
        self, reference: Reference, stretches: Sequence[Differences], novelty: Sequence[Mapping[str, float]]
    ) -> None:
        self.reference, self.stretches, self.novelty = reference, stretches, novelty
        self.counts = [len(each.heard.clips) for each in stretches]
        self.start_s = np.concatenate([each.heard.clips.start_s for each in stretches])
        self.clip_s = stretches[0].heard.clips.clip_s
        self.change_db = reference.band_changes_db(np.vstack([each.heard.shape_db for each in stretches]))
        self.crest_db = np.vstack([each.heard.crest_db for each in stretches])
        rise = (
            self._worst("knocks").heard.crest_db.mean(axis=0) - reference.crest_db
        ) / reference.crest_spread_db
        self.octave = int(rise.argmax())

    def speed(self) -> Iterator[Finding]:
        worst, usual_hz = self._worst("speed"), self.reference.blade_hz
        demon = worst.heard.demon
        if usual_hz and abs(worst.propeller_speed - 1) > 0.5 * abs(worst.lines.speed - 1):
            change = 100 * (worst.propeller_speed - 1)
            text = f"blade rate {demon.blade_hz:.2f} Hz instead of {usual_hz:.2f} Hz ({change:+.1f}%)"
            if demon.shaft_hz:
                text += f", so the shaft turns at {60 * demon.shaft_hz:.0f} rpm"
        else:
            change = 100 * (worst.lines.speed - 1)
            text = f"a changed shaft rate, with the known lines moved by {change:+.1f}%"
        yield self._finding("speed", text, change, self._exceeded("speed"))

    def lines(self) -> Iterator[Finding]:
        found = [
            (float(each.lines.heard.height_db[line]), float(each.lines.heard.hz[line]))
            for each in self.stretches
            for line in np.flatnonzero(each.lines.margin_db > 0)
        ]
        named = [each.frequency_hz or 0 for each in self.louder()]
        for height_db, hz in sorted(found, reverse=True):
            if len(named) < _MAX_LINES and all(abs(hz - other) > 1 + tolerance_hz(hz) for other in named):
                named.append(hz)
                text = f"a new line at {hz:.1f} Hz, {height_db:.0f} dB above the background"
                yield self._finding("line", text, height_db, self._sounding(hz), hz)

    def louder(self) -> Iterator[Finding]:
        if (gain := self._worst("louder").lines.louder) and self._exceeded("louder").any():
            text = f"the known line at {gain.hz:.1f} Hz louder by {gain.db:.0f} dB"
            yield self._finding("louder", text, gain.db, self._exceeded("louder"), gain.hz)

    def knocks(self) -> Iterator[Finding]:
        profile = self.knock_profile()
        active = profile.heard >= min(profile.high[0], profile.heard.max())
        rise_db = profile.heard[active].mean() - self.reference.crest_db[self.octave]
        low_hz, high_hz = octave_edges(self.stretches[0].heard.top_hz)[self.octave :][:2]
        text = (
            f"knocks between {hertz(low_hz)} and {hertz(high_hz)}, peaking {rise_db:.0f} dB higher than usual"
        )
        if rise_db >= 3 or not self._exceeded("modulation").any():  # a deeper beat raises the crest a little
            yield self._finding("knocks", text, rise_db, active, float(np.sqrt(low_hz * high_hz)))

    def modulation(self) -> Iterator[Finding]:
        worst = self._worst("modulation")
        (hz, depth), demon = worst.modulation, worst.heard.demon
        name = "rhythm"
        if demon.blade_hz and abs(hz / demon.blade_hz - 1) < 0.03:
            name = "beat at the blade rate"
        elif demon.shaft_hz and abs(hz / demon.shaft_hz - round(hz / demon.shaft_hz)) < 0.05:
            name = "uneven beat in step with the shaft"
        text = f"a stronger {name} ({hz:.1f} Hz), {100 * depth:.0f}% deeper than the usual range"
        yield self._finding("modulation", text, 100 * depth, self._exceeded("modulation"), hz)

    def background(self) -> Iterator[Finding]:
        rise_db = self._worst("background").lines.masking_db
        text = f"broadband noise up by {rise_db:.0f} dB against the machinery lines"
        yield self._finding("background", text, rise_db, self._exceeded("background"))

    def bands(self) -> Iterator[Finding]:
        """Runs of neighbouring bands outside the normal range: those that rose, then those that fell.

        If the shape as a whole is normal, a band has to be well outside: of 30, one is often just beyond.
        """
        profile, edges = self.band_profile(), self.reference.edges
        beyond = np.abs(profile.heard) / profile.high
        outside = beyond >= (min(1, beyond.max()) if self._exceeded("shape").any() else 1.5)
        for sign, word in (1, "up"), (-1, "down"):
            runs = [
                run for (run,) in ndimage.find_objects(ndimage.label(outside & (sign * profile.heard > 0))[0])
            ]
            for run in sorted(runs, key=lambda run: -beyond[run].sum()):
                change_db, low_hz, high_hz = profile.heard[run].mean(), edges[run.start], edges[run.stop]
                text = f"the band from {hertz(low_hz)} to {hertz(high_hz)} {word} by {abs(change_db):.0f} dB"
                active = self.change_db[:, run].mean(axis=1) / change_db > 0.5
                yield self._finding("band", text, change_db, active, float(np.sqrt(low_hz * high_hz)))

    def band_profile(self) -> Profile:
        edges, range_db = self.reference.edges, self.reference.band_range_db
        index = self.stretches.index(self._worst("shape"))
        heard_db = self.change_db[sum(self.counts[:index]) :][: self.counts[index]].mean(axis=0)
        return Profile(np.sqrt(edges[1:] * edges[:-1]), heard_db, -range_db, range_db)

    def line_profile(self) -> Profile:
        heard_db = np.max([each.lines.heard.prominence_db for each in self.stretches], axis=0)[LOWEST_HZ:]
        hz = LOWEST_HZ + np.arange(len(heard_db))
        return Profile(hz, heard_db, np.zeros(len(hz)), self.reference.lines.ceiling_db[LOWEST_HZ:])

    def modulation_profile(self) -> Profile:
        demon = self._worst("modulation").heard.demon
        hz = demon.frequency_hz
        known = np.max([np.interp(hz, old.frequency_hz, old.depth) for old in self.reference.demons], axis=0)
        return Profile(hz, 100 * demon.depth, np.zeros(len(hz)), 100 * known)

    def knock_profile(self) -> Profile:
        usual_db = np.full(len(self.start_s), self.reference.crest_db[self.octave])
        range_db = self.reference.crest_range_db[self.octave]
        times_s = self.start_s + self.clip_s / 2
        return Profile(times_s, self.crest_db[:, self.octave], usual_db - range_db, usual_db + range_db)

    def _worst(self, check: str) -> Differences:
        return self.stretches[int(np.argmax([each[check] for each in self.novelty]))]

    def _exceeded(self, check: str) -> np.ndarray:
        return np.repeat([each[check] > 1 for each in self.novelty], self.counts)

    def _sounding(self, hz: float) -> np.ndarray:
        """The clips in which a line reaches half the height, in dB, that it has at its strongest."""
        centre, reach = round(hz), int(tolerance_hz(hz))
        around = np.vstack(
            [each.heard.spectra[:, max(centre - 25, 0) : centre + 26] for each in self.stretches]
        )
        line = around[:, min(centre, 25) - min(reach, 9) : min(centre, 25) + reach + 1].max(axis=1)
        height_db = decibels(line) - decibels(np.median(around, axis=1))
        return height_db >= min(height_db.max(), 2.5 + 0.4 * height_db.max())

    def _finding(
        self, kind: Kind, text: str, size: float, active: np.ndarray, hz: float | None = None
    ) -> Finding:
        """Add the times. A single quiet clip between two active ones does not break a span."""
        bridged = active.copy()
        bridged[1:-1] |= active[:-2] & active[2:]
        runs = [run for (run,) in ndimage.find_objects(ndimage.label(bridged)[0])]
        spans = tuple(
            (float(self.start_s[r.start]), float(self.start_s[r.stop - 1] + self.clip_s)) for r in runs
        )
        if bridged.mean() >= 0.8 or not spans:
            when = "throughout"
        else:
            when = f"from {spans[0][0]:.0f} to {spans[0][1]:.0f} s"
            when += f" and at {len(spans) - 1} later time{'s' * (len(spans) > 2)}" * (len(spans) > 1)
        return Finding(kind, f"{text}, {when}", _ADVICE[kind], float(size), spans, hz)
