"""Rows of cells from text with any usual separator, or from a workbook."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from deepepi_core.inputs.coordinates import LOOSE_CELL
from deepepi_core.inputs.source import Source

Row = tuple[int, list[str]]
"""A line number and its cells."""

SAMPLE_ROWS = 500
_REMARK = re.compile(r"\s*(#|```|track(\s+\w+=|\s*$)|browser\s|sep=.\s*$)")
_COMMAS_INSIDE_POSITION = re.compile(r'^[^"]*?(?:\w\s*:\s*|^\w+ +)\d{1,3},\d{3}(?!\d)')


def is_remark(cells: list[str]) -> bool:
    return bool(_REMARK.match(cells[0])) or (cells[0] in ("track", "browser") and not "".join(cells[1:2]).isdigit())


def _split(source: Source, lines: Iterable[str], separator: str | None) -> Iterator[Row]:
    if separator is None:
        for number, line in enumerate(lines, 1):
            if cells := LOOSE_CELL.findall(line):
                yield number, [cell.strip('"') for cell in cells]
        return
    # A quotation mark in a comment must not open a cell.
    unquoted = (line.replace('"', "") if line[0] == "#" else line for line in lines)
    reader = csv.reader(unquoted, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if reader.line_num > number and any(cell.count(separator) > 3 and "\n" in cell for cell in cells):
                raise source.error(
                    "a quotation mark opens here and swallows the next rows. Close or remove it.", number
                )
            if "".join(cells).strip():
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise source.error(f"a cell cannot be read ({error}). Look for a stray quotation mark.", number) from error


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else str(value)


def _workbook_rows(source: Source, content: bytes, is_data: Callable[[list[str]], bool]) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > source.most_bytes:
                raise source.too_large()
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except (zipfile.BadZipFile, CalamineError) as error:
        raise source.error("this is not a readable .xlsx workbook.") from error
    filled = [
        name
        for name, rows in sheets.items()
        if any(is_data([_cell_text(value).strip() for value in row]) for row in rows[:SAMPLE_ROWS])
    ]
    if len(filled) > 1:
        raise source.error(f"several sheets hold data ({', '.join(filled)}). Save the one you mean by itself.")
    for number, row in enumerate(sheets[filled[0] if filled else workbook.sheet_names[0]], 1):
        cells = [_cell_text(value) for value in row]
        if "".join(cells).strip():
            yield number, cells


def read_rows(source: Source, is_data: Callable[[list[str]], bool]) -> Iterator[Row]:
    """The rows that are not empty, split on the separator under which most of the first lines pass `is_data`."""
    file = source.open()
    if file.peek(4).startswith(b"PK\x03\x04"):
        with file:
            return _workbook_rows(source, file.read(), is_data)
    lines = source.lines(file)
    sample = list(islice(lines, SAMPLE_ROWS))

    def data_lines(separator: str | None) -> int:
        if separator == "," and any(_COMMAS_INSIDE_POSITION.match(line) for line in sample[-3:]):
            return 0
        rows = (cells for line in sample for _, cells in _split(source, [line[:100_000]], separator))
        return sum(len(cells) > 1 and is_data([cell.strip() for cell in cells]) for cells in rows)

    counts = {separator: data_lines(separator) for separator in ("\t", ";", ",", None)}
    best = max(counts.values())
    # Spaces also split what tabs do, so they are the last resort; a single column needs no splitting.
    separator = next(separator for separator, count in counts.items() if count >= best / 2)
    return _split(source, chain(sample, lines), separator)
