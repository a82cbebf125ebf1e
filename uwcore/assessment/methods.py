"""The methods of assessment."""

from uwcore.assessment.hmm import HiddenMarkov
from uwcore.assessment.knn import NearestNeighbours
from uwcore.assessment.learner import Learner
from uwcore.assessment.spectral import Spectral
from uwcore.methods import Method, MethodTable

DEFAULT = "spectral"

METHODS: MethodTable[type[Learner]] = MethodTable(
    Method(
        "knn",
        "Nearest neighbours",
        "Finds the training clips whose average MFCCs are nearest.",
        "baseline",
        NearestNeighbours,
    ),
    Method(
        "hmm",
        "HMM",
        "Turns each 60 ms frame into a symbol, and asks which condition's Markov model best explains them.",
        "paper",
        HiddenMarkov,
    ),
    Method(
        "spectral",
        "Spectral",
        "Checks the spectrum's shape, lines, speed, rhythm and knocks against their normal ranges.",
        "ours",
        Spectral,
    ),
)
