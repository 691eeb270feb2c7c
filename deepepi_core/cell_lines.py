"""The six bundled cell lines."""

import re

from deepepi_core.errors import DeepEPIError

DESCRIPTIONS = {
    "GM12878": "lymphoblastoid",
    "HUVEC": "umbilical vein endothelium",
    "HeLa-S3": "cervical carcinoma",
    "IMR90": "fetal lung fibroblast",
    "K562": "myeloid leukaemia",
    "NHEK": "epidermal keratinocyte",
}
CELL_LINES = tuple(DESCRIPTIONS)


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]|cells?$", "", name.strip().lower())


_SPELLINGS = {_squashed(name): name for name in CELL_LINES} | {"hela": "HeLa-S3", "huvecs": "HUVEC", "nheks": "NHEK"}


def parse_cell_line(name: str) -> str:
    """The standard name of a cell line typed in any case or punctuation."""
    if _squashed(name) not in _SPELLINGS:
        raise DeepEPIError(f"Unknown cell line {name!r}. Choose from {', '.join(CELL_LINES)}.")
    return _SPELLINGS[_squashed(name)]
