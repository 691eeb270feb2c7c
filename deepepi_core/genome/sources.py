"""Sequence on this machine: the example locus, a FASTA file or a 2bit file."""

import gzip
import hashlib
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol

from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import LENGTHS, standard_chromosome
from deepepi_core.paths import ASSETS, cache_folder

EXAMPLE_LOCUS = ("chr22", 20_000_000, 21_000_000)
EXAMPLE_FASTA = ASSETS / "example" / "locus.fa.gz"


class SequenceSource(Protocol):
    name: str

    def fetch(self, chrom: str, start: int, end: int) -> str | None:
        """The plus strand of an hg19 interval, or None where this source has nothing."""


@cache
def _example_sequence() -> str:
    return "".join(gzip.decompress(EXAMPLE_FASTA.read_bytes()).decode().splitlines()[1:])


class ExampleLocus:
    name = "the example locus"

    def fetch(self, chrom: str, start: int, end: int) -> str | None:
        locus_chrom, first, last = EXAMPLE_LOCUS
        if chrom != locus_chrom or start < first or end > last:
            return None
        return _example_sequence()[start - first : end - first]


class GenomeFile:
    """An hg19 FASTA (plain or BGZF) or 2bit file, whose chromosomes may go by any of their usual names."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        records = _two_bit_records(path) if path.suffix.lower() == ".2bit" else _fasta_records(path)
        self._records = {standard_chromosome(name): record for name, record in records.items()}
        self._lock = threading.Lock()  # one file handle serves every visitor
        _require_hg19(path, {chrom: len(record) for chrom, record in self._records.items()})

    def fetch(self, chrom: str, start: int, end: int) -> str | None:
        if chrom not in self._records:
            return None
        with self._lock:
            sequence = str(self._records[chrom][start:end])
        if len(sequence) != end - start:
            raise DeepEPIError(f"{self.name} is cut short or does not match its index. Delete its .fai and try again.")
        return sequence


def _two_bit_records(path: Path) -> Mapping[str, Any]:
    from Bio import SeqIO

    try:
        return {record.id: record.seq for record in SeqIO.parse(path.open("rb"), "twobit")}
    except (ValueError, RuntimeError) as error:
        raise DeepEPIError(f"{path} is not a whole 2bit file: {error}") from error


def _fasta_records(path: Path) -> Mapping[str, Any]:
    import pyfaidx

    with path.open("rb") as file:
        magic = file.read(16)
    if magic.startswith(b"\x1f\x8b") and magic[12:14] != b"BC":
        raise DeepEPIError(
            f"{path} is compressed with plain gzip, which cannot be read in pieces. Unpack it (gunzip {path.name}), "
            "recompress it with bgzip, or download hg19 on the Data page."
        )
    index = path
    if not Path(f"{path}.fai").exists():  # the user's folder may be read-only, so a new index goes to the cache
        stamp = f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}"
        index = cache_folder() / "indexes" / hashlib.sha256(stamp.encode()).hexdigest()[:16]
        index.parent.mkdir(parents=True, exist_ok=True)
    try:
        fasta = pyfaidx.Fasta(
            str(path), indexname=f"{index}.fai", gzi_indexname=f"{index}.gzi", rebuild=False, as_raw=True
        )
    except (pyfaidx.FastaIndexingError, pyfaidx.UnsupportedCompressionFormat, ValueError) as error:
        raise DeepEPIError(f"{path} is not a readable FASTA genome: {error}") from error
    return {record.name: record for record in fasta}


def _require_hg19(path: Path, lengths: dict[str, int]) -> None:
    present = [chrom for chrom in LENGTHS["hg19"] if chrom in lengths]
    if not present:
        raise DeepEPIError(f"{path} holds no human chromosome. DeepEPI needs hg19.")
    for chrom in present:
        if lengths[chrom] != LENGTHS["hg19"][chrom]:
            found = "hg38" if lengths[chrom] == LENGTHS["hg38"][chrom] else "not hg19"
            raise DeepEPIError(
                f"{path} is {found}: its {chrom} has {lengths[chrom]:,} bases, and hg19's has "
                f"{LENGTHS['hg19'][chrom]:,}. Sequence is always read from hg19, also for hg38 coordinates."
            )


@lru_cache(maxsize=4)
def _opened(path: Path, _modified: int) -> GenomeFile:
    return GenomeFile(path)


def open_genome_file(path: Path) -> GenomeFile:
    if not path.is_file():
        raise DeepEPIError(f"There is no genome file at {path}.")
    return _opened(path, path.stat().st_mtime_ns)
