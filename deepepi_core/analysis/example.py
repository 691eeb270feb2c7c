"""The worked example, which lies in the bundled locus."""

import textwrap

from deepepi_core.genome.sources import ExampleLocus

EXAMPLE_GENE = "ZNF74"
EXAMPLE_ENHANCERS = {"hg19": "chr22:20,811,001-20,811,500", "hg38": "chr22:20,456,714-20,457,213"}
EXAMPLE_VARIANTS = {"hg19": "chr22:20766400 G>A", "hg38": "chr22:20412110 G>A"}
_INTERVALS = {"enhancer": ("chr22", 20_811_000, 20_811_500), "promoter": ("chr22", 20_747_850, 20_748_850)}


def example_fasta(element: str) -> str:
    return f">example_{element}\n" + textwrap.fill(ExampleLocus().fetch(*_INTERVALS[element]) or "", 60)


def example_table(assembly: str, genes: bool = True) -> str:
    rows = [(EXAMPLE_ENHANCERS[assembly], gene) for gene in (EXAMPLE_GENE, "MED15", "DGCR8")]
    return "\n".join(["enhancer\tgene", *map("\t".join, rows)]) if genes else EXAMPLE_ENHANCERS[assembly]
