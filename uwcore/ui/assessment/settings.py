"""The sidebar: uploads first, then the example's controls and how to judge."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from uwcore import assessment
from uwcore.assessment import FAULTS, Calibration, Example
from uwcore.assessment.example import Second
from uwcore.assessment.simulator import CRUISING_RPM, SLOW_RPM
from uwcore.figures.assessment.case import Case, Simulated, Uploaded
from uwcore.ui import inputs
from uwcore.ui.page import Page
from uwcore.ui.training import model_uploader, training_of

MAX_CONDITIONS = 12
_SECOND: dict[Second | Literal[""], str] = {
    "slow": f"Slow running ({SLOW_RPM:.0f} rpm)",
    "faulty": "The fault, at severity 0.5",
    "twin": "Normal again, renamed",
    "": "None: normal only",
}


def gather(page: Page) -> Case:
    with st.sidebar:
        uploaded = _uploads(page)
        names = [each.recording.name for each in uploaded.files]
        names = names or [each.recording.name for files in uploaded.conditions.values() for each in files]
        chosen = None
        if len(names) > 1:
            options = {"": "The most unusual" if uploaded.files else "The first"} | dict(
                zip(names, names, strict=True)
            )
            help = "The recording that the verdict and the charts are about."
            chosen = page.choice("shown", "Show in detail", options, "", help=help, private=True)
        main, judging, expert = st.container(), st.container(), page.expert()
        source = uploaded if names else _example(page, main, expert)
        with judging:
            help = "Range, hydrophone and gain were as in training, so a change in level counts as a finding."
            same_setup = page.toggle("same", "Same set-up: judge the level too", help=help)
        with expert:
            help = (
                "The share of unchanged recordings that may be called unfamiliar. Lower misses more faults."
            )
            false_alarm = page.slider("alarm", "False-alarm rate (%)", 0.5, 20.0, 5.0, step=0.5, help=help)
            calibration = _calibration(page)
    return Case(source, false_alarm / 100, same_setup, calibration, chosen)


def _uploads(page: Page) -> Uploaded:
    help = "One for its spectra, or many for a table and a trend."
    files = inputs.recordings(page, "files", "Recordings to assess", help=help, microphone=True)
    conditions: dict[str, list[inputs.Input]] = {}
    training = training_of(page, "model")
    saved = None if page.lesson else training.model
    with st.expander("Recordings to learn from", icon=":material/library_music:", expanded=bool(files)):
        if not saved:
            conditions = _conditions(page)
        model_uploader(training, page.key("model"), check=assessment.load_all)
    if saved and files:
        page.inputs.append(f"A saved model, learnt from {saved.training_data}")
    elif saved:
        page.top.info("Your model is loaded. Add recordings to assess; until then, this is the example.")
    return Uploaded(files, conditions, saved)


def _conditions(page: Page) -> dict[str, list[inputs.Input]]:
    help = "Normal recordings alone are enough. Add a condition for each other state or known fault."
    count = page.number("count", "Conditions", 1, MAX_CONDITIONS, 2, step=1, help=help, private=True)
    conditions: dict[str, list[inputs.Input]] = {}
    for index in range(count):
        default = ("normal", "abnormal")[index] if index < 2 else f"condition {index + 1}"
        label = f"Name of condition {index + 1}"
        help = "Changes are stated against the first condition. Recordings under one name are pooled."
        name = page.text(f"name-{index}", label, default, help=help) or default
        help = "Several passes are much better than one: they show how much the ship varies."
        if files := inputs.recordings(page, f"condition-{index}", f"Recordings of “{name}”", help=help):
            conditions.setdefault(name, []).extend(files)
        else:
            del page.settings[label]
    del page.settings["Conditions"]
    return conditions


def _example(page: Page, main: DeltaGenerator, expert: DeltaGenerator) -> Simulated:
    with main:
        st.subheader("Simulated ship", anchor=False)
        faults = {"": "None", **FAULTS}
        fault = page.choice(
            "fault", "Fault", faults, "line", help="What is wrong on the pass being assessed."
        )
        help = "0.5 is moderate: a line 12 dB above the noise, for instance, or 6 dB more cavitation."
        severity = page.slider("severity", "Severity (0 to 1)", 0.0, 1.0, 0.5, step=0.05, help=help)
        help = f"The speed on the pass being assessed. Normal is {CRUISING_RPM:.0f} rpm."
        rpm = page.slider("rpm", "Shaft speed (rpm)", 100, 240, round(CRUISING_RPM), step=2, help=help)
        help = "Louder or quieter throughout, as from another range or gain."
        gain_db = page.slider("gain", "Extra gain (dB)", -20, 20, 0, step=1, help=help)
        help = "What the methods learn besides normal. The paper uses two operating states."
        second = page.choice("second", "Second condition", _SECOND, "slow", help=help)
    with expert:
        help = "Passes of 10 s to learn each condition from. The paper uses one."
        passes = page.slider("passes", "Passes per condition", 1, 12, 6, step=1, help=help)
        help = "At 1, speed varies by 1% and level by 2 dB from pass to pass. At 0 only the noise differs."
        variation = page.slider(
            "variation", "Variation between passes (×)", 0.0, 3.0, 1.0, step=0.25, help=help
        )
        ship = page.number(
            "ship", "Ship number", 0, 999, 0, step=1, help="Each has its own engine and propeller."
        )
        seed = page.seed()
    if second == "faulty" and not fault:
        page.top.info("No fault is chosen for the second condition, so only normal running is learnt.")
        second = ""
    training = {"second": second or None, "passes": passes} | ({"fault": fault} if second == "faulty" else {})
    later = {"fault": fault or None, "severity": severity, "shaft_rpm": rpm, "gain_db": gain_db}
    return Simulated(Example(ship, variation, seed), training, later)


def _calibration(page: Page) -> Calibration | None:
    if not page.toggle(
        "calibrated", "Calibrated levels", help="Show the spectra in dB re 1 µPa instead of dBFS."
    ):
        return None
    help = "From the hydrophone's data sheet."
    sensitivity = page.number(
        "sensitivity", "Sensitivity (dB re 1 V/µPa)", -260.0, -100.0, -170.0, step=1.0, help=help
    )
    help = "Of all amplifiers between the hydrophone and the converter."
    gain = page.number("amplifier", "Amplifier gain (dB)", -60.0, 120.0, 0.0, step=1.0, help=help)
    help = "The peak voltage that gives a full-scale sample. Use 1 for a file that holds volts."
    volts = page.number("volts", "Full scale (V peak)", 0.001, 100.0, 1.0, step=0.1, help=help)
    return Calibration(sensitivity, gain, volts)
