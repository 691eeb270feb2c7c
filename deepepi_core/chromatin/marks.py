"""The chromatin marks that the contact model reads."""

from deepepi_core.errors import DeepEPIError
from deepepi_core.inputs.tables import squash

MARKS = ("CTCF", "cohesin", "accessibility", "H3K27ac", "H3K4me3", "POLR2A")
ENCODE_TARGETS = dict(zip(MARKS, ("CTCF", "RAD21", "DNase-seq", "H3K27ac", "H3K4me3", "POLR2A"), strict=True))

_SPELLINGS = (
    {squash(mark): mark for mark in MARKS}
    | dict.fromkeys(("rad21", "smc3", "smc1", "smc1a"), "cohesin")
    | dict.fromkeys(("dnase", "dnaseseq", "dhs", "atac", "atacseq"), "accessibility")
    | dict.fromkeys(("pol2", "polii", "rnapii", "rnapol2", "rnapolii"), "POLR2A")
)


def parse_mark(name: str) -> str:
    if squash(name) not in _SPELLINGS:
        raise DeepEPIError(f"Unknown mark {name!r}. Choose from {', '.join(MARKS)} (RAD21, DNase and ATAC work too).")
    return _SPELLINGS[squash(name)]
