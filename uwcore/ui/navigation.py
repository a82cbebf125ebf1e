"""The script that Streamlit runs for every visit. Beside pages/, a deep link would bypass it."""

import streamlit as st

from uwcore.ui.sitemap import HOME, JOBS

st.set_page_config(page_icon="🌊", layout="wide")
pages = [
    st.Page(entry.path, title=entry.title, icon=entry.icon, url_path=entry.url, default=entry is HOME)
    for entry in (HOME, *JOBS)
]
st.navigation(pages, position="top").run()
