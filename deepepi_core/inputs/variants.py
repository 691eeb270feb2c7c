"""Variants from a VCF, or typed as `chr22:20766400 G>A`."""

import re
from dataclasses import replace

import pandas as pd

from deepepi_core import limits
from deepepi_core.genome.chromosomes import LENGTHS, standard_chromosome
from deepepi_core.inputs.coordinates import parse_intervals
from deepepi_core.inputs.rows import is_remark, read_rows
from deepepi_core.inputs.source import Source, SourceLike, as_source
from deepepi_core.inputs.tables import naming_lines

_PLACE = r"(?P<chrom>[\w.]+?)[\s:_-]+(?:g\.)?(?P<pos>\d[\d,]*(?:\.0+)?)"
_VCF = re.compile(
    rf"{_PLACE}\t(?P<id>[^\t]*)\t(?P<ref>[ACGTN]+)\t(?P<alt>[ACGTN*.,]+|[^\t]*[<\[\]][^\t]*)(\t.*)?", re.I
)
_TYPED = re.compile(
    rf"{_PLACE}[\s:_-]*(?P<id>)(?P<ref>[ACGT]+)(?:\s*(?:->|>|→|/)\s*|[\s:_-]+)(?P<alt>[ACGT]+(?:[,/\t][ACGT]+)*)", re.I
)
_CONTIG = re.compile(r"##contig=<.*?ID=([\w.]+).*?length=(\d+)")


def _match(cells: list[str]) -> re.Match[str] | None:
    text = "\t".join(cell.strip() for cell in cells).strip()
    return _TYPED.fullmatch(text) or _VCF.fullmatch(text)


def _check_contig(source: Source, line: int, text: str, assembly: str) -> None:
    if contig := _CONTIG.match(text):
        chrom, length = standard_chromosome(contig[1]), int(contig[2])
        stated = [name for name, lengths in LENGTHS.items() if lengths.get(chrom) == length]
        if stated and assembly not in stated:
            raise source.error(
                f"its contig lengths are {stated[0]}'s, but {assembly} is chosen. Choose {stated[0]}.", line
            )


def read_variants(source: SourceLike, assembly: str, most: int = limits.FILE_VARIANTS) -> pd.DataFrame:
    """One row for each alternative allele: `chrom`, `pos` (from 1, as in VCF), `id`, `ref` and `alt`."""
    source = replace(as_source(source), most_rows=most)
    records: list[tuple[int, str, str, str, str, str]] = []
    for line, cells in read_rows(source, lambda cells: bool(_match(cells))):
        if is_remark(cells):
            _check_contig(source, line, ",".join(cells), assembly)
        elif match := _match(cells):
            alleles = re.split(r"[,/\t]", match["alt"].upper())
            records += [(line, match["chrom"], match["pos"], match["id"], match["ref"].upper(), alt) for alt in alleles]
            if len(records) > most:
                raise source.error(f"it has more than the limit of {most:,} variants. Filter or split it.")
        elif records or re.match(r"(?i)(chr)?(\d+|[xy])\b|rs\d", cells[0]):  # before the data, other text is a title
            raise source.error(f"{' '.join(cells)[:60]!r} is neither a VCF record nor like chr22:20766400 G>A.", line)
    if not records:
        raise source.error("it holds no variant. Give a VCF, or lines like chr22:20766400 G>A.")
    table = pd.DataFrame(records, columns=["line", "chrom", "pos", "id", "ref", "alt"]).set_index("line")
    with naming_lines(source):
        places = parse_intervals(table["chrom"], table["pos"], table["pos"])
    table = table.assign(chrom=places["chrom"], pos=places["start"], id=table["id"].replace(".", ""))
    return table.reset_index(drop=True)
