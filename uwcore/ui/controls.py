"""Controls whose values travel in the page's link, survive a change of page and are listed in reports."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from uwcore.ui.text import plain

N = TypeVar("N", int, float)
K = TypeVar("K")


class Controls:
    """One page's controls. Each needs `help`, and a unit in its label.

    A `private` control stays out of the link: use it for whatever describes an upload.
    """

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.settings: dict[str, str] = {}
        """What the report lists, by label."""
        self.query: dict[str, str | list[str]] = {}
        """What a link needs to reproduce the page."""
        self.defaults: dict[str, Any] = st.session_state.setdefault(f"{prefix}/defaults", {})

    def key(self, name: str) -> str:
        """The control's name in the link and in Streamlit's state."""
        return f"{self.prefix}-{name}"

    def slider(
        self, name: str, label: str, low: N, high: N, default: N, *, step: N, help: str, private: bool = False
    ) -> N:
        widget = partial(st.slider, label, low, high, default, step, "%g", help=help)
        return self._control(widget, name, label, default, private, str)

    def number(
        self, name: str, label: str, low: N, high: N, default: N, *, step: N, help: str, private: bool = False
    ) -> N:
        shown = "%d" if isinstance(default, int) else "%g"
        widget = partial(st.number_input, label, low, high, default, step, shown, help=help)
        return self._control(widget, name, label, default, private, str)

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[K, str],
        default: K,
        *,
        help: str,
        buttons: bool = False,
        private: bool = False,
    ) -> K:
        """One key of `options`, shown by its label: in a list, or as `buttons` for a few short ones.

        No key may be None, which Streamlit takes for an empty list box.
        """
        keys = list(options)
        written = {key: plain(text) if buttons else text for key, text in options.items()}
        widget: Callable[..., Any]
        if buttons:
            widget = partial(st.segmented_control, label, keys, default=default, required=True, wrap=True)
        else:
            widget = partial(st.selectbox, label, keys, keys.index(default))

        def spell(key: K) -> str:
            return written.get(key, written[default])

        chosen = self._control(
            partial(widget, format_func=spell, help=help), name, label, default, private, spell
        )
        chosen = chosen if chosen in options else default
        self.settings[label] = options[chosen]
        return chosen

    def choices(
        self,
        name: str,
        label: str,
        options: Mapping[K, str],
        default: Sequence[K],
        *,
        help: str,
        private: bool = False,
    ) -> tuple[K, ...]:
        """Any number of the keys of `options`, in their order."""

        def spell(picked: list[K]) -> list[str]:
            return [text for key, text in options.items() if key in picked] or [""]

        widget = partial(st.multiselect, label, list(options), list(default), options.__getitem__, help=help)
        picked = self._control(widget, name, label, list(default), private, spell)
        self.settings[label] = ", ".join(spell(picked)) or "none"
        return tuple(key for key in options if key in picked)

    def toggle(
        self, name: str, label: str, default: bool = False, *, help: str, private: bool = False
    ) -> bool:
        widget = partial(st.toggle, label, default, help=help)
        value = self._control(widget, name, label, default, private, lambda on: str(on).lower())
        self.settings[label] = "yes" if value else "no"
        return value

    def text(self, name: str, label: str, default: str, *, help: str) -> str:
        """A name that the visitor types. It never enters the link."""
        widget = partial(st.text_input, label, default, max_chars=80, help=help)
        return self._control(widget, name, label, default, True, str).strip()

    def seed(self) -> int:
        help = "Picks the random draw of the example. The same seed always gives the same result."
        return self.number("seed", "Seed", 0, 999_999, 0, step=1, help=help)

    def expert(self) -> DeltaGenerator:
        """A fold for the controls that a newcomer does not need."""
        return st.expander("Expert settings", icon=":material/tune:")

    def set(self, values: Mapping[str, Any]) -> None:
        """Move controls by name. Call it from a callback, before they are drawn."""
        for name, value in values.items():
            st.session_state[self.key(name)] = value

    def _control(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        default: K,
        private: bool,
        spell: Callable[[K], str | list[str]],
    ) -> K:
        """Draw a widget and note its value. `spell` writes a value as Streamlit does in the address bar."""
        key = self.key(name)
        if not private:
            if name not in self.defaults and st.session_state.get(key, default) != default:
                # A lesson set it before it was first drawn, which Streamlit leaves out of the address bar.
                st.query_params[key] = spell(st.session_state[key])
            self.defaults[name] = default
        value = widget(key=key, bind=None if private else "query-params", persist_state="session")
        self.settings[label] = str(value)
        if not private and value != default:
            self.query[key] = spell(value)
        return value
