"""Underwater Signal Lab. Start it with `python start.py` or `streamlit run app.py`."""

import streamlit as st

from uwcore.ui.server import MIDDLEWARE, NAVIGATION, lifespan

app = st.App(NAVIGATION, lifespan=lifespan, middleware=MIDDLEWARE)
