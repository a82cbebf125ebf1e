"""The Train tab."""

from functools import partial

import streamlit as st

from uwcore.enhancement.arrival_net import train_network, trained_pulse
from uwcore.figures.enhancement.request import Request
from uwcore.ui.enhancement.settings import NETWORK
from uwcore.ui.page import Page
from uwcore.ui.training import training_of, training_panel


def train_panel(page: Page, request: Request) -> None:
    st.markdown(
        "A network knows only the pulse that it was trained for. This trains an **arrival net** for the "
        "pulse in the sidebar, on simulated echoes and noise; half a minute is usually enough. It then "
        "joins the comparison, and can be chosen as the method. The path fit needs no training."
    )
    recipe = partial(train_network, request.pulse, rate_hz=request.source.rate_hz)
    training_panel(page, NETWORK, recipe, check=trained_pulse)
    if training_of(page, NETWORK).model and "arrival-net" not in request.usable:
        st.warning("Your model was trained for another pulse than the one in the sidebar, so it is not used.")
