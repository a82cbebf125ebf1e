"""The teaching side of a page: its lessons and "How it works"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from uwcore.methods import MethodTable
from uwcore.ui.controls import Controls

_BEFORE = "lesson/before"
_ORIGINS = {"baseline": "baseline", "paper": "the paper's", "ours": "added here"}


@dataclass(frozen=True)
class Lesson:
    """One click sets the controls named in `settings`, returns the rest to their defaults and opens `tab`.

    `look` says where on the page the answer is, and what it shows.
    """

    title: str
    question: str
    look: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    tab: str | None = None


@dataclass(frozen=True)
class Guide:
    """A page's own words. `steps` are the diagram's boxes; `equations` pair a sentence with LaTeX.

    `paper` is a citation in plain text; the rest is Markdown.
    """

    title: str
    purpose: str
    lessons: Sequence[Lesson]
    methods: MethodTable[Any]
    steps: Sequence[str]
    equations: Sequence[tuple[str, str]]
    paper: str
    departures: Sequence[str]


def _start_lesson(lesson: Lesson, controls: Controls) -> None:
    now = {name: st.session_state.get(controls.key(name), value) for name, value in controls.defaults.items()}
    st.session_state.setdefault(controls.key(_BEFORE), now)
    controls.set({**controls.defaults, **lesson.settings, **({"tab": lesson.tab} if lesson.tab else {})})


def leave_lesson(controls: Controls) -> None:
    """Restore the settings from before the first lesson. Call it from a callback."""
    controls.set(controls.defaults | st.session_state.pop(controls.key(_BEFORE), {}) | {"lesson": None})


def choose_lesson(guide: Guide, controls: Controls) -> Lesson | None:
    """Draw the lessons' buttons and the chosen one's question."""
    lessons = {lesson.title: lesson for lesson in guide.lessons}
    key = controls.key("lesson")

    def switch() -> None:
        if lesson := lessons.get(st.session_state[key]):
            _start_lesson(lesson, controls)
        else:
            leave_lesson(controls)

    title = st.pills(
        "Lessons",
        list(lessons),
        key=key,
        on_change=switch,
        bind="query-params",
        persist_state="session",
        help="Each sets the controls and asks a question that the result answers. Click it again to leave.",
    )
    slot = st.empty()
    if title not in lessons:
        return None
    lesson = lessons[title]
    controls.query[key] = title
    slot.info(f"**{lesson.question}**\n\n{lesson.look}", icon=":material/school:")
    return lesson


def explain(guide: Guide) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for index, step in enumerate(guide.steps):
            if index:
                st.markdown(":material/arrow_forward:", width="content")
            st.container(border=True, width=150).markdown(step, text_alignment="center")
    for sentence, latex in guide.equations:
        st.markdown(sentence)
        st.latex(latex)
    st.subheader("The methods")
    st.markdown("\n".join(f"- **{m.label}** ({_ORIGINS[m.origin]}). {m.summary}" for m in guide.methods))
    st.subheader("The paper, and where this page departs from it")
    st.markdown(guide.paper + "\n\n" + "\n".join(f"- {departure}" for departure in guide.departures))
