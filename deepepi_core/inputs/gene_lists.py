"""Lists of genes: one a line, several a line, or a column of a table."""

import re

from deepepi_core.inputs.layout import GENE_HEADINGS
from deepepi_core.inputs.rows import SAMPLE_ROWS, is_remark, read_rows
from deepepi_core.inputs.source import SourceLike, as_source
from deepepi_core.inputs.tables import squash


def read_gene_names(source: SourceLike) -> list[str]:
    """The distinct names as typed, in order."""
    source = as_source(source)
    rows = []
    for _, cells in read_rows(source, is_data=any):
        if not is_remark(cells):
            rows.append([cell.strip() for cell in cells])
        if len(rows) > source.most_rows:
            raise source.error(f"it has more than the limit of {source.most_rows:,} rows.")
    names = [cell for cells in rows for cell in cells]
    for position, cells in enumerate(rows[:SAMPLE_ROWS]):
        headings = [squash(cell) for cell in cells]
        if squash("".join(cells)) in GENE_HEADINGS:
            names = [cell for cells in rows[position + 1 :] for cell in cells]
            break
        column = next((headings.index(heading) for heading in GENE_HEADINGS if heading in headings), None)
        if column is not None and all(len(later) <= len(cells) for later in rows[position + 1 :]):
            names = [later[column] for later in rows[position + 1 :] if column < len(later)]
    names = [name.strip() for cell in names for name in re.split("[,;]", cell)]
    if not any(names):
        raise source.error("it names no gene.")
    return list(dict.fromkeys(filter(None, names)))
