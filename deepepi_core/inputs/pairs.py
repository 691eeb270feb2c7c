"""The one table of pairs that every page and command starts from.

Its columns are the six coordinates, `gene` and `note`, then the user's own. A promoter given only as a gene has an
empty chromosome until the cell line is known.
"""

from collections.abc import Iterator

import pandas as pd

from deepepi_core.genome.intervals import PAIR, columns_of
from deepepi_core.inputs.coordinates import BadCellError, match_region, parse_intervals, parse_regions
from deepepi_core.inputs.layout import Columns, Layout, pair_layout
from deepepi_core.inputs.source import SourceLike, as_source
from deepepi_core.inputs.tables import Table, naming_lines, read_table, squash, table_of

PAIR_COLUMNS = [*PAIR, "gene", "note"]
_RESERVED = {*PAIR_COLUMNS, "distance", "cell_line", "assembly", "enhancer_sequence", "promoter_sequence"} | {
    "deepepi_score", "dna2vec_score", "ep2vec_score", "contact_score", "contact_percentile",
}  # fmt: skip
_LABELS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "positive": 1, "0": 0, "0.0": 0, "false": 0, "no": 0, "negative": 0}


def intervals_in(cells: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    fields = [cells[name].str.strip() for name in columns]
    return parse_regions(fields[0]) if len(fields) == 1 else parse_intervals(*fields[:3])


def user_columns(cells: pd.DataFrame, used: Columns) -> pd.DataFrame:
    """The columns not `used`; one that a result column would overwrite is kept as `input_NAME`."""
    extra = cells.drop(columns=list(used))
    names = {}
    for name in extra.columns:
        if name in _RESERVED:
            names[name] = f"input_{name}"
            while names[name] in extra.columns:
                names[name] = f"input_{names[name]}"
    return extra.rename(columns=names)


def _pairs_in(cells: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    genes = cells[layout.gene].str.strip() if layout.gene else pd.Series("", index=cells.index, dtype="str")
    placed = pd.Series(bool(layout.promoter), index=cells.index)
    if len(layout.promoter) == 1:  # a column of promoters may mix regions and genes
        text = cells[layout.promoter[0]].str.strip()
        placed = text.map({cell: ":" in cell or bool(match_region(cell)) for cell in text.unique()}).astype(bool)
        genes = genes.where(placed | (text == ""), text)
    elif layout.promoter:
        placed = cells[layout.promoter[0]].str.strip() != ""
    if not (placed | (genes != "")).all():
        raise BadCellError((placed | (genes != "")).idxmin(), "it has an enhancer but no promoter or gene.")
    promoters = pd.DataFrame({"chrom": "", "start": 0, "end": 0}, index=cells.index)
    if placed.any():
        promoters = pd.concat([intervals_in(cells[placed], layout.promoter), promoters[~placed]]).sort_index()
    enhancers = intervals_in(cells, layout.enhancer)
    ends = [enhancers.set_axis(columns_of("enhancer"), axis=1), promoters.set_axis(columns_of("promoter"), axis=1)]
    extra = user_columns(cells, layout.columns)
    return pd.concat([*ends, pd.DataFrame({"gene": genes, "note": ""}), extra], axis=1)


def _stream(table: Table) -> Iterator[pd.DataFrame]:
    layout = pair_layout(table)
    for cells in table.chunks():
        with naming_lines(table.source):
            yield _pairs_in(cells, layout)


def stream_pairs(source: SourceLike) -> Iterator[pd.DataFrame]:
    """The pairs in chunks, indexed by line number."""
    return _stream(read_table(as_source(source)))


def read_pairs(source: SourceLike) -> pd.DataFrame:
    """Read BEDPE, a table with a header, or two regions a line, as text, gzip or .xlsx."""
    return pd.concat(stream_pairs(source), ignore_index=True)


def describe_pairs(source: SourceLike) -> str:
    """How the columns are understood."""
    table = read_table(as_source(source))
    return f"{'Header found' if table.has_header else 'No header'}. Columns read as {pair_layout(table).describe()}."


def pairs_from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A caller's table, read by the same rules as a file. Its other columns keep their types."""
    table, cells = table_of(frame)
    if frame.empty:
        raise table.source.error("it is empty.")
    layout = pair_layout(table)
    with naming_lines(table.source):
        pairs = _pairs_in(cells, layout)[PAIR_COLUMNS].reset_index(drop=True)
    typed = frame.set_axis(cells.columns, axis=1).reset_index(drop=True)
    return pairs.join(user_columns(typed, layout.columns))


def read_labelled_pairs(source: SourceLike) -> pd.DataFrame:
    """Pairs with a `label` of 1 or 0, from a column so named or from the last one."""
    source = as_source(source)
    pairs = pd.concat(stream_pairs(source))
    extra = list(pairs.columns[len(PAIR_COLUMNS) :])
    named = [name for name in extra if squash(name) in ("label", "labels", "interacts", "class", "y")]
    if not extra:
        raise source.error("it has no label column. Add one named label, with 1 for a contact and 0 for none.")
    column = named[0] if named else extra[-1]
    labels = pairs[column].str.strip().str.lower().map(_LABELS)
    if labels.isna().any():
        line = labels.isna().idxmax()
        raise source.error(f"the label {pairs[column][line]!r} in {column} is neither 1 nor 0.", int(line))
    return pairs.drop(columns=column).assign(label=labels.astype(int)).reset_index(drop=True)
