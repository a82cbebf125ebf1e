"""What the Sparse Reconstruction figures are drawn from."""

from dataclasses import dataclass

from uwcore.models.store import ModelFile
from uwcore.sparse import METHODS, Comparison
from uwcore.sparse.comparison import OWN

LABELS = METHODS.labels | {OWN: "Your model"}
DATA_LABELS = {"digits": "digits", "photos": "photographs", "channels": "simulated sound channels"}
PAPER = "l1-l1-rnn"


@dataclass(frozen=True)
class Case:
    """A comparison and its story.

    `subject` names the input in a sentence, `why` says how the models were chosen, and `window` is the part
    of a large input that the pictures show. `narrow` puts two pictures in a row, for a phone.
    """

    comparison: Comparison
    subject: str
    why: str
    is_table: bool
    window: tuple[slice, slice]
    model: ModelFile | None = None
    narrow: bool = False

    @property
    def is_picture(self) -> bool:
        return not self.is_table and self.comparison.dataset != "channels"


def percent(rate: float) -> str:
    return f"{100 * rate:g}%"
