"""The frame that the four pages share."""

from collections.abc import Callable, Mapping
from functools import partial
from types import TracebackType
from typing import Self
from urllib.parse import urlencode

import streamlit as st

from uwcore.errors import InputError
from uwcore.figures.view import Download, View
from uwcore.ui import draw, visitor
from uwcore.ui.controls import Controls
from uwcore.ui.guide import Guide, choose_lesson, explain, leave_lesson
from uwcore.ui.text import file_stem, plain
from uwcore.ui.work import Worker

HOW_IT_WORKS = "How it works"


class Page(Controls):
    """Title and lessons, then the visitor's inputs, then a `View`.

        with Page(GUIDE, prefix="ica") as page:
            with st.sidebar:
                snr_db = page.slider("snr", "Input SNR (dB)", -40, 10, -10, step=1, help="...")
            page.show(view_of(page.compute(experiment, snr_db=snr_db)))

    An `InputError` inside the `with` becomes a plain message, and what was drawn before it stays usable.
    """

    def __init__(self, guide: Guide, *, prefix: str) -> None:
        super().__init__(prefix)
        self.guide = guide
        self.visitor = visitor.current()
        self.inputs: list[str] = []
        """The names of the uploads in use, for the report. Without any, the example is showing."""
        self.notes: list[str] = []
        """What reading them turned up, such as clipping or a refusal. The report repeats it."""
        st.title(guide.title, anchor=False)
        st.caption(guide.purpose)
        self.lesson = choose_lesson(guide, self)
        """The lesson in progress. Lessons run on the examples, and set uploads aside."""
        self.top = st.container()
        """Above the result: what was read from an upload, and questions about it."""
        self.compute = Worker(self.visitor, st.empty())

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if isinstance(error, InputError):
            st.error(plain(str(error)), icon=":material/error:")
        elif isinstance(error, MemoryError):
            st.error("There is not enough memory for this. Choose a shorter time range or a smaller input.")
        return isinstance(error, InputError | MemoryError)

    @property
    def on_phone(self) -> bool:
        return "Mobi" in st.context.headers.get("User-Agent", "")

    def end_lesson(self) -> None:
        """Call it from a callback: a new upload is to be seen at once, with the visitor's own settings."""
        if st.session_state.get(self.key("lesson")):
            leave_lesson(self)

    def show(self, view: View, *, panels: Mapping[str, Callable[[], None]] | None = None) -> None:
        """Draw the view. Each of `panels` draws controls at the top of the tab of its title, old or new.

        Only the open tab is drawn, so a control that the numbers or a report depend on belongs in the
        sidebar.
        """
        panels = {**(panels or {}), HOW_IT_WORKS: partial(explain, self.guide)}
        st.markdown(f"##### {plain(view.summary)}", anchors=False)
        draw.numbers(view.numbers)
        with st.container():
            draw.blocks(view.blocks, self.prefix)
        share = st.container(horizontal=True)
        builders = {tab.title: tab.build for tab in view.tabs}
        titles = list(builders | panels)
        if st.session_state.get(self.key("tab"), titles[0]) not in titles:
            self.set({"tab": titles[0]})
        tabs = st.tabs(titles, key=self.key("tab"), on_change="rerun", bind="query-params")
        for title, tab in zip(titles, tabs, strict=True):
            if tab.open:
                if title != titles[0]:
                    self.query[self.key("tab")] = title
                with tab, self:
                    self.compute.slot = st.empty()
                    if title in panels:
                        panels[title]()
                    if title in builders:
                        draw.blocks(builders[title](), f"{self.prefix}/{title}")
        with share:
            self._share(view)

    def _share(self, view: View) -> None:
        def report() -> bytes:
            from uwcore.report import report_html

            return report_html(
                view,
                title=self.guide.title,
                inputs=self.inputs,
                notes=self.notes,
                settings=self.settings,
                credit=self.guide.paper,
            ).encode()

        name = f"{file_stem(self.guide.title)}-report.html"
        draw.download(Download("Download report", name, report), f"{self.prefix}/report")
        with st.popover("Share a link", icon=":material/link:"):
            query = urlencode(self.query, doseq=True)
            st.code(f"{st.context.url}?{query}".removesuffix("?"), language=None, wrap_lines=True)
            st.caption(
                "The link holds the settings and the seed, and opens for anyone who can reach this server. "
                "It never carries an upload or a trained model: to share those results, send the report."
            )
        if view.code:
            with st.popover("Show the code", icon=":material/code:"):
                st.code(view.code, language="python")
