"""Figures on real recordings, from the folder that UWCORE_RECORDINGS names."""

from itertools import combinations

import numpy as np
from scipy import signal

from benchmarks.assessment.common import LABELS, NAMES, alarms, auc, divide, percent, real
from benchmarks.harness import Table
from uwcore import Recording
from uwcore.assessment import Verdict, fit


def _pairs(ships: list[tuple[Recording, Recording]], method: str) -> list[list[bool]]:
    outcomes = []
    for pair in combinations(ships, 2):
        named = dict(zip("ab", pair, strict=True))
        model = fit({name: first for name, (first, _) in named.items()}, method=method)
        outcomes.append([got == name for name in named for got in model.assess(named[name][1]).clip_labels])
    return outcomes


def ship_pairs() -> Table:
    ships, rows = real("ships/*"), []
    splits = {
        "10 s to learn from": [divide(ship, 10) for ship in ships if ship.duration_s >= 12],
        "half of each recording to learn from": [divide(ship) for ship in ships],
    }
    for split, divided in splits.items():
        results = [_pairs(divided, method) for method in NAMES]
        overall = [percent(np.concatenate(outcomes)) for outcomes in results]
        rows.append([f"{len(results[0])} pairs, {split}", "above 95%", *overall])
        rows.append(["Their worst pair", "", *(f"{min(map(np.mean, outcomes)):.0%}" for outcomes in results)])
    method = (
        "Every pair of real ships (DeepShip and SanctSound), learnt from the start of each recording and "
        "tested on the rest in clips of about 2 s. Each ship has one pass, so the split is by time: it "
        "shows that the recordings can be told apart, not that another pass would be recognised. "
        "These recordings also served in development, so expect somewhat less on others."
    )
    return Table("Pairs of real ships", method, ["Clips right", "Target", *LABELS], rows)


def _matched(pattern: str) -> list[Recording]:
    return [Recording(each.samples[0] / each.samples[0].std(), each.rate_hz) for each in real(pattern)]


def _fan(fans: dict[str, list[Recording]], method: str) -> list[str]:
    count = min(map(len, fans.values()))

    def before(index: int, name: str, number: int) -> list[Recording]:
        return [fans[name][(index - 1 - back) % count] for back in range(number)]

    def right(number: int) -> str:
        outcomes = []
        for index in range(count):
            model = fit({name: before(index, name, number) for name in fans}, method=method)
            for test in range(index, index + count - number):
                for name, recordings in fans.items():
                    outcomes += [got == name for got in model.assess(recordings[test % count]).clip_labels]
        return percent(outcomes)

    accuracy = fit(fans, method=method).accuracy()
    cells = [
        right(count - 1),
        f"{accuracy.share:.1%} ({'{:.0%} to {:.0%}'.format(*accuracy.interval)})",
        right(1),
    ]
    for number in count - 1, 4, 1:
        models = [fit({"normal": before(index, "normal", number)}, method=method) for index in range(count)]
        normal = [
            model.assess(fans["normal"][test % count])
            for index, model in enumerate(models)
            for test in range(index, index + count - number)
        ]
        faulty = [model.assess(each) for model in models for each in fans["faulty"]]
        cells += [auc(normal, faulty), f"{alarms(normal)} / {alarms(faulty)}"]
        if number == count - 1:
            sped_up = [Recording(each.samples, 1.021 * each.rate_hz) for each in fans["faulty"]]
            cells.append(auc(normal, [model.assess(each) for model in models for each in sped_up]))
    return cells


