"""Training on a page: in the background, one run at a time, with a loss curve and a stop button."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import streamlit as st

from uwcore.errors import InputError
from uwcore.figures import charts, style
from uwcore.figures.view import Chart, Download, Note
from uwcore.models.recipe import Recipe, Run
from uwcore.models.store import SUFFIX, ModelFile, load_model
from uwcore.ui import draw
from uwcore.ui.page import Page
from uwcore.ui.text import plain
from uwcore.ui.visitor import Visitor

_TURN = threading.Lock()


@dataclass
class Training:
    """A visitor's model and the run that is making its successor. It outlives reruns and changes of page."""

    visitor: Visitor
    model: ModelFile | None = None
    state: Literal["idle", "waiting", "running"] = "idle"
    share: float = 0.0
    losses: list[float] = field(default_factory=list)
    problem: str = ""
    stopping: bool = False

    def start(self, recipe: Recipe, budget_s: float) -> None:
        if self.state == "idle":
            self.visitor.go_private()
            self.state, self.share, self.losses, self.problem, self.stopping = "waiting", 0.0, [], "", False
            threading.Thread(target=self._run, args=(recipe, budget_s), daemon=True).start()

    def stop(self) -> None:
        self.stopping = True

    def _wanted(self) -> bool:
        return not (self.stopping or self.visitor.left)

    def _monitor(self, share: float, loss: float) -> bool:
        self.share = share
        self.losses.append(loss)
        return self._wanted()

    def _run(self, recipe: Recipe, budget_s: float) -> None:
        while not _TURN.acquire(timeout=0.2):
            if not self._wanted():
                self.state = "idle"
                return
        try:
            self.state = "running"
            self.model = recipe(Run(budget_s=budget_s, monitor=self._monitor))
        except InputError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            self.problem = "Training failed unexpectedly. The server's log has the details."
        finally:
            self.state = "idle"
            _TURN.release()


def training_of(page: Page, name: str) -> Training:
    """The visitor's training slot of this name; `.model` is what they trained or loaded, if anything."""
    return page.visitor.store.setdefault(page.key(name), Training(page.visitor))


def training_panel(
    page: Page, name: str, recipe: Recipe | None, *, check: Callable[[ModelFile], object]
) -> None:
    """Train with `recipe` (None: there is nothing to train on yet), and download or load the model.

    `check` raises `InputError` for a loaded model that this page cannot use.
    """
    training, key = training_of(page, name), page.key(name)
    help = "Training ends after this time, or when you stop it. It goes on while you use other pages."
    budget_s = st.slider(
        "Time budget (s)", 10, 600, 60, 10, key=f"{key}/budget", help=help, persist_state="session"
    )
    if training.state == "idle":
        st.button(
            "Start training",
            type="primary",
            icon=":material/play_arrow:",
            disabled=recipe is None,
            on_click=training.start,
            args=(recipe, budget_s),
        )
        _outcome(training, key)
        model_uploader(training, key, check=check)
    else:
        _live(training, key)


def model_uploader(training: Training, key: str, *, check: Callable[[ModelFile], object]) -> None:
    """Load a downloaded model into the slot. A file that does not suit leaves the present model in place."""

    def load() -> None:
        if upload := st.session_state[f"{key}/file"]:
            try:
                model = load_model(upload.getvalue())
                check(model)
            except InputError as error:
                training.problem = str(error)
            else:
                training.visitor.go_private()
                training.model, training.losses, training.problem = model, [], ""

    help = "A model that was downloaded from this page."
    st.file_uploader("Load a saved model", key=f"{key}/file", on_change=load, help=help, max_upload_size=256)
    if training.problem:
        st.error(plain(training.problem), icon=":material/error:")
    if training.model:
        st.button("Forget this model", key=f"{key}/forget", on_click=setattr, args=(training, "model", None))


@st.fragment(run_every=1)
def _live(training: Training, key: str) -> None:
    if training.state == "idle":
        st.rerun()
    waiting = training.state == "waiting"
    st.progress(
        training.share, "Waiting for another visitor's training to finish…" if waiting else "Training…"
    )
    st.button("Stop and keep the model", icon=":material/stop:", on_click=training.stop)
    draw.blocks([_curve(training)], f"{key}/live")


def _outcome(training: Training, key: str) -> None:
    if training.model:
        ready = Note(f"Your model is ready. Training data: {training.model.training_data}")
        saved = Download("Download the model", key + SUFFIX, training.model.to_bytes)
        draw.blocks([ready, saved, *([_curve(training)] if training.losses else [])], f"{key}/done")


def _curve(training: Training) -> Chart:
    losses = np.array(training.losses)
    trace = charts.line(np.arange(1, len(losses) + 1), losses, name="Loss", colour=style.RESULT)
    scale = "log" if (losses > 0).all() else "linear"
    figure = charts.figure([trace], x="Training step", y="Loss", height=260, yaxis={"type": scale})
    return Chart("Training loss", figure, "Lower is better. Once the curve is flat, more time gains little.")
