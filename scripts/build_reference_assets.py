"""Rebuild assets/genes.parquet and assets/example/locus.fa.gz. docs/data.md says where the three inputs come from."""

import argparse
import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from deepepi_core.genome.chromosomes import CHROMOSOMES
from deepepi_core.genome.genes import GENE_TABLE
from deepepi_core.genome.sources import EXAMPLE_FASTA


def gene_table(gencode_parquet: Path, ncbi_sqlite: Path) -> pd.DataFrame:
    gencode = pd.read_parquet(gencode_parquet)
    genes = pd.DataFrame(
        {
            "gencode_symbol": gencode["gene_name"].astype(str),
            "chrom": gencode["_labels"].astype(str),
            "start": gencode["_starts"].astype(int) - 1,
            "end": gencode["_ends"].astype(int),
            "strand": gencode["Strand"].astype(str),
            "coding": gencode["gene_type"] == "protein_coding",
        }
    )
    genes = genes[genes["chrom"].isin(CHROMOSOMES)]
    # The pseudoautosomal genes are listed twice.
    genes = genes[
        ~((genes["chrom"] == "chrY") & genes["gencode_symbol"].isin(genes["gencode_symbol"][genes["chrom"] == "chrX"]))
    ]
    with closing(sqlite3.connect(ncbi_sqlite)) as database:
        symbols = pd.read_sql("select _id, symbol from gene_info", database).set_index("_id")["symbol"]
        aliases = pd.read_sql("select _id, alias_symbol from alias", database)
        ensembl = pd.read_sql("select _id, ensembl_id from ensembl", database)
        chromosomes = pd.read_sql("select _id, 'chr' || chromosome as chrom from chromosomes", database)
    # A name counts only on the same chromosome: as today's symbol, else as the alias of a single unclaimed gene.
    current = (
        symbols.rename("gencode_symbol").reset_index().merge(chromosomes).drop_duplicates(["gencode_symbol", "chrom"])
    )
    claimed = genes.merge(current)["_id"]
    former = (
        aliases[~aliases["_id"].isin(claimed)].rename(columns={"alias_symbol": "gencode_symbol"}).merge(chromosomes)
    )
    former = former.drop_duplicates().drop_duplicates(["gencode_symbol", "chrom"], keep=False)
    genes = genes.merge(pd.concat([current, former]).drop_duplicates(["gencode_symbol", "chrom"]), how="left")
    shared = genes.groupby("_id")["gencode_symbol"].transform("nunique") > 1
    ncbi = genes.pop("_id").mask(shared)
    genes.insert(0, "symbol", ncbi.map(symbols).fillna(genes["gencode_symbol"]))
    genes["ensembl"] = ncbi.map(ensembl.groupby("_id")["ensembl_id"].agg(" ".join)).fillna("")
    one_word = aliases[~aliases["alias_symbol"].str.contains(" ")]
    genes["aliases"] = ncbi.map(one_word.groupby("_id")["alias_symbol"].agg(" ".join)).fillna("")
    return genes.sort_values(["chrom", "start", "symbol"], ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("gencode_parquet", "ncbi_sqlite", "locus_fasta"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    gene_table(arguments.gencode_parquet, arguments.ncbi_sqlite).to_parquet(GENE_TABLE, compression="zstd")
    lines = [">chr22:20000001-21000000 GRCh37", *arguments.locus_fasta.read_text().splitlines()[1:]]
    EXAMPLE_FASTA.write_bytes(gzip.compress("\n".join(lines).encode() + b"\n", mtime=0))


if __name__ == "__main__":
    main()
