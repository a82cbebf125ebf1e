"""The script that Streamlit runs for every visit. Beside pages/, a deep link would bypass it."""

import streamlit as st

from uwcore.ui.server import prepare
from uwcore.ui.sitemap import HOME, JOBS

st.set_page_config(page_icon="🌊", layout="wide")
pages = {
    entry: st.Page(entry.path, title=entry.title, icon=entry.icon, url_path=entry.url, default=entry is HOME)
    for entry in (HOME, *JOBS)
}
chosen = st.navigation(list(pages.values()), position="top")
if entry := next((entry for entry in JOBS if pages[entry].url_path == chosen.url_path), None):
    with st.spinner("Starting…"):
        prepare(entry)
chosen.run()
