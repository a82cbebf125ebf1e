"""The controls inside tabs: the proximal operator's thresholds, and training."""

import streamlit as st

from uwcore import sparse
from uwcore.figures.sparse.case import percent
from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile
from uwcore.ui import inputs
from uwcore.ui.page import Page
from uwcore.ui.sparse.settings import Settings
from uwcore.ui.training import training_of, training_panel

MODEL = "model"
_THRESHOLDS = {
    "a": (
        "Sparsity threshold a (coefficient units)",
        0.3,
        "l1 / alpha: how hard a coefficient is pulled to 0.",
    ),
    "b": (
        "Change threshold b (coefficient units)",
        0.2,
        "l2 / alpha: how hard it is pulled to the prediction.",
    ),
}


def thresholds(page: Page) -> tuple[float, float]:
    """Their values, which the view needs before its tabs are drawn."""
    a, b = (st.session_state.get(page.key(name), default) for name, (_, default, _) in _THRESHOLDS.items())
    return a, b


def thresholds_panel(page: Page) -> None:
    with st.grid(2, min_column_width=240):
        for name, (label, default, help) in _THRESHOLDS.items():
            page.slider(name, label, 0.0, 1.0, default, step=0.05, help=help)


def own_model(page: Page, settings: Settings) -> ModelFile | None:
    """The visitor's model, if they have one and it can be used here."""
    model = training_of(page, MODEL).model
    if model is None or page.lesson:
        return None
    if (rate := model.settings.get("rate") or settings.rate) != settings.rate:
        page.top.info(f"Your model is left out: it was trained for a rate of {percent(rate)}.")
    elif settings.source.is_table and settings.dataset == "channels" != model.settings["dataset"]:
        page.top.info("Your model is left out: it was trained on pictures, and this table is a channel.")
    else:
        return model
    return None


def train_panel(page: Page, settings: Settings) -> None:
    st.markdown(
        "Train a network on your own images, such as sonar scans, and it joins the comparison as **Your "
        "model**. Judge it on an image that it was not trained on."
    )
    images = inputs.images(
        page, "training", "Your training images", help="Ten or more of one kind work best."
    )
    help = (
        "The block net goes on from the shipped one and serves every rate. The others start afresh, for the "
        "rate in the sidebar."
    )
    names = {name: sparse.METHODS[name].label for name in ("block-net", "l1-l1-rnn", "lstm")}
    method = page.choice(
        "network", "Network to train", names, "block-net", help=help, buttons=True, private=True
    )

    def recipe(run: Run) -> ModelFile:
        return sparse.train_model(
            images, method=method, rate=settings.rate, dataset=settings.dataset, run=run
        )

    training_panel(page, MODEL, recipe if images else None, check=sparse.solver_from)
