"""The worked example, which lies in the bundled locus."""

import textwrap

from deepepi_core.genome.sources import ExampleLocus

EXAMPLE_GENE = "KLHL22"
EXAMPLE_ENHANCERS = {"hg19": "chr22:20,772,351-20,772,850", "hg38": "chr22:20,418,061-20,418,560"}
EXAMPLE_VARIANTS = {"hg19": "chr22:20772597 C>T", "hg38": "chr22:20418307 C>T"}
_INTERVALS = {"enhancer": ("chr22", 20_772_350, 20_772_850), "promoter": ("chr22", 20_849_700, 20_850_700)}


def example_fasta(element: str) -> str:
    return f">example_{element}\n" + textwrap.fill(ExampleLocus().fetch(*_INTERVALS[element]) or "", 60)


def example_table(assembly: str, genes: bool = True) -> str:
    rows = [(EXAMPLE_ENHANCERS[assembly], gene) for gene in (EXAMPLE_GENE, "DGCR8", "RANBP1")]
    return "\n".join(["enhancer\tgene", *map("\t".join, rows)]) if genes else EXAMPLE_ENHANCERS[assembly]
