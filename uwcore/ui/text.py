"""Keeping text as text where Streamlit would read Markdown."""

import re

_MARK = re.compile(r"[\\`*_\[\]<>&$~|#]|:(?=\S)")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?= |$)")
_LIVE_WORD = re.compile(r"://|www\.|\w@\w|:[\w+/-]+:|<-|->|--|[<>~]=", re.IGNORECASE)


def plain(text: str) -> str:
    """Markdown that shows `text` as typed, on one line.

    Backslashes stop most of it. Addresses, emoji codes and arrows are rewritten even when escaped, so words
    that look like one are set as code.
    """
    return _LIST_MARK.sub(r"\1\\\2", " ".join(map(_word, text.split())))


def _word(word: str) -> str:
    if _LIVE_WORD.search(word):
        fence = "`" * (word.count("`") + 1)
        return f"{fence} {word} {fence}"
    return _MARK.sub(r"\\\g<0>", word)


def file_stem(title: str) -> str:
    """A safe file name made from a title."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:80] or "download"
