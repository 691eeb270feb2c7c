"""A cell type's chromatin as the contact model sees it, and the six that are bundled."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pandas as pd

from deepepi_core.chromatin.marks import MARKS
from deepepi_core.paths import ASSETS

CHROMATIN_FOLDER = ASSETS / "chromatin"
# The commonest width of each line's loop anchors: a property of its Hi-C experiment, the same for every pair.
HI_C_RESOLUTION = {"GM12878": 5000, "HUVEC": 25_000, "HeLa-S3": 25_000, "IMR90": 10_000, "K562": 10_000, "NHEK": 25_000}
_TABLES = ("tracks", "anchors", "enhancers", "promoters")


@dataclass(frozen=True, eq=False)
class Chromatin:
    """Positions are on the genome-wide axis and sorted; strengths run from 0 to 1."""

    name: str
    tracks: dict[str, pd.DataFrame]
    """For each mark but CTCF: `position`, `strength`."""
    anchors: pd.DataFrame
    """CTCF sites: `position`, `strength`, `strand`, `motif`, and the other lines' `usual_ctcf` and `usual_cohesin`."""
    enhancers: pd.DataFrame
    """Candidates: `position`, `activity`."""
    promoters: pd.DataFrame
    """Active promoters: `position`, `gene` (its number in the gene table)."""
    bundled: bool = False

    @property
    def marks(self) -> tuple[str, ...]:
        return tuple(mark for mark in MARKS if mark == "CTCF" or mark in self.tracks)

    @property
    def resolution(self) -> float:
        return HI_C_RESOLUTION[self.name] if self.bundled else float("nan")

    def as_new_type(self, marks: Iterable[str]) -> "Chromatin":
        """With CTCF and these marks only, and nothing known of its Hi-C experiment."""
        return replace(self, tracks={mark: self.tracks[mark] for mark in marks if mark in self.tracks}, bundled=False)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tracks = pd.concat(self.tracks, names=["mark"]).reset_index(level=0)
        for name, table in zip(_TABLES, (tracks, self.anchors, self.enhancers, self.promoters), strict=True):
            table.to_parquet(
                folder / f"{name}.parquet",
                index=False,
                compression="zstd",
                compression_level=19,
                use_dictionary=[column for column in table.columns if column != "position"],
                column_encoding={"position": "DELTA_BINARY_PACKED"},
            )


@cache
def bundled_chromatin(cell_line: str) -> Chromatin:
    tracks, anchors, enhancers, promoters = (
        pd.read_parquet(CHROMATIN_FOLDER / cell_line / f"{name}.parquet", read_dictionary=["mark"]) for name in _TABLES
    )
    by_mark = {str(mark): track.drop(columns="mark").reset_index(drop=True) for mark, track in tracks.groupby("mark")}
    return Chromatin(cell_line, by_mark, anchors, enhancers, promoters, bundled=True)
