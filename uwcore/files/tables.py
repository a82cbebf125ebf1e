"""Text tables and Excel workbooks, as recordings or as grids of numbers."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import replace

import charset_normalizer
import numpy as np

from uwcore.errors import InputError
from uwcore.files import limits
from uwcore.files.columns import RATE_NAME, as_recording, column_of
from uwcore.files.formats import Kind
from uwcore.files.layout import Layout, find_layout
from uwcore.files.source import File
from uwcore.files.stored import ChoiceError, StoredRecording
from uwcore.files.text import parse_table
from uwcore.files.timebase import Timebase

# GB2312 is GBK's common characters. The whole of GBK would also match Western text: it holds "µs" and "°C".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb2312", "latin_1"]
_MIN_ROW_SAMPLES = 16  # a shorter row is one sample of several channels
_STATED_RATE = re.compile(
    rf"""(?<!\w) (?<![a-z][ ](?=rate)) (?:{RATE_NAME})  # but not "baud rate"
    [\s_]* [(\[]? (?P<before>[km]?hz)? [)\]]? [\s:：=,;"]+
    (?P<number> \d+ (?:\.\d+)? (?:e\+?\d+)? )
    (?: [\s,;]* (?P<after>[km]?(?:hz|sa?/s|sps))\b | [\s,;"]*$ )""",
    re.IGNORECASE | re.VERBOSE,
)


def open_table(file: File, kind: Kind, sheets: list[str]) -> StoredRecording:
    """Columns are channels, unless the table is wider than it is long."""
    text, layout = _load(file, kind, sheets)
    words = ("line", "column")
    if len(layout.pattern) >= max(_MIN_ROW_SAMPLES, sum(bool(line.strip()) for line in layout.head) + 1):
        text, words = _turned(layout), ("position", "row")
        table = replace(parse_table(text, find_layout(text, "\t"), words), preamble=layout.head)
    else:
        table = parse_table(text, layout, words)
    if len(table.values) < 2:
        raise InputError(
            "The file has only one short row of numbers. Choose a recording, or a table of samples."
        )
    columns = [column_of(name, values) for name, values in zip(table.names, table.values.T, strict=True)]
    stated = _stated_rate(table.preamble)
    stored = as_recording(columns, len(table.values), stated, lambda row: f"{words[0]} {table.lines[row]}")
    return replace(stored, notes=(*table.notes, *stored.notes), held=(table.values,))


def table_matrix(file: File, kind: Kind, sheets: list[str]) -> np.ndarray:
    """The numbers as they are laid out, without a first column of row numbers under an empty header."""
    table = parse_table(*_load(file, kind, sheets))
    numbered = len(table.names) > 1 and not table.names[0] and all(table.names[1:])
    return table.values[:, 1:] if numbered and (np.diff(table.values[:, 0]) == 1).all() else table.values


def _load(file: File, kind: Kind, sheets: list[str]) -> tuple[str, Layout]:
    text = _sheet_text(file, sheets) if kind == "xlsx" else _plain_text(file)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("−", "-").rstrip("\n\0\x1a")
    if re.match(r"\[\s*[-+]?\d", text) and text.endswith("]"):  # a list as Python, MATLAB or JSON writes it
        text = text[1:-1]
    return text, find_layout(text, "\t" if kind == "xlsx" else "\t;,| ")


def _plain_text(file: File) -> str:
    limits.check_bytes(file.size, limits.MAX_TABLE_BYTES)
    match = charset_normalizer.from_bytes(file.head(), cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise InputError(
            "The file is not audio, an array or a text table of a kind that can be read. "
            "Convert it to WAV, or save it as CSV in UTF-8."
        )
    return str(match)


def _sheet_text(file: File, wanted: list[str]) -> str:
    """A sheet as tab-separated text, so that one parser serves every table."""
    import openpyxl

    limits.check_archive(file, limits.MAX_WORKBOOK_BYTES)
    with file.open() as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # some programs write the wrong ones
        filled = [name for name, sheet in sheets.items() if _has_numbers(sheet.values)] or list(sheets)[:1]
        wanted = wanted or filled
        if len(wanted) != 1 or wanted[0] not in sheets:
            raise ChoiceError(dict.fromkeys(filled, ""), "sheet")
        return "\n".join(
            "\t".join("" if cell is None else " ".join(str(cell).replace('"', "'").split()) for cell in row)
            for row in sheets[wanted[0]].values
        )


def _has_numbers(rows: Iterable[tuple[object, ...]]) -> bool:
    return any(isinstance(cell, int | float) for row in itertools.islice(rows, 2000) for cell in row)


def _turned(layout: Layout) -> str:
    """The long rows of a table as tab-separated columns. A label before a row becomes a header."""
    rows = [
        cells
        for cells in map(layout.dialect.cells, layout.head)
        if sum(map(bool, cells)) >= _MIN_ROW_SAMPLES / 2
    ]
    rows = [cells for cells in rows if "n" in map(layout.dialect.kind, cells)]
    return "\n".join(map("\t".join, itertools.zip_longest(*rows, fillvalue="")))


def _stated_rate(preamble: list[str]) -> Timebase | None:
    """A rate in a line such as "Sample rate: 48 kHz". One that could be read in two ways is passed over."""
    for line in preamble:
        if found := _STATED_RATE.search(line[:200]):
            unit = (found["before"] or found["after"] or "").lower()
            rate_hz = float(found["number"]) * {"k": 1e3, "m": 1e6}.get(unit[:1], 1)
            grouped = rate_hz < 1000 and re.fullmatch(r"\d+\.\d{3}", found["number"])
            if rate_hz >= (1 if unit else 200) and not grouped:
                return Timebase(rate_hz, f"The sample rate comes from the line “{line.strip()[:60]}”.")
    return None