def fan() -> Table:
    fans = {"normal": _matched("fan/normal*"), "faulty": _matched("fan/abnormal*")}
    cases = {
        "Clips right, learning from nine recordings per condition": "97%",
        "Clips right, four-fold, with the 95% interval": "",
        "Clips right, learning from one recording per condition": "",
        "AUC, learning from nine normal recordings alone": "0.85",
        "Their alarms: normal / faulty": "5% / ",
        "Their AUC with the faulty ones sped up by 2.1%, to the normal speed": "",
        "AUC, from four normal recordings": "",
        "Those four's alarms: normal / faulty": "",
        "AUC, from one normal recording": "",
        "That one's alarms: normal / faulty": "",
    }
    rows = list(zip(cases, cases.values(), *(_fan(fans, method) for method in NAMES), strict=True))
    method = (
        "Ten normal and ten faulty recordings of one fan (MIMII) in factory noise, scaled to one RMS. No "
        "test recording is learnt from. **The spectral method's figures are not those of a blind test.** "
        "Four choices were made after looking at these 20 files: to check speed from the lines' positions "
        "(ignoring changes under 0.5%), to check known lines for growth, to count weak bands less when "
        "recordings are few, and to rank knocks and rhythms, which the factory causes, below other alarms. "
        "All ten faulty recordings run about 2% slow, with their main line about 10 dB louder. With ten "
        "normal recordings, one ranked wrongly moves the AUC by up to 0.1."
    )
    return Table("A real fan with a real fault", method, ["Figure", "Target", *LABELS], rows)


def unfamiliar() -> Table:
    ships, ambient, columns = [divide(ship) for ship in real("ships/*")], real("ambient/*"), []
    for method in NAMES:
        own, others = [], []
        seas: list[Verdict] = []
        for index, (first, second) in enumerate(ships):
            model = fit({"normal": first}, method=method)
            own.append(model.assess(second))
            others += [model.assess(half) for place, (_, half) in enumerate(ships) if place != index]
            seas.extend(model.assess(sea) for sea in ambient)
        columns.append([alarms(own), alarms(others), alarms(seas)])
    cases = ["Its own second half (false alarms; 5% asked for)", "Another ship", "Rain, wind or shrimp"]
    method = (
        f"Each of {len(ships)} real ships is learnt from the first half of its one recording, 2.5 to 30 s. "
        "So little cannot show how a ship varies, and the limits rest mostly on assumed spreads, which were "
        "chosen on these recordings and on simulated ships. The false-alarm rate is not met from one "
        "recording."
    )
    rows = list(zip(cases, *columns, strict=True))
    return Table("Sounds like nothing known", method, ["Called unfamiliar", *LABELS], rows)


def plant(recording: Recording, hz: float, above_db: float) -> Recording:
    """Add a tone whose power is `above_db` over the median 1 Hz spectrum level within 10 Hz of it."""
    samples, rate_hz = recording.samples[0], recording.rate_hz
    frequencies, density = signal.welch(samples, rate_hz, nperseg=round(rate_hz))
    power = np.median(density[np.abs(frequencies - hz) <= 10]) * 10 ** (above_db / 10)
    return Recording(
        samples + np.sqrt(2 * power) * np.sin(2 * np.pi * hz / rate_hz * np.arange(len(samples))), rate_hz
    )


def planted_lines() -> Table:
    rng = np.random.default_rng(2024)
    cases = [(fit({"normal": first}), second) for first, second in map(divide, real("ships/*"))]
    rows = []
    for above_db, trials in (12, 30), (9, 10), (15, 10):
        planted_hz = np.exp(rng.uniform(np.log(30), np.log(4000), (len(cases), trials)))
        named = np.array(
            [
                [
                    any(
                        abs(found - hz) <= 2
                        for found in model.assess(plant(second, hz, above_db)).new_lines_hz
                    )
                    for hz in row
                ]
                for (model, second), row in zip(cases, planted_hz, strict=True)
            ]
        )
        label = f"Named within 2 Hz, at {above_db} dB ({named.size} trials)"
        rows.append([label, "90%" * (above_db == 12), percent(named.ravel())])
        if above_db == 12:
            rows.append(
                ["Of those, below 100 Hz, among the ships' own lines", "", percent(named[planted_hz < 100])]
            )
            rows.append(["Of those, above 100 Hz", "", percent(named[planted_hz >= 100])])
    counts = [len(model.assess(second).new_lines_hz) for model, second in cases]
    rows.append(["Lines named with nothing planted: median", "at most 1", f"{np.median(counts):g}"])
    rows.append(["The same: most for any ship", "", str(max(counts))])
    method = (
        "Each real ship is learnt from the first half of its recording. A tone is added to the second half, "
        "between 30 Hz and 4 kHz (even on a log scale), at a level above the median 1 Hz spectrum level "
        "within 10 Hz. The naming thresholds were chosen on these ships, with other frequencies."
    )
    return Table("A line planted in real ship noise", method, ["Figure", "Target", "Spectral"], rows)
