"""The paper's studies as tabs. Each shows the saved result until the visitor reruns it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from uwcore.figures.ica import studies as figures
from uwcore.figures.view import Block, Tab
from uwcore.ica import studies
from uwcore.ica.settings import Settings
from uwcore.models.studies import load_study
from uwcore.ui.page import Page


@dataclass(frozen=True)
class Study:
    """`options` are the sidebar's settings that a rerun takes; `trials` is the paper's count."""

    page: Page
    title: str
    run: Callable[..., dict[str, Any]]
    draw: Callable[[dict[str, Any], bool], list[Block]]
    trials: int
    options: dict[str, Any]
    help: str

    @property
    def _key(self) -> str:
        return f"{self.page.prefix}/study/{self.run.__name__}"

    def tab(self) -> Tab:
        asked = st.session_state.get(self._key)
        if asked is None:
            return Tab(self.title, lambda: self.draw(load_study(f"ica-{self.run.__name__}"), False))
        return Tab(self.title, lambda: self.draw(self.page.compute(self.run, **asked), True))

    def panel(self) -> None:
        """The settings are fixed at the click, so that moving a control does not start the study again."""

        def rerun() -> None:
            st.session_state[self._key] = {"trials": st.session_state[f"{self._key}/trials"], **self.options}

        with st.container(horizontal=True, vertical_alignment="bottom"):
            help = f"The paper uses {self.trials}."
            st.number_input("Trials", 2, 100, self.trials, key=f"{self._key}/trials", help=help, width=160)
            st.button("Rerun the study", f"{self._key}/run", self.help, rerun, icon=":material/replay:")
            if self._key in st.session_state:
                st.button(
                    "Show the saved one",
                    f"{self._key}/saved",
                    on_click=st.session_state.pop,
                    args=(self._key, None),
                )


def paper_studies(page: Page, settings: Settings, seed: int) -> list[Study]:
    return [
        Study(
            page,
            "PI study",
            studies.identifiability,
            figures.identifiability,
            100,
            {"seed": seed},
            "Uses the sidebar's seed, and takes a few seconds.",
        ),
        Study(
            page,
            "SNR study",
            studies.cancellers,
            figures.cancellers,
            50,
            {"seed": seed, "settings": settings},
            "Uses the sidebar's seed, taps and forgetting factor, and takes about a second per trial.",
        ),
    ]
