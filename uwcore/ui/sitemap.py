"""The app's pages."""

from dataclasses import dataclass
from pathlib import Path

from uwcore import paths


@dataclass(frozen=True)
class Entry:
    """A page. `question`, `answer` and `bring` describe it on the home page.

    `modules` are the slow imports behind its first result, which start while the browser is still loading.
    """

    url: str
    title: str
    icon: str
    question: str = ""
    answer: str = ""
    bring: str = ""
    modules: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return paths.APP / "pages" / f"{self.url.replace('-', '_')}.py"


HOME = Entry("home", "Underwater Signal Lab", ":material/waves:")
JOBS = (
    Entry(
        "enhancement",
        "Enhancement",
        ":material/sensors:",
        "Where is the sonar pulse?",
        "Finds each pulse in noise and echoes, says when it arrived and gives it back clean.",
        "a recording with sonar pings or chirps in it",
        ("uwcore.figures.enhancement.view", "torch"),
    ),
    Entry(
        "noise-assessment",
        "Noise Assessment",
        ":material/directions_boat:",
        "Does this ship sound normal?",
        "Learns how a ship or machine usually sounds, then says whether a new recording differs, and how.",
        "recordings of normal running, and one to check",
        ("uwcore.figures.assessment.view", "hmmlearn.hmm"),
    ),
    Entry(
        "sparse-reconstruction",
        "Sparse Reconstruction",
        ":material/grid_on:",
        "How few measurements are enough?",
        "Rebuilds a picture, or a changing sound channel, from a fraction of the usual measurements.",
        "a photograph, or a table with one column per time step",
        ("uwcore.figures.sparse.view", "numba", "torch"),
    ),
    Entry(
        "noisy-ica",
        "Noisy ICA",
        ":material/call_split:",
        "Which sound came from which source?",
        "Removes noise from several microphones or hydrophones, and separates the sounds mixed in them.",
        "a recording with two or more channels",
        ("uwcore.figures.ica.view", "numba"),
    ),
)
