"""The sidebar."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from uwcore import sparse
from uwcore.figures.sparse.case import DATA_LABELS
from uwcore.figures.sparse.gallery import MAX_SIDE
from uwcore.sparse.examples import PHOTOS
from uwcore.sparse.geometry import padded_shape
from uwcore.ui import inputs
from uwcore.ui.page import Page

_EXAMPLES = {"photos": "Photo", "digits": "Digit", "channels": "Channel"}
_SIZES = {0.3: "0.3 megapixels (quick)", 5.0: "5 megapixels", 33.0: "Full size (slow)"}


@dataclass(frozen=True)
class Source:
    """An image or table, the expression that gives it, and the data set that it is known to belong to."""

    values: np.ndarray
    code: str
    subject: str
    is_table: bool = False
    dataset: str | None = None


@dataclass(frozen=True)
class Settings:
    source: Source
    dataset: str
    why: str
    rate: float
    snr_db: int | None
    seed: int
    window: tuple[slice, slice]


def _example(page: Page, seed: int) -> Source:
    help = "Photographs are the hardest of the three. The underwater sound channel is truly sparse."
    kind = page.choice("example", "Example", _EXAMPLES, "photos", help=help, buttons=True)
    if kind == "photos":
        name = page.choice("photo", "Photograph", PHOTOS, "camera", help="No model was trained on these.")
        return Source(
            sparse.example_photo(name), f"sparse.example_photo({name!r})", "the photograph", dataset=kind
        )
    if kind == "digits":
        digit = page.slider("digit", "Digit", 0, 9, 3, step=1, help="A handwritten MNIST digit, enlarged.")
        return Source(
            sparse.example_digit(digit), f"sparse.example_digit({digit})", "the digit", dataset=kind
        )
    help = "Routes by which sound reaches the receiver. More of them make the response less sparse."
    paths = page.slider("paths", "Paths (count)", 1, 16, 6, step=1, help=help)
    code = f"sparse.example_channel({seed}, paths={paths})"
    return Source(sparse.example_channel(seed, paths=paths), code, "the simulated channel", dataset=kind)


def _uploaded(page: Page, grid: inputs.Grid) -> Source:
    if grid.is_table:
        return Source(grid.values, grid.code, "your table", is_table=True)
    if grid.values.size > min(_SIZES) * 1e6:
        help = "A larger picture is scaled down to this. All seven methods take about 3 s per megapixel."
        megapixels = page.choice("size", "Largest size", _SIZES, 5.0, help=help, private=True)
        if grid.values.size > megapixels * 1e6:
            values = page.compute(sparse.shrink, grid.values, megapixels=megapixels)
            code = f"sparse.shrink({grid.code}, megapixels={megapixels})"
            return Source(values, code, f"your picture (scaled to {values.shape[1]:,} × {values.shape[0]:,})")
    return Source(grid.values, grid.code, "your picture")


def _window(page: Page, shape: tuple[int, ...]) -> tuple[slice, slice]:
    help = f"Show {MAX_SIDE} x {MAX_SIDE} values at full detail. The scores still cover the whole."
    if max(shape) <= MAX_SIDE or not page.toggle("close-up", "Close-up", help=help, private=True):
        return slice(None), slice(None)

    def span(size: int, name: str, label: str) -> slice:
        share = page.slider(name, label, 0, 100, 50, step=1, help="Where the close-up lies.", private=True)
        start = max(size - MAX_SIDE, 0) * share // 100
        return slice(start, start + MAX_SIDE)

    return span(shape[0], "down", "From the top (%)"), span(shape[1], "across", "From the left (%)")


def choose(page: Page) -> Settings:
    with st.sidebar:
        help = "A picture of any size, or a table of numbers with one column per time step."
        grid = inputs.image(page, "image", "Your image or table", help=help)
        subject, main = st.container(), st.container()
        with page.expert():
            options = {"auto": "Whatever suits the input"} | {
                k: v.capitalize() for k, v in DATA_LABELS.items()
            }
            help = "Choose another kind of data to see a learned model fail on what it has never met."
            chosen = page.choice("models", "Models trained on", options, "auto", help=help)
            seed = page.seed()
        with subject:
            source = _uploaded(page, grid) if grid else _example(page, seed)
        with main:
            help = "How many numbers are measured, as a share of those in the input."
            rates = {rate: f"{100 * rate:g}" for rate in sparse.RATES}
            rate = page.choice("rate", "Measurement rate (%)", rates, 0.25, help=help, buttons=True)
            snr_db = None
            if page.toggle("noisy", "Measurement noise", help="Add white noise, as a real sensor would."):
                help = "Power of the measurements over that of the noise. No method is told it."
                snr_db = page.slider("snr", "Measurement SNR (dB)", 0, 60, 20, step=1, help=help)
            window = _window(page, source.values.shape)

    padded_shape(source.values.shape)
    if chosen != "auto":
        dataset, why = chosen, ", as chosen in the expert settings"
    elif source.dataset:
        dataset, why = source.dataset, ", but not on this one"
    else:
        dataset = page.compute(sparse.suited_dataset, source.values, is_table=source.is_table)
        why = ", which suited this input best in a trial"
    return Settings(source, dataset, why, rate, snr_db, seed, window)
