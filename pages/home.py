import streamlit as st

from uwcore import __version__
from uwcore.ui.sitemap import HOME, JOBS

st.title(HOME.title, anchor=False)
st.markdown(
    "Four tools for sound under water. Each one shows a published method at work, compares it with simpler "
    "and with better ones, and runs on an example or on a file of your own."
)
with st.grid(2, min_column_width=300):
    for entry in JOBS:
        with st.container(border=True, height="stretch"):
            st.subheader(entry.question, anchor=False)
            st.markdown(entry.answer)
            st.caption(f"Bring {entry.bring}, or use the example.")
            st.page_link(entry.path, label=f"**Open {entry.title}**", icon=entry.icon)
st.markdown(
    "- **To learn or teach**, click a lesson at the top of a page. *How it works* gives the method.\n"
    "- **To get an answer**, drop a file into the side panel. On a phone, the » button opens the panel.\n"
    "- **To pass it on**, download the report: one file that opens in any browser, with nothing to install."
)
st.caption(
    f"Version {__version__}. Your files go only to the computer that serves this page. "
    "Other visitors cannot see them, and they are deleted two minutes after you leave."
)
