"""Noise assessment: does a ship sound different, and what changed?

model = fit({"normal": [recording, ...]})
print(model.assess(another).sentence)
"""

from uwcore.assessment.batch import Batch, assess_many
from uwcore.assessment.example import Example
from uwcore.assessment.holdout import Accuracy
from uwcore.assessment.methods import METHODS
from uwcore.assessment.model import Model, fit, fit_all
from uwcore.assessment.saving import load, load_all, save, to_file
from uwcore.assessment.simulator import FAULTS, simulate_pass
from uwcore.assessment.teaching import Stages, stages
from uwcore.assessment.verdict import Evidence, Finding, Verdict
from uwcore.assessment.views import Calibration, Survey, survey

__all__ = [
    "FAULTS",
    "METHODS",
    "Accuracy",
    "Batch",
    "Calibration",
    "Evidence",
    "Example",
    "Finding",
    "Model",
    "Stages",
    "Survey",
    "Verdict",
    "assess_many",
    "fit",
    "fit_all",
    "load",
    "load_all",
    "save",
    "simulate_pass",
    "stages",
    "survey",
    "to_file",
]
