"""The tables of motifs and TF pairs for whole cell lines."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import pandas as pd

from deepepi_core.paths import RESULTS

BUNDLED_TABLES = RESULTS / "interpretation"
TOP_CELLS = (5, 6, 7, 8)
DEFAULT_TOP_CELLS = 8


@dataclass(frozen=True, eq=False)
class Interpretation:
    motifs: pd.DataFrame
    """One row for each cell line, element and filter."""
    tfs: pd.DataFrame
    """One row for each cell line, element and named TF: its frequency and its ENCODE check."""
    tf_pairs: pd.DataFrame
    """For each cell line and each number of `top_cells`."""
    ctcf: pd.DataFrame
    support: pd.DataFrame
    """BioGRID's word on every pair of the named TFs."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for field in fields(self):
            getattr(self, field.name).to_parquet(folder / f"{field.name}.parquet", index=False, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> "Interpretation":
        return cls(*(pd.read_parquet(folder / f"{field.name}.parquet") for field in fields(cls)))

    def motif_table(self, cell_lines: Sequence[str]) -> pd.DataFrame:
        """The motifs with their TF's ENCODE check."""
        checks = self.tfs.drop(columns=["frequency", "sites_per_kb"])
        table = self.motifs[self.motifs["cell_line"].isin(cell_lines)].merge(checks, how="left")
        return table.fillna({"encode": "", "assayed_as": ""})

    def tf_pair_table(self, cell_lines: Sequence[str], top_cells: int = DEFAULT_TOP_CELLS) -> pd.DataFrame:
        pairs = self.tf_pairs[self.tf_pairs["top_cells"] == top_cells]
        lines = pairs.groupby(["enhancer_tf", "promoter_tf"])["cell_line"]
        pairs = pairs.assign(cell_line_count=lines.transform("size"), cell_lines=lines.transform(", ".join))
        return pairs[pairs["cell_line"].isin(cell_lines)].merge(self.support, how="left")


@cache
def bundled_interpretation() -> Interpretation:
    return Interpretation.load(BUNDLED_TABLES)


@cache
def bundled_table(name: str) -> pd.DataFrame:
    """`controls` (the TF pairs of another seed and of shuffled labels) or `ep2vec_motifs`."""
    return pd.read_parquet(BUNDLED_TABLES / f"{name}.parquet")


def meme_text(motifs: pd.DataFrame) -> str:
    """The motifs that have sites, in MEME's minimal format."""
    lines = ["MEME version 4", "", "ALPHABET= ACGT", "", "strands: + -", ""]
    lines += ["Background letter frequencies", "A 0.25 C 0.25 G 0.25 T 0.25", ""]
    for motif in motifs[motifs["sites"] > 0].itertuples():
        name = "_".join(f"{motif.cell_line} {motif.motif_id}".split())
        e_value = motif.e_value if motif.tf else 1
        lines.append(f"MOTIF {name} {'_'.join(motif.tf.split()) or 'unmatched'}")
        lines.append(f"letter-probability matrix: alength= 4 w= {motif.width} nsites= {motif.sites} E= {e_value:.3g}")
        rows = motif.matrix.reshape(-1, 4)
        lines += [" ".join(f"{share:.6f}" for share in row / row.sum()) for row in rows] + [""]
    return "\n".join(lines) + "\n"


def edge_list(tf_pairs: pd.DataFrame) -> pd.DataFrame:
    """Under the column names that Cytoscape's network import recognises."""
    names = {"enhancer_tf": "source", "biogrid": "interaction", "promoter_tf": "target"}
    return tf_pairs[[*names, "cell_line", "attention", "count", "loci", "enrichment", "fdr"]].rename(columns=names)
