"""The whole view: a verdict where there is a model and a recording, and otherwise what can be said."""

from collections.abc import Mapping, Sequence
from functools import partial

from uwcore import assessment
from uwcore.assessment import METHODS, Batch, Model, Survey
from uwcore.errors import InputError
from uwcore.figures.assessment import code
from uwcore.figures.assessment.accuracy import accuracies, accuracy_blocks, accuracy_chart
from uwcore.figures.assessment.case import MODEL_FILE, Case, Simulated, Subject, Uploaded
from uwcore.figures.assessment.evidence import evidence_blocks, leading_chart, novelty_chart
from uwcore.figures.assessment.spectra import demon_chart, spectrum_chart, survey_blocks
from uwcore.figures.assessment.stages import stage_blocks
from uwcore.figures.assessment.trend import batch_table, trend_chart
from uwcore.figures.view import Block, Compute, Download, Note, Number, Row, Tab, Text, View, directly


def assessment_view(case: Case, compute: Compute = directly) -> View:
    models, subjects = case.source.models(compute), case.source.subjects(compute)
    if models and subjects:
        return _verdict_view(case, models, subjects, compute)
    if isinstance(case.source, Uploaded) and not subjects:
        subjects = [each for files in case.source.conditions.values() for each in files]
    subject = next((each for each in subjects if each.recording.name == case.chosen), subjects[0])
    if models and len(next(iter(models.values())).conditions) > 1:
        return _accuracy_view(case, models, subject, compute)
    return _survey_view(case, models, subject, compute)


def _verdict_view(
    case: Case, models: Mapping[str, Model], subjects: Sequence[Subject], compute: Compute
) -> View:
    batches = case.assess(models, subjects, compute)
    batch = next(iter(batches.values()))
    index = _shown(batch, case.chosen)
    subject, many = subjects[index], len(subjects) > 1
    verdicts = {name: each for name, other in batches.items() if (each := other.verdicts[index])}
    verdict = next(iter(verdicts.values()))
    summary = verdict.sentence
    if many:
        flagged = sum(not each.familiar for each in batch.verdicts if each)
        summary = f"Unfamiliar recordings: {flagged} of {len(subjects)}. “{verdict.name}” — {summary}"
    elif isinstance(case.source, Simulated):
        summary = f"Simulated ship. {summary}"
    numbers = [
        Number(f"{METHODS[name].label} verdict", each.label, METHODS[name].summary)
        for name, each in verdicts.items()
        if METHODS[name].origin != "baseline"
    ]
    limit = (
        f"0 is typical. Above 1 is unfamiliar, as about {case.false_alarm:.1%} of unchanged recordings are."
    )
    counted = "It counts" if case.same_setup else "Range and gain change it too, so it does not count"
    numbers += [
        Number("Novelty", f"{verdict.novelty:z.2f}", limit),
        Number(
            "Level change",
            f"{verdict.level_change_db:+z.1f} dB",
            f"From “{verdict.normal}”. {counted} towards the verdict.",
        ),
    ]
    lead = [leading_chart(verdict.evidence)] if verdict.evidence else []
    notes = [Note(note) for note in verdict.notes]

    def changes() -> list[Block]:
        return [*evidence_blocks(verdict, subject.recording), *([novelty_chart(verdicts)] if many else [])]

    tabs = [
        Tab("What changed", changes),
        Tab("Accuracy", lambda: accuracy_blocks(models, verdicts, compute, same_setup=case.same_setup)),
        Tab("Spectra", lambda: survey_blocks(_survey(case, subject, compute))),
        *_model_tabs(models, subject, compute),
    ]
    if isinstance(case.source, Simulated):
        tabs.insert(1, Tab("Trend", partial(_series, case, case.source, models, compute)))
    blocks: list[Block] = [Row([*lead, novelty_chart(verdicts)])]
    if many:
        blocks = [Row([*lead, trend_chart(batches)]), batch_table(batches)]
    return View(summary, numbers, [*blocks, *notes], tabs, code.verdict_code(case, subject))


def _series(case: Case, source: Simulated, models: Mapping[str, Model], compute: Compute) -> list[Block]:
    series = case.assess(models, source.subjects(compute, every=True), compute)
    intro = (
        "Eight simulated passes. The fault, if there is one, sets in at the fourth and grows. "
        f"About {case.false_alarm:.1%} of healthy passes raise a false alarm."
    )
    return [Text(intro), trend_chart(series), batch_table(series)]


