"""A visitor's files. They are kept on disk, so they take no memory and survive a change of page."""

import filecmp
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from uwcore.errors import InputError
from uwcore.ui.page import Page
from uwcore.ui.text import plain

if TYPE_CHECKING:
    from streamlit.typing import UploadedFile

R = TypeVar("R")

MAX_VISITOR_BYTES = 10 * 2**30
MICROPHONE_HZ = 48_000


@dataclass(frozen=True, eq=False)
class Upload:
    """`name` is the visitor's text, and never part of `path`."""

    name: str
    path: Path
    _problems: dict[str, InputError] = field(default_factory=dict)

    def compute(self, page: Page, function: Callable[..., R], *args: Any, **options: Any) -> R | InputError:
        """`page.compute` on this file. A refusal is returned, and remembered: it may have been slow."""
        call = repr((function.__name__, options))
        if call not in self._problems:
            try:
                return page.compute(function, *args, **options)
            except InputError as error:
                error.__cause__ = error.__context__ = None  # their frames would keep the file's contents
                self._problems[call] = error.with_traceback(None)
        return self._problems[call]


@dataclass
class _Shelf:
    """What one uploader has received. A new `generation` is a new, empty widget."""

    uploads: list[Upload] = field(default_factory=list)
    generation: int = 0
    problem: str = ""

    def keep_only(self, kept: list[Upload]) -> None:
        for upload in self.uploads:
            if upload not in kept:
                upload.path.unlink(missing_ok=True)
        self.uploads, self.problem = kept, ""
        self.generation += 1


def files(
    page: Page, name: str, label: str, *, help: str, limit: int = 1, microphone: bool = False
) -> list[Upload]:
    """Draw an uploader for up to `limit` files, and return those it holds: none during a lesson.

    With a limit of 1 a new file replaces the old. No extension is turned away: the readers go by a file's
    contents, and say how to convert what they can't read.
    """
    shelf = page.visitor.store.setdefault(f"{page.key(name)}/uploads", _Shelf())
    key = f"{page.key(name)}/{page.visitor.token[:8]}/{shelf.generation}"

    def receive(widget: str, rename: str = "") -> None:
        received = st.session_state.get(widget) or []
        _shelve(page, shelf, received if isinstance(received, list) else [received], limit, rename)
        page.end_lesson()

    with st.container(gap="xsmall"):
        st.file_uploader(
            plain(label),
            accept_multiple_files=limit > 1,
            key=key,
            help=help,
            on_change=receive,
            args=(key,),
        )
        if shelf.problem:
            st.error(plain(shelf.problem), icon=":material/error:")
        if shelf.uploads:
            _contents(shelf, key, limit)
        if microphone:
            _microphone(f"{page.key(name)}/fold", f"{key}/microphone", receive)
        if shelf.uploads and page.lesson:
            st.caption("Set aside while a lesson is open.")
    return [] if page.lesson else list(shelf.uploads)


def _contents(shelf: _Shelf, key: str, limit: int) -> None:
    if limit == 1:
        label = f"Remove {plain(shelf.uploads[0].name)}"
        st.button(label, f"{key}/remove", on_click=shelf.keep_only, args=([],), icon=":material/close:")
        return
    by_name = {upload.name: upload for upload in shelf.uploads}
    st.multiselect(
        f"{len(by_name)} {'file' if len(by_name) == 1 else 'files'} kept",
        list(by_name),
        list(by_name),
        key=f"{key}/kept",
        help="Click a cross to remove a file. Further uploads are added to these.",
        on_change=lambda: shelf.keep_only([by_name[name] for name in st.session_state[f"{key}/kept"]]),
    )


def _microphone(fold_key: str, key: str, receive: Callable[[str, str], None]) -> None:
    fold = st.expander("Or use the microphone", key=fold_key, icon=":material/mic:", on_change="rerun")
    if fold.open:
        fold.audio_input(
            "Record",
            sample_rate=MICROPHONE_HZ,
            key=key,
            help="Browsers allow this on the server's own computer, or over HTTPS.",
            on_change=receive,
            args=(key, "microphone.wav"),
        )


def _shelve(page: Page, shelf: _Shelf, received: "list[UploadedFile]", limit: int, rename: str) -> None:
    problem = ""
    for file in received:
        try:
            if len(shelf.uploads) >= limit > 1:
                raise InputError(f"Only the first {limit:,} files were kept.")
            path = _write(page.visitor.folder, file)
            if limit == 1:
                shelf.keep_only([])
            _add(shelf, rename or file.name, path)
        except InputError as error:
            problem = str(error)
        _release(file)
    shelf.problem = problem
    shelf.generation += 1


def _write(folder: Path, file: "UploadedFile") -> Path:
    if file.size + sum(kept.stat().st_size for kept in folder.iterdir()) > MAX_VISITOR_BYTES:
        raise InputError(f"Your files may take {MAX_VISITOR_BYTES // 2**30} GB in all. Remove some first.")
    path = folder / secrets.token_hex(8)
    try:
        path.write_bytes(file.getvalue())
    except OSError as error:
        path.unlink(missing_ok=True)
        raise InputError(
            "The server has no disk space left for this file. Remove some files first."
        ) from error
    return path


def _add(shelf: _Shelf, name: str, path: Path) -> None:
    """The same file twice is kept once; another file of the same name gets a number."""
    by_name = {upload.name: upload for upload in shelf.uploads}
    stem, suffix, number = Path(name).stem, Path(name).suffix, 1
    while name in by_name:
        if filecmp.cmp(path, by_name[name].path, shallow=False):
            path.unlink()
            return
        number += 1
        name = f"{stem} ({number}){suffix}"
    shelf.uploads.append(Upload(name, path))


def _release(file: "UploadedFile") -> None:
    """Streamlit would hold the bytes until the visitor leaves, and has no public way to let them go."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    file.close()
