"""The numbers in a text table, parsed by pandas."""

import io
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from uwcore.errors import InputError
from uwcore.files.dialect import Dialect
from uwcore.files.layout import Layout

if TYPE_CHECKING:
    import pandas as pd

_CLOCK = re.compile(r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T])?\d\d?:\d\d(:\d\d)?([.,]\d+)?(Z|[-+]\d\d:?\d\d)?")


@dataclass(frozen=True)
class Table:
    """`values` is (rows, columns), and `lines` holds each row's line number in the file."""

    names: list[str]
    values: np.ndarray
    lines: np.ndarray
    preamble: list[str]
    notes: list[str]


def parse_table(text: str, layout: Layout, words: tuple[str, str] = ("line", "column")) -> Table:
    """`words` are what messages call a row and a column, which differs for a table that was turned over."""
    line, column = words
    start = layout.first_row()
    preamble, names = layout.head[:start], layout.names(start)
    body, footer = layout.without_footer(text[sum(len(above) + 1 for above in preamble) :])
    frame = _frame(body, layout, start)
    lines = frame.index.to_numpy()
    notes = []
    if start > 1:
        notes.append(f"The numbers start at {line} {start + 1}.")
    if len(empty := np.flatnonzero(np.diff(lines) > 1)):
        notes.append(f"Empty rows were skipped, the first at {line} {lines[empty[0]] + 1}.")
    if footer:
        notes.append(f"The end of the table, from “{footer[:60]}”, was left out.")
    columns = {}
    for position, kind in enumerate(layout.pattern):
        cells = frame[position]
        label = f"{column} “{names[position]}”" if names[position] else f"{column} {position + 1}"
        if kind == "n":
            columns[position] = _numbers(cells, layout.dialect, line, label)
        elif (seconds := _clock_seconds(cells)) is not None:
            columns[position], names[position] = seconds, "clock time (s)"
        elif names[position] or cells.notna().any():
            reason = "it is mostly empty" if cells.isna().mean() > 0.5 else "it doesn't hold plain numbers"
            notes.append(f"{label[0].upper()}{label[1:]} was left out: {reason}.")
    values = np.stack(list(columns.values())).T
    return Table([names[position] for position in columns], values, lines, preamble, notes)


def _frame(body: str, layout: Layout, start: int) -> "pd.DataFrame":
    """The cells, indexed by line number, without the empty rows."""
    import pandas as pd

    dialect, width = layout.dialect, len(layout.pattern)
    columns = max(width + 1, len(dialect.cells(layout.head[start])))
    try:
        frame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            names=range(columns),
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        found = re.search(r"(?:line|row) (\d+)", str(error))
        place = f"Line {start + int(found[1])}" if found else "A line"
        raise InputError(f"{place} has more cells than the other rows, or an unclosed quote.") from error
    frame.index += start + 1
    frame = frame.dropna(how="all")
    for position in range(width, columns):
        if frame[position].dtype.kind in "if" and (extra := frame[position].first_valid_index()) is not None:
            raise InputError(f"Line {extra} has more numbers than the other rows. Give all the same columns.")
    return frame


def _numbers(cells: "pd.Series", dialect: Dialect, line: str, label: str) -> np.ndarray:
    import pandas as pd

    numbers = cells
    if cells.dtype.kind not in "iuf":
        text = cells.astype(str).str.strip()
        plain = text.str.replace(dialect.grouping, "", regex=True).str.replace(dialect.decimal, ".")
        valid = text.str.fullmatch(dialect.number.pattern, na=False)
        numbers = pd.to_numeric(plain.str.replace("[dD]", "e", regex=True).where(valid), errors="coerce")
    values = numbers.to_numpy(np.float64)
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values)))
        found = "a missing value" if pd.isna(cells.iloc[row]) else f"“{str(cells.iloc[row])[:40]}”"
        raise InputError(
            f"There is {found} at {line} {cells.index[row]}, {label}, where a plain number should be. "
            "Correct it, or cut the table there."
        )
    return values


def _clock_seconds(cells: "pd.Series") -> np.ndarray | None:
    """Times such as "2024-03-01 12:00:00.125" as seconds from the first; None for other text."""
    import pandas as pd

    if not _CLOCK.fullmatch(str(cells.iloc[0]).strip()):
        return None
    parts = cells.astype(str).str.extract(r"(?:(\d\d?):)?(\d\d?):(\d\d(?:[.,]\d+)?)")
    hours, minutes, seconds = (
        pd.to_numeric(parts[at].str.replace(",", ".")).to_numpy(float) for at in range(3)
    )
    times = np.unwrap(np.nan_to_num(hours) * 3600 + minutes * 60 + seconds, period=86_400)
    return (times - times[0]).round(9)
