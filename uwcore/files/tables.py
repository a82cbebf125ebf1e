"""Text tables and Excel workbooks, as recordings or as grids of numbers."""

import itertools
import re
from dataclasses import replace

import charset_normalizer
import numpy as np

from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.columns import RATE_NAME, as_recording, column_of
from uwcore.files.formats import Kind
from uwcore.files.source import File
from uwcore.files.stored import ChoiceError, StoredRecording
from uwcore.files.text import SEPARATORS, layout, parse_table
from uwcore.files.timebase import Timebase

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030"]
_MIN_ROW_SAMPLES = 16  # a shorter row is one sample of several channels
_STATED_RATE = re.compile(
    rf"(?<!\w)(?:{RATE_NAME})(?<!\Wrate)[\s_]*[(\[]?([km]?hz)?[)\]]?[\s:：=,;\"]+"
    r"(\d+(?:\.\d+)?(?:e\+?\d+)?)\s*([km]?(?:hz|sa?/s|sps))?(?=[\s,;\"]*$|[,;]?\s+[^\W\d]{4})",
    re.IGNORECASE,
)


def open_table(file: File, kind: Kind, sheets: list[str]) -> StoredRecording:
    text, separators = _text(file, kind, sheets)
    turned = _rows_as_columns(text, separators)
    table = parse_table(*(turned or (text, separators)))
    columns = [column_of(name, values) for name, values in zip(table.names, table.values.T, strict=True)]
    stated = _stated_rate(table.preamble)
    stored = as_recording(columns, len(table.values), stated, lambda row: f"line {table.lines[row]}")
    return replace(
        stored, notes=(*table.notes, *stored.notes), held_bytes=table.values.nbytes + table.lines.nbytes
    )


def table_matrix(file: File, kind: Kind, sheets: list[str]) -> np.ndarray:
    return parse_table(*_text(file, kind, sheets)).values


def _text(file: File, kind: Kind, sheets: list[str]) -> tuple[str, str]:
    """The table as text, and the separators that it may use."""
    if kind == "xlsx":
        return _sheet_text(file, sheets), "\t"
    limits.check_bytes(file.size, limits.MAX_TABLE_BYTES)
    match = charset_normalizer.from_bytes(file.head(), cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InputError(
            "The file is not audio, an array or a text table of a kind that can be read. "
            "Convert it to WAV, or save it as CSV in UTF-8."
        )
    return str(match).replace("\r\n", "\n").replace("\r", "\n").replace("−", "-"), SEPARATORS


def _sheet_text(file: File, wanted: list[str]) -> str:
    import openpyxl

    limits.check_archive(file, limits.MAX_TABLE_BYTES)
    with file.open() as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()
        filled = [
            name
            for name, sheet in sheets.items()
            if any(isinstance(v, int | float) for row in itertools.islice(sheet.values, 2000) for v in row)
        ] or list(sheets)
        wanted = wanted or filled
        if len(wanted) != 1 or wanted[0] not in sheets:
            raise ChoiceError(dict.fromkeys(filled, "sheet"), "sheet")
        return "\n".join(
            "\t".join("" if cell is None else " ".join(str(cell).replace('"', "'").split()) for cell in row)
            for row in sheets[wanted[0]].values
        )


def _rows_as_columns(text: str, separators: str) -> tuple[str, str] | None:
    """A table whose rows are its channels, turned over; None for any other."""
    head, dialect, pattern = layout(text, separators)
    if len(pattern) < max(_MIN_ROW_SAMPLES, sum(bool(line.strip()) for line in head) + 1):
        return None
    rows = [cells for cells in map(dialect.cells, head) if len(cells) > len(pattern) / 2]
    return "\n".join(map("\t".join, itertools.zip_longest(*rows, fillvalue=""))), "\t"


def _stated_rate(preamble: list[str]) -> Timebase | None:
    """A rate in a line such as "Sample rate: 48 kHz"."""
    for line in preamble:
        if found := _STATED_RATE.search(line):
            scale = {"k": 1e3, "m": 1e6}.get((found[1] or found[3] or " ")[0].lower(), 1)
            if (rate_hz := float(found[2]) * scale) > 0:
                return Timebase(rate_hz, f"The sample rate comes from the line “{line.strip()[:60]}”.")
    return None
