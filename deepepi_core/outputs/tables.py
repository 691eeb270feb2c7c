"""Writing result tables, chunk by chunk, as TSV, CSV, Excel, BEDPE or a UCSC interact track."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, cast

import numpy as np
import pandas as pd

from deepepi_core import limits
from deepepi_core.atomic import atomic_path
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.intervals import ELEMENTS, PAIR

FORMATS = {"tsv": "TSV", "csv": "CSV", "xlsx": "Excel", "bedpe": "BEDPE", "interact": "UCSC interact"}
TRACK_FORMATS = ("bedpe", "interact")
_FORMULA = r"\s*(=|[-+@]\s*[^\s])"
_NUMBER = r"\s*[-+]?[\d.,]+([eE][-+]?\d+)?%?\s*"


def _defused(cells: pd.Series) -> pd.Series:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if not (pd.api.types.is_string_dtype(cells) or cells.dtype == object):
        return cells
    text = cells.astype("str")
    risky = text.str.match(_FORMULA, na=False)
    return text.mask(risky & ~text.str.fullmatch(_NUMBER, na=False), "'" + text) if risky.any() else cells


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    return table.round(
        {
            name: 6 if name.endswith(("score", "change")) else 3
            for name in table
            if name.endswith(("_score", "_change", "_percentile"))
        }
    )


def _delimited(chunks: Iterable[pd.DataFrame], separator: str) -> Iterator[str]:
    for number, chunk in enumerate(chunks):
        safe = pd.DataFrame({name: _defused(cells) for name, cells in chunk.items()})
        header = _defused(pd.Series(chunk.columns, dtype="str")).tolist() if number == 0 else False
        yield safe.to_csv(sep=separator, index=False, header=header, lineterminator="\n")


def _one_word(cells: pd.Series) -> pd.Series:
    return _defused(cells.astype("str").fillna("").str.replace(r'[\s"<>]+', "_", regex=True).replace("", "."))


def _track_score(chunk: pd.DataFrame) -> pd.Series:
    """The contact score where there is one, since that is the one to rank by."""
    if not set(PAIR) <= set(chunk.columns):
        raise DeepEPIError("This result has no coordinates, so it cannot be a track. Choose TSV, CSV or Excel.")
    names = [name for name in chunk.columns if name.endswith("_score")]
    return chunk["contact_score" if "contact_score" in names else names[0]]


def _track_lines(table: pd.DataFrame) -> str:
    return table.to_csv(sep="\t", index=False, header=False, na_rep=".", lineterminator="\n", quoting=csv.QUOTE_NONE)


def _bedpe(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    for number, chunk in enumerate(chunks):
        score = _track_score(chunk)
        ends = {name: _one_word(chunk[name]) if name.endswith("chrom") else chunk[name].fillna(-1) for name in PAIR}
        fixed = pd.DataFrame(ends | {"name": _one_word(chunk["gene"]), "score": score, "strand1": ".", "strand2": "."})
        extra = chunk.drop(columns=[*PAIR, "gene"])
        for name in extra.select_dtypes(["str", "object"]):
            extra[name] = _defused(
                extra[name].astype("str").str.replace(r'[\t\r\n"]', " ", regex=True).replace("", ".")
            )
        if number == 0:
            names = ["chrom1", "start1", "end1", "chrom2", "start2", "end2", *fixed.columns[6:], *extra.columns]
            yield "#" + "\t".join(re.sub(r"\s", " ", name) for name in names) + "\n"
        yield _track_lines(pd.concat([fixed, extra], axis=1))


def _interact(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    """Only links that can be drawn: on one chromosome, and either scored or too close to score."""
    started = False
    for chunk in chunks:
        score = _track_score(chunk)
        if len(chunk) and not started:
            assembly, started = chunk["assembly"].iloc[0], True
            yield (
                f'track type=interact name="DeepEPI" description="DeepEPI {score.name} ({assembly}); orange: too close '
                f'for loop calls" db={assembly} useScore=on maxHeightPixels=200:100:50 visibility=full\n'
            )
        close = score.isna() & chunk["note"].str.contains("too close")
        drawn = (score.notna() | close) & chunk["distance"].notna()
        links, score, close = chunk[drawn], score[drawn].fillna(0), close[drawn]
        columns = [
            links["enhancer_chrom"],
            np.minimum(links["enhancer_start"], links["promoter_start"]),
            np.maximum(links["enhancer_end"], links["promoter_end"]),
            _one_word(links["gene"]),
            (score * 1000).round().astype(int).mask(close, 1000),
            score,
            _one_word(links["cell_line"]),
            close.map({True: "#E69F00", False: "0"}),
        ]
        for element, name in zip(ELEMENTS, ("enhancer", _one_word(links["gene"])), strict=True):
            columns += [links[f"{element}_{field}"] for field in ("chrom", "start", "end")] + [name, "."]
        yield _track_lines(pd.DataFrame(dict(enumerate(columns))))


def _workbook(chunks: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as workbook:
        sheet, row = workbook.add_worksheet("DeepEPI"), 0
        sheet.freeze_panes(1, 0)
        for chunk in chunks:
            if row + len(chunk) > limits.EXCEL_ROWS:
                raise DeepEPIError(f"Excel holds at most {limits.EXCEL_ROWS:,} rows. Choose TSV or CSV.")
            rows = (
                chunk.replace([np.inf, -np.inf], np.nan).astype(object).where(chunk.notna(), None).to_numpy().tolist()
            )
            for cells in rows if row else [chunk.columns.tolist(), *rows]:
                for column, cell in enumerate(cells):
                    if cell is not None and cell != "":  # write() would take "{=...}" for a formula
                        (sheet.write_string if isinstance(cell, str) else sheet.write)(row, column, cell)
                row += 1


def write_table(chunks: Iterable[pd.DataFrame], file: IO[bytes], form: str) -> None:
    chunks = map(_rounded, chunks)
    if form == "xlsx":
        _workbook(chunks, file)
        return
    pieces = {"bedpe": _bedpe(chunks), "interact": _interact(chunks), "csv": _delimited(chunks, ",")}
    for piece in pieces.get(form) or _delimited(chunks, "\t"):
        file.write(piece.encode())


def table_bytes(chunks: pd.DataFrame | Iterable[pd.DataFrame], form: str = "tsv") -> bytes:
    buffer = io.BytesIO()
    write_table([chunks] if isinstance(chunks, pd.DataFrame) else chunks, buffer, form)
    return buffer.getvalue()


def format_of(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.lstrip(".")
    form = {"txt": "tsv", "": "tsv"}.get(suffix, suffix)
    if form not in FORMATS:
        raise DeepEPIError(f"{path}: the suffix picks the format. Use one of .{', .'.join(FORMATS)}.")
    return form


def save_table(chunks: pd.DataFrame | Iterable[pd.DataFrame], path: str | Path) -> None:
    """Write a result in the format of the path's suffix. The file appears only once it is whole."""
    path = Path(path).expanduser()
    form = format_of(path)
    if path.is_dir():
        raise DeepEPIError(f"{path} is a folder. Give the name of a file.")
    with atomic_path(path) as scratch, (gzip.open if path.suffix == ".gz" else open)(scratch, "wb") as file:
        write_table([chunks] if isinstance(chunks, pd.DataFrame) else chunks, cast(IO[bytes], file), form)
