"""The bundled gene table, and finding a gene as people write it."""

import datetime
import difflib
import re
from functools import cache

import numpy as np
import pandas as pd

from deepepi_core.errors import DeepEPIError
from deepepi_core.paths import ASSETS

GENE_TABLE = ASSETS / "genes.parquet"
# A spreadsheet turns these families' symbols into dates.
_DATE_FAMILIES = {2: ("FEB",), 3: ("MARCH", "MARC"), 4: ("APR",), 9: ("SEPT", "SEP"), 10: ("OCT",), 12: ("DEC",)}
_DATE_FORMS = (
    "%d-%b",
    "%b-%d",
    "%d %b",
    "%d. %b",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%Y-%m-%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%d.%m.%Y",
)


class UnknownGeneError(DeepEPIError):
    pass


@cache
def genes() -> pd.DataFrame:
    """`symbol`, `chrom`, `start`, `end`, `strand`, `coding`, `tss`, and other names. The index numbers the genes."""
    table = pd.read_parquet(GENE_TABLE)
    return table.assign(tss=np.where(table["strand"] == "+", table["start"], table["end"] - 1))


@cache
def _names(column: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, names in enumerate(genes()[column].str.upper().tolist()):
        for name in names.split():
            found.setdefault(name, []).append(number)
    return found


def _lookup(name: str, columns: tuple[str, ...] = ("symbol", "gencode_symbol", "ensembl", "aliases")) -> list[int]:
    return next((_names(column)[name] for column in columns if name in _names(column)), [])


def _from_date(text: str) -> list[int]:
    numbers = []
    for form in _DATE_FORMS:
        try:
            date = datetime.datetime.strptime(
                "2000 " * ("y" not in form.lower()) + text, "%Y " * ("y" not in form.lower()) + form
            )
        except ValueError:
            continue
        for family in _DATE_FAMILIES.get(date.month, ()):
            numbers += _lookup(
                f"{family}{date.day}",
                ("gencode_symbol",) if date.month in (3, 9) else ("symbol", "gencode_symbol", "aliases"),
            )
    return list(dict.fromkeys(numbers))


def find_gene(name: str, suggest: bool = True) -> int:
    """The number of the gene with this symbol, former symbol or Ensembl id."""
    text = re.sub(r"^(ENSG\d+)\.\w+$", r"\1", name.strip().upper())
    numbers = _lookup(text) or (_from_date(text) if re.search(r"\d[-/. ]|[-/ ]\d", text) else [])
    table = genes()
    if len(numbers) > 1:
        numbers = [number for number in numbers if table["coding"].iat[number]] or numbers
    if len(numbers) == 1:
        return numbers[0]
    if numbers:
        options = [f"{row.symbol} ({row.chrom}:{row.tss + 1:,})" for row in table.loc[numbers[:4]].itertuples()]
        raise UnknownGeneError(f"{name!r} could be {' or '.join(options)}; give the one you mean, or its position")
    candidates = [symbol for symbol in _names("symbol") if symbol[0] == text[:1]] if suggest else []
    close = [
        table["symbol"].iat[_lookup(match)[0]] for match in difflib.get_close_matches(text[:30], candidates, 3, 0.7)
    ]
    raise UnknownGeneError(f"unknown gene {name[:40]!r}" + (f"; did you mean {' or '.join(close)}?" if close else ""))
