"""Figures on simulated ships. The methods' settings were chosen on other ships than these."""

import numpy as np

from benchmarks.assessment.common import LABELS, NAMES, alarms, auc, percent
from benchmarks.harness import Table
from uwcore.assessment import FAULTS, Verdict, fit, simulate_pass
from uwcore.assessment.simulator import CRUISING_RPM, SLOW_RPM

SHIPS = range(10, 20)


def _two_states(ship: int, other_rpm: float) -> np.ndarray:
    """The share of clips right, as (methods, states)."""
    states = {"cruising": CRUISING_RPM, "other": other_rpm}
    training, tests = {}, {}
    for row, (name, rpm) in enumerate(states.items()):
        training[name] = simulate_pass(ship=ship, shaft_rpm=rpm, seed=row)
        seeds = range(100 * row + 100, 100 * row + 200)
        tests[name] = [simulate_pass(ship=ship, shaft_rpm=rpm, duration_s=2, seed=seed) for seed in seeds]
    models = [fit(training, method=method) for method in NAMES]
    return np.array(
        [
            [np.mean([m.assess(clip).closest == name for clip in tests[name]]) for name in states]
            for m in models
        ]
    )


def paper() -> Table:
    far = np.array([_two_states(ship, SLOW_RPM) for ship in SHIPS])
    near = np.array([_two_states(ship, 160) for ship in SHIPS[:3]])
    rows = [
        ["One ship, at 180 rpm", "above 95%", *(f"{share:.0%}" for share in far[0, :, 0])],
        ["The same ship, at 120 rpm", "above 95%", *(f"{share:.0%}" for share in far[0, :, 1])],
        ["Ten ships, mean", "", *map(percent, far.mean(axis=2).T)],
        ["Ten ships, worst state of any", "", *(f"{share:.0%}" for share in far.min(axis=(0, 2)))],
        ["Three ships, 180 against 160 rpm, mean", "", *map(percent, near.mean(axis=2).T)],
    ]
    method = (
        "One pass of 10 s per state to learn from, and 100 clips of 2 s per state, each from a pass of its "
        "own. The paper's recordings are not public and it does not say how far apart its states were. 120 "
        "rpm was chosen, on other simulated ships, as a state that the HMM can tell from 180; the last row "
        "shows closer states."
    )
    return Table(
        "The paper's experiment, on simulated ships", method, ["Clips right", "Paper", *LABELS], rows
    )


def faults() -> Table:
    cases = [(None, 0.0), *((fault, severity) for severity in (0.5, 0.25) for fault in FAULTS)]
    verdicts: dict[tuple[str, str | None, float], list[Verdict]] = {}
    for ship in SHIPS:
        normal = [simulate_pass(ship=ship, seed=seed) for seed in range(6)]
        models = {method: fit({"normal": normal}, method=method) for method in NAMES}
        for row, (fault, severity) in enumerate(cases, 1):
            for seed in range(100 * row, 100 * row + (10 if fault else 30)):
                heard = simulate_pass(ship=ship, fault=fault, severity=severity, seed=seed)
                for method, model in models.items():
                    verdicts.setdefault((method, fault, severity), []).append(model.assess(heard))
    rows = [["No fault: false alarms", "5%", *(alarms(verdicts[method, None, 0.0]) for method in NAMES)]]
    for fault, severity in cases[1:]:
        cells = [
            f"{auc(verdicts[method, None, 0.0], verdicts[method, fault, severity])} "
            f"({alarms(verdicts[method, fault, severity])})"
            for method in NAMES
        ]
        rows.append([f"{FAULTS[fault or '']}, severity {severity}", "0.95" * (severity == 0.5), *cells])
    method = (
        "Ten simulated ships, each learnt from six normal passes of 10 s and tested on 30 more and on 10 "
        "with each fault. Cells give the AUC of the novelty, pooled over ships, and the share called "
        "unfamiliar. The spectral method's checks were designed with these faults in mind, on other "
        "simulated ships."
    )
    return Table("Simulated faults, from normal passes alone", method, ["Case", "Target", *LABELS], rows)
