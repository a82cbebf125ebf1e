"""Scripts that print a view's headline numbers again."""

from dataclasses import asdict

from uwcore.figures.assessment.case import Case, Simulated, Subject
from uwcore.figures.code import keywords


def verdict_code(case: Case, subject: Subject) -> str:
    return f"""{_fitting(case)}
recording = {subject.code}
verdicts = {{
    name: model.assess(recording, false_alarm={case.false_alarm!r}, same_setup={case.same_setup!r})
    for name, model in models.items()
}}
verdict = next(iter(verdicts.values()))
print(verdict.sentence)
print({{name: each.label for name, each in verdicts.items()}})
print(f"Novelty {{verdict.novelty:z.2f}}, level change {{verdict.level_change_db:+z.1f}} dB")
"""


def accuracy_code(case: Case) -> str:
    return f"""{_fitting(case)}
for name, model in models.items():
    print(name, f"{{model.accuracy(same_setup={case.same_setup!r}).share:.1%}}")
"""


def survey_code(case: Case, subject: Subject) -> str:
    chain = f"assessment.Calibration({keywords(asdict(case.calibration))})" if case.calibration else None
    return f"""from uwcore import assessment, read_recording

found = assessment.survey({subject.code}, calibration={chain})
print(f"Level {{found.level_db:.1f}} {{found.unit}}")
print("Strongest line", f"{{found.lines_hz[0]:.1f}} Hz" if found.lines_hz else "none")
print("Blade rate", f"{{found.demon.blade_hz:.2f}} Hz" if found.demon.blade_hz else "unclear")
print("Shaft rate", f"{{60 * found.demon.shaft_hz:.0f}} rpm" if found.demon.shaft_hz else "unclear")
"""


def _fitting(case: Case) -> str:
    if isinstance(case.source, Simulated):
        example = f"example = assessment.Example({keywords(asdict(case.source.example))})"
        return f"from uwcore import assessment\n\n{example}\nmodels = {case.source.models_code()}"
    return f"from uwcore import assessment, read_recording\n\nmodels = {case.source.models_code()}"
