"""Tables of genomic coordinates: finding the header and the data, and streaming them as text cells."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise

import pandas as pd

from deepepi_core.inputs.coordinates import BadCellError, is_chromosome, is_number, is_region
from deepepi_core.inputs.rows import SAMPLE_ROWS, Row, is_remark, read_rows
from deepepi_core.inputs.source import Source

CHUNK_ROWS = 50_000
_UNIT = re.compile(r"[-:=\s]*|[(\[].*[)\]]|bp|kb|hg\d+|text|str\w*|int\w*|float\w*", re.IGNORECASE)
_COORDINATE_WORD = re.compile(r"chr|start|end$|enh|prom|region|gene|anchor|seqnames|locus|^pos")


def squash(name: str) -> str:
    """A column's name without case or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def _is_data(cells: list[str]) -> bool:
    if is_remark(cells):
        return False
    numbers, names = sum(map(is_number, cells)), [cell for cell in cells if is_chromosome(cell)]
    like_bed = len(cells) >= 3 and is_number(cells[1]) and is_number(cells[2])
    # A bare chromosome such as 22 is a number too.
    return like_bed or any(map(is_region, cells)) or any(numbers - is_number(name) >= 2 for name in names)


@dataclass
class Table:
    source: Source
    names: list[str]
    """From the header, else `column_N`."""
    has_header: bool
    sample: list[list[str]]
    """The first rows of data."""
    rows: Iterator[Row]

    def find(self, *spellings: str) -> str | None:
        """The column with one of these squashed names, the earlier spellings first."""
        return next((name for spelling in spellings for name in self.names if squash(name) == spelling), None)

    def chunks(self) -> Iterator[pd.DataFrame]:
        """The data as text cells, indexed by line number."""
        width, count = len(self.names), 0
        while True:
            # One flat list, since keeping a list for each row sets the garbage collector going.
            lines: list[int] = []
            flat: list[str] = []
            for line, cells in islice(self.rows, CHUNK_ROWS):
                if len(cells) != width:
                    if "".join(cells[width:]).strip():
                        raise self.source.error(f"it has {len(cells)} cells, and earlier lines have {width}.", line)
                    cells = (cells + [""] * width)[:width]
                lines.append(line)
                flat += cells
            if not lines:
                return
            count += len(lines)
            if count > self.source.most_rows:
                raise self.source.error(f"it has more than the limit of {self.source.most_rows:,} rows. Split it.")
            columns = {name: pd.array(flat[position::width], dtype="str") for position, name in enumerate(self.names)}
            yield pd.DataFrame(columns, index=lines)


@contextmanager
def naming_lines(source: Source) -> Iterator[None]:
    """Add the file's name and the line to the error of a bad cell."""
    try:
        yield
    except BadCellError as error:
        raise source.error(str(error), error.row) from None


def _used_width(cells: list[str]) -> int:
    return max((position + 1 for position, cell in enumerate(cells) if cell), default=0)


def _merit(cells: list[str]) -> int:
    """How many coordinate columns a row names. Titles and units name none."""
    return sum(bool(_COORDINATE_WORD.search(name)) and not re.search(r"\d{6}", name) for name in map(squash, cells))


def _header_among(preamble: list[list[str]], first_data: list[str]) -> list[str] | None:
    wide = [cells for cells in preamble if sum(map(bool, cells)) >= min(3, max(2, sum(map(bool, first_data))))]
    if len(first_data) == 1:
        wide = [cells for cells in preamble if len(cells) == 1]
    named = [cells for cells in wide if not is_remark(cells) or (_merit(cells) >= 2 and len(cells) == len(first_data))]
    return max(reversed(named), key=_merit, default=None)


def _first_data_row(rows: list[list[str]]) -> int | None:
    """A title such as "Region: chr22:1-500" looks like data, but a wider header after it shows that it is none."""
    data = [position for position, cells in enumerate(rows) if _is_data(cells)]
    for title, later in pairwise(data[:4]):
        header = _header_among(rows[title + 1 : later], rows[later])
        if header and _merit(header) >= 2 and _used_width(header) > _used_width(rows[title]):
            return later
    return data[0] if data else None


def _is_spoiled_data(cells: list[str], first_data: list[str], after_header: bool) -> bool:
    """Whether a row above the first good one was meant as data, and so must not pass for a title or for units."""
    if is_remark(cells) or _used_width(cells) < _used_width(first_data):
        return False
    if is_chromosome(cells[0].split(":")[0]) and re.search(r"\d{4}", " ".join(cells)):
        return True
    return after_header and not _merit(cells) and not all(_UNIT.fullmatch(cell) for cell in cells)


def unique_names(names: list[str]) -> list[str]:
    unique: list[str] = []
    for position, name in enumerate(names, 1):
        name = name or f"column_{position}"
        while name in unique:
            name += f"_{position}"
        unique.append(name)
    return unique


def read_table(source: Source) -> Table:
    rows = read_rows(source, _is_data)
    opening = list(islice(rows, SAMPLE_ROWS))
    stripped = [[cell.strip() for cell in cells] for _, cells in opening]
    first = _first_data_row(stripped)
    if first is None:
        if not opening:
            raise source.error("it is empty.")
        raise source.error("no row of coordinates was found. A row looks like: chr22 20766000 20766500", opening[-1][0])
    header = _header_among(stripped[:first], stripped[first])
    after_header = stripped.index(header) + 1 if header and _merit(header) else first
    for position, cells in enumerate(stripped[:first]):
        if cells is not header and _is_spoiled_data(cells, stripped[first], position >= after_header):
            raise source.error("its positions cannot be read.", opening[position][0])
    sample = [cells for cells in stripped[first:] if _is_data(cells)]
    names = [header[0].lstrip("# "), *header[1:]] if header else []
    if header and stripped[first][0] == "1" and all(len(cells) == len(names) + 1 for cells in sample):
        names.insert(0, "row")  # R writes row names without a heading
    width = max(map(_used_width, [names, *sample]))
    raw_header = opening[stripped.index(header)][1] if header else None
    data = (
        row
        for row in chain(opening[first:], rows)
        if row[1] != raw_header and not (row[1][0][:1] in "#tb` " and is_remark(row[1]))
    )
    padded = [(cells + [""] * width)[:width] for cells in [names, *sample]]
    return Table(source, unique_names(padded[0]), header is not None, padded[1:], data)


def table_of(frame: pd.DataFrame, name: str = "the table") -> tuple[Table, pd.DataFrame]:
    """A caller's DataFrame as a table and its one chunk, so that it is read by the same rules as a file."""
    names = unique_names([str(column) for column in frame.columns])
    cells = frame.set_axis(names, axis=1).astype("str").fillna("").set_axis(pd.RangeIndex(1, len(frame) + 1))
    sample = cells.head(SAMPLE_ROWS).to_numpy().tolist()
    return Table(Source(name, b""), names, True, sample, iter(())), cells