def _shown(batch: Batch, chosen: str | None) -> int:
    """The chosen recording if it could be assessed, or else the most unusual."""
    ranks = {i: (each.name == chosen, each.novelty) for i, each in enumerate(batch.verdicts) if each}
    if not ranks:
        raise InputError(batch.problems[0])
    return max(ranks, key=ranks.__getitem__)


def _accuracy_view(case: Case, models: Mapping[str, Model], subject: Subject, compute: Compute) -> View:
    try:
        honest = accuracies(models, compute, same_setup=case.same_setup)
    except InputError:
        return _survey_view(case, models, subject, compute)
    leaky = accuracies(models, compute, same_setup=case.same_setup, shuffled=True)
    first = next(iter(honest.values()))
    low, high = first.interval
    summary = (
        f"The conditions are told apart in {first.share:.0%} of held-back clips (95% interval: {low:.0%} to "
        f"{high:.0%}). Add recordings to assess, and each gets a verdict."
    )
    numbers = [
        Number(f"{METHODS[name].label} accuracy", f"{each.share:.1%}", each.caveat)
        for name, each in honest.items()
    ]
    tabs = [
        Tab("Accuracy", lambda: accuracy_blocks(models, {}, compute, same_setup=case.same_setup)),
        Tab(
            "Spectra", lambda: [Text(subject.recording.name), *survey_blocks(_survey(case, subject, compute))]
        ),
        *_model_tabs(models, subject, compute),
    ]
    return View(summary, numbers, [accuracy_chart(honest, leaky)], tabs, code.accuracy_code(case))


def _survey_view(case: Case, models: Mapping[str, Model], subject: Subject, compute: Compute) -> View:
    survey = _survey(case, subject, compute)
    demon = survey.demon
    level = f"{survey.level_db:.1f} {survey.unit}"
    line = f"{survey.lines_hz[0]:.1f} Hz" if survey.lines_hz else "none"
    blade = f"{demon.blade_hz:.2f} Hz" if demon.blade_hz else "unclear"
    shaft = f"{60 * demon.shaft_hz:.0f} rpm" if demon.shaft_hz else "unclear"
    rhythm = (
        f"a beat at {blade}, as from a propeller's blades" if demon.blade_hz else "no clear propeller beat"
    )
    missing = "recordings to assess" if models else "normal recordings of the same ship"
    summary = f"“{subject.recording.name}” has a level of {level} and {rhythm}. For a verdict, add {missing}."
    numbers = [
        Number(
            f"Level ({survey.unit})", f"{survey.level_db:.1f}", "Over all frequencies, at the hydrophone."
        ),
        Number("Strongest line", line, "The tone that stands highest above its background."),
        Number("Blade rate", blade, "How often a blade passes, from the strongest rhythm in the noise."),
        Number("Shaft rate", shaft, "An estimate, from weaker rhythms at fractions of the blade rate."),
    ]
    tabs = [
        Tab("LOFAR and levels", lambda: survey_blocks(survey, leading=True)),
        *_model_tabs(models, subject, compute),
    ]
    lead = Row([spectrum_chart(survey), demon_chart(survey)])
    return View(summary, numbers, [lead], tabs, code.survey_code(case, subject))


def _survey(case: Case, subject: Subject, compute: Compute) -> Survey:
    return compute(
        assessment.survey, subject.recording, calibration=case.calibration, start_s=subject.start_s
    )


def _model_tabs(models: Mapping[str, Model], subject: Subject, compute: Compute) -> list[Tab]:
    def stages() -> list[Block]:
        return stage_blocks(
            compute(assessment.stages, models["hmm"], subject.recording, start_s=subject.start_s)
        )

    def model() -> list[Block]:
        file, top_hz = assessment.to_file(*models.values()), next(iter(models.values())).top_hz
        learnt = f"Learnt over the band below {top_hz:,.0f} Hz, from {file.training_data}."
        return [Text(learnt), Download("Download the model", MODEL_FILE, file.to_bytes)]

    return [Tab("HMM stages", stages)] * ("hmm" in models) + [Tab("Model", model)] * bool(models)
