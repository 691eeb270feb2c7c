"""Which columns of a table hold its enhancers and its promoters."""

from dataclasses import dataclass
from itertools import product

from deepepi_core.inputs.coordinates import is_chromosome, is_number, is_region
from deepepi_core.inputs.tables import Table, squash

Columns = tuple[str, ...]
"""Chromosome, start and end, or one column of regions."""

_CHROM = ("chrom", "chr", "chromosome", "seqnames", "seqname")
_START = ("start", "chromstart", "begin", "from")
_END = ("end", "chromend", "stop", "to")
_SIDES = {
    "enhancer": ("enhancer", "enh", "e", "element", "1", "a", "anchor1", "left"),
    "promoter": ("promoter", "prom", "p", "tss", "2", "b", "anchor2", "right"),
}
_HICCUPS = {"enhancer": ("chr1", "x1", "x2"), "promoter": ("chr2", "y1", "y2")}
GENE_HEADINGS = (
    "gene", "genes", "genesymbol", "genesymbols", "symbol", "genename", "targetgene", "target", "geneid", "ensemblid",
    "ensemblgeneid", "hgncsymbol",
)  # fmt: skip


@dataclass(frozen=True)
class Layout:
    enhancer: Columns
    promoter: Columns
    """Empty where only the gene is given."""
    gene: str | None

    @property
    def columns(self) -> Columns:
        return tuple(dict.fromkeys(filter(None, (*self.enhancer, *self.promoter, self.gene))))

    def describe(self) -> str:
        promoter = f"promoters: {', '.join(self.promoter)}" if self.promoter else f"genes: {self.gene}"
        return f"enhancers: {', '.join(self.enhancer)}; {promoter}"


def _all_found(table: Table, *choices: tuple[str, ...]) -> Columns:
    found = [table.find(*spellings) for spellings in choices]
    return tuple(name for name in found if name) if all(found) else ()


def _named_end(table: Table, element: str) -> Columns:
    def either_order(side: str, fields: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for field in fields for name in (side + field, field + side))

    for side in _SIDES[element]:
        if found := _all_found(table, *(either_order(side, fields) for fields in (_CHROM, _START, _END))):
            return found
    regions = ["".join(words) for words in product(_SIDES[element][:2], ("", "s", "region", "coordinates", "name"))]
    region = table.find(*regions)
    if region and any(is_region(cells[table.names.index(region)]) for cells in table.sample):
        return (region,)
    return _all_found(table, *((name,) for name in _HICCUPS[element]))


def unlabelled_ends(table: Table, taken: Columns = ()) -> list[Columns]:
    """The intervals that plain names or the cells themselves reveal, from left to right."""
    plain = _all_found(table, _CHROM, _START, _END)
    ends = [plain] if plain and not set(plain) & set(taken) else []
    columns = list(zip(*table.sample, strict=True))
    free = [name not in taken and name not in plain for name in table.names]
    position = 0
    while position < len(columns):
        triple = columns[position : position + 3]
        if (
            len(triple) == 3
            and all(free[position : position + 3])
            and any(map(is_chromosome, triple[0]))
            and all(any(is_number(cell) and cell[0] != "-" for cell in column) for column in triple[1:])
        ):
            ends.append(tuple(table.names[position : position + 3]))
            position += 2
        elif free[position] and any(map(is_region, columns[position])):
            ends.append((table.names[position],))
        position += 1
    return sorted(ends, key=lambda end: table.names.index(end[0]))


def _gene_column(table: Table, enhancer: Columns) -> str | None:
    """With no heading to go by, the column of words right beside the enhancer."""
    first, last = table.names.index(enhancer[0]), table.names.index(enhancer[-1])
    for position in (last + 1, first - 1):
        if 0 <= position < len(table.names) and any(cells[position][:1].isalpha() for cells in table.sample):
            return table.names[position]
    return None


def pair_layout(table: Table) -> Layout:
    enhancer, promoter = _named_end(table, "enhancer"), _named_end(table, "promoter")
    spare = unlabelled_ends(table, taken=enhancer + promoter)
    # Where only a part of the headings is understood, they still tell the order.
    spare.sort(key=lambda end: any(word in squash(end[0]) for word in ("prom", "tss")))
    enhancer = enhancer or (spare.pop(0) if spare else ())
    promoter = promoter or (spare.pop(0) if spare else ())
    gene = table.find(*GENE_HEADINGS)
    if enhancer and not promoter and not gene:
        gene = table.find("promoter", "promoters") if table.has_header else _gene_column(table, enhancer)
    if not enhancer or not (promoter or gene):
        raise table.source.error(
            f"no {'promoter or gene' if enhancer else 'enhancer'} column was found. Give six BEDPE columns, two "
            "regions a line, or a header such as enhancer_chrom, enhancer_start, enhancer_end, gene."
        )
    return Layout(enhancer, promoter, gene)
