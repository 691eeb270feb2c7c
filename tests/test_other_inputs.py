"""Genes, cell lines, sequences, peaks and variants as people write them."""

import gzip

import pytest

from deepepi_core.cell_lines import parse_cell_line
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.genes import find_gene, genes
from deepepi_core.inputs.fasta import read_sequence_pairs, read_sequences
from deepepi_core.inputs.gene_lists import read_gene_names
from deepepi_core.inputs.peaks import read_peaks
from deepepi_core.inputs.variants import read_variants
from tests.helpers import text


@pytest.mark.parametrize(
    ("typed", "symbol"),
    [
        (" myc ", "MYC"),
        ("ENSG00000136997", "MYC"),
        ("ensg00000136997.14", "MYC"),
        ("HER2", "ERBB2"),
        ("SEPT9", "SEPTIN9"),
        ("9-Sep", "SEPTIN9"),
        ("2024-03-07", "MARCHF7"),
    ],
)
def test_gene_names(typed, symbol):
    assert genes()["symbol"][find_gene(typed)] == symbol


@pytest.mark.parametrize(("typed", "message"), [("GATAA1", "did you mean GATA1"), ("1-Mar", "could be M.* or M")])
def test_doubtful_gene_names_are_not_guessed(typed, message):
    with pytest.raises(DeepEPIError, match=message):
        find_gene(typed)


@pytest.mark.parametrize(
    "content", ["MYC\nTP53\n", "MYC, TP53; MYC", "Gene symbol\n\nMYC\r\nTP53", "Hits\nlogFC,Gene\n1.5,MYC\n2,TP53"]
)
def test_gene_lists(content):
    assert read_gene_names(text(content)) == ["MYC", "TP53"]


def test_cell_lines():
    assert [parse_cell_line(name) for name in ("hela", "IMR-90", " k562 cells")] == ["HeLa-S3", "IMR90", "K562"]
    with pytest.raises(DeepEPIError, match="Choose from GM12878"):
        parse_cell_line("HepG2")


@pytest.mark.parametrize(
    "content",
    ["ACGTNNACGT", ">a\nacgt\nRYac\n\ngt\n", "  1 ACGU NN\n  7 ACGU\n//", "My enhancer\n>a\r\nACGT-NN-ACGT\r\n"],
)
def test_sequences(content):
    assert read_sequences(text(content))["sequence"].tolist() == ["ACGTNNACGT"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(">p\nMEEPQSDPSVEPPLSQETF", "Protein"), (" \n", "empty"), ("A" * 100_001, "limit")],
    ids=range(3),
)
def test_unusable_sequences(content, message):
    with pytest.raises(DeepEPIError, match=message):
        read_sequences(text(content))


def test_two_fasta_files_pair_in_order_or_one_with_all():
    two, three = text(">a\nAA\n>b\nCC"), text(">x\nA\n>y\nC\n>z\nG")
    assert read_sequence_pairs(two, two)["promoter_name"].tolist() == ["a", "b"]
    assert read_sequence_pairs(text("TT"), three)["enhancer_sequence"].tolist() == ["TT"] * 3
    with pytest.raises(DeepEPIError, match="3 sequences for 2 enhancers"):
        read_sequence_pairs(two, three)


@pytest.mark.parametrize(
    ("content", "summits", "signals"),
    [
        ("chr1\t100\t300\nchr2\t500\t600\nchrM\t1\t9\n", [200, 550], [200, 100]),
        ("track x=1\n1 100 300 a 7\n2 500 600 b 9\n", [200, 550], [7, 9]),
        ("chr1\t100\t300\t.\t0\t.\t5.5\t-1\t-1\t20\nchr2\t500\t600\t.\t0\t.\t8\t-1\t-1\t-1\n", [120, 550], [5.5, 8]),
        ("Chr;Start;End;Signal\n1;100;300;5,5\n2;500;600;8\n", [200, 550], [5.5, 8]),
    ],
    ids=["BED3", "BED5", "narrowPeak", "spreadsheet"],
)
def test_peaks(content, summits, signals):
    peaks = read_peaks(text(content))
    assert (peaks["summit"].tolist(), peaks["signal"].tolist()) == (summits, signals)


VCF = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n22\t20766400\t.\tG\tA,GTT\t.\t.\tA=1;B=2\n"


@pytest.mark.parametrize(
    "content", [VCF, gzip.compress(VCF.encode()), "chr22:20,766,400 g>a\n22-20766400-G-GTT"], ids=range(3)
)
def test_variants(content):
    expected = [["chr22", 20766400, "", "G", alt] for alt in ("A", "GTT")]
    assert read_variants(text(content), "hg19").to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [("##contig=<ID=chr22,length=50818468>\n" + VCF, "are hg38's"), ("chr22:5 G>A\nrs123", "line 2: 'rs123'")],
    ids=range(2),
)
def test_unusable_variants(content, message):
    with pytest.raises(DeepEPIError, match=message):
        read_variants(text(content), "hg19")
