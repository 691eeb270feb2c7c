"""Tables of pairs as people save them."""

import gzip
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import CHROMOSOMES
from deepepi_core.genome.intervals import PAIR, region_text
from deepepi_core.inputs.coordinates import parse_region
from deepepi_core.inputs.pairs import pairs_from_frame, read_labelled_pairs, read_pairs
from deepepi_core.inputs.source import Source
from tests.helpers import text

EXPECTED = [["chr22", 20100000, 20100500, "chr22", 20200000, 20201000], ["chrX", 1000, 2000, "chrX", 90000, 91000]]
BEDPE = "chr22\t20100000\t20100500\tchr22\t20200000\t20201000\nchrX\t1000\t2000\tchrX\t90000\t91000\n"
HEADER = "\t".join(PAIR) + "\n"


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SAVED_AS = {
    "BEDPE": BEDPE,
    "header": HEADER + BEDPE,
    "commented header": "#chrom1\tstart1\tend1\tchrom2\tstart2\tend2\n" + BEDPE,
    "header in words": "Enhancer Chr,Enhancer Start,Enhancer End,PROMOTER CHR,PROMOTER START,PROMOTER END\n"
    + BEDPE.replace("\t", ","),
    "columns in another order": "promoter_end;promoter_start;promoter_chrom;enhancer_chrom;enhancer_end;"
    "enhancer_start\n20201000;20200000;22;22;20100500;20100000\n91000;90000;X;X;2000;1000\n",
    "spaces": BEDPE.replace("\t", "   "),
    "BOM and CRLF": "\ufeff" + (HEADER + BEDPE).replace("\n", "\r\n"),
    "old Mac line ends": BEDPE.replace("\n", "\r"),
    "gzip": gzip.compress(BEDPE.encode()),
    "remarks": 'track name="a b"\nbrowser position chr1:1-5\n# it\'s a "note\n\n' + BEDPE.replace("\n", "\n\n#x\n"),
    "title": "Table S3. Pairs in K562, 2024\n\n" + HEADER + BEDPE + "\t\t\t\t\t\n",
    "title with a region": "Region: chr22:1-500\n" + HEADER + BEDPE,
    "units": HEADER + "\tbp\tbp\t\t(bp)\t(bp)\n" + BEDPE,
    "code fence": f"```\n{BEDPE}```\n",
    "files joined": HEADER + BEDPE.replace("\nchrX", f"\n{HEADER}chrX"),
    "chromosome names": "Chr22 20100000 20100500 NC_000022.10 20200000 20201000\nx 1000 2000 23 90000 91000",
    "floats": "22.0,20100000.0,2.01005e7,22,20200000.00,20201000\nX,1000.0,2000.0,X,9e4,91000\n",
    "thousands": 'chr22,"20,100,000","20,100,500",chr22,"20,200,000","20,201,000"\nchrX,"1,000",2000,chrX,90000,91000',
    "start after end": "chr22 20100500 20100000 chr22 20201000 20200000\nchrX 2000 1000 chrX 90000 91000",
    "regions": "chr22:20,100,001-20,100,500 chr22:20,200,001–20,201,000\nchrX:1001..2000 X:90001 - 91000\n",
    "promoter region first": "promoter,enhancer\nchr22:20200001-20201000,chr22:20100001-20100500\n"
    "chrX:90001-91000,chrX:1001-2000",
    "TargetFinder names": "enhancer_name,promoter_name,label\nK562|chr22:20100000-20100500,"
    "K562|chr22:20200000-20201000,1\nK562|chrX:1000-2000,K562|chrX:90000-91000,0\n",
    "HiCCUPS": "chr1\tx1\tx2\tchr2\ty1\ty2\tcolor\n" + BEDPE.replace("chr", "").replace("\n", "\t0,255,255\n"),
    "R's row names": HEADER + "".join(f"{n}\t{line}\n" for n, line in enumerate(BEDPE.splitlines(), 1)),
    "Excel": workbook([["My pairs"], [], PAIR, *EXPECTED], [["Notes only"]]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_pairs(form):
    assert read_pairs(text(SAVED_AS[form]))[PAIR].to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "input.txt: it is empty"),
        (HEADER, "no row of coordinates"),
        (BEDPE + "chr1\tabc\t5\tchr1\t7\t9\n", "line 3: 'abc' is not a position"),
        (BEDPE + "chr1\t\t5\tchr1\t7\t9\n", "line 3: a position is missing"),
        (BEDPE + "chr1\t-5\t5\tchr1\t7\t9\n", "line 3: '-5' is not a position"),
        (BEDPE + "chr1\t100.5\t500\tchr1\t7\t9\n", "line 3: '100.5' is not a whole number"),
        (BEDPE + "chr1\t2.01E+07\t5\tchr1\t7\t9\n", "line 3: .* rounded by a spreadsheet"),
        (BEDPE + "chr1\t1.234\t5000\tchr1\t7\t9\n", "line 3: .* decimal or thousands"),
        ("enhancer\tgene\nsee above\tMYC\nchr8:5000-6000\tMYC\n", "line 2: its positions cannot be read"),
        ("enhancer\tgene\n<b>chr8:1280000-1280500</b>\tMYC\nchr8:5000-6000\tMYC\n", "line 2: its positions cannot"),
        ("chr1\t100\t200\n", "no promoter or gene column"),
        (BEDPE.encode("utf-16"), "not UTF-8"),
        (gzip.compress(BEDPE.encode() * 50)[:-12], "damaged or cut short"),
        (workbook(EXPECTED, EXPECTED), "several sheets hold data"),
        (b"PK\x03\x04 not really", "not a readable .xlsx"),
    ],
    ids=range(15),
)
def test_unusable_files_name_the_line_and_the_cause(content, message):
    with pytest.raises(DeepEPIError, match=message):
        read_pairs(text(content))


def test_own_columns_stay_text_and_never_replace_a_result():
    pairs = read_pairs(text("id,enhancer,gene,distance,note\n007,chr1:101-200,myc,NA,=1+1\n"))
    kept = pairs[["gene", "id", "input_distance", "input_note"]]
    assert kept.iloc[0].tolist() == ["myc", "007", "NA", "=1+1"]


def test_limits_refuse():
    with pytest.raises(DeepEPIError, match="limit of 3 rows"):
        read_pairs(Source("many", BEDPE.encode() * 2, most_rows=3))
    with pytest.raises(DeepEPIError, match="unpacks to more than the limit"):
        read_pairs(Source("packed", gzip.compress(BEDPE.encode() * 100_000), most_bytes=1_000_000))


def test_labels_are_read_in_words_or_numbers():
    rows = [f"{line}\t{label}" for line, label in zip(BEDPE.splitlines(), ("TRUE", "0.0"), strict=True)]
    assert read_labelled_pairs(text("\n".join(rows)))["label"].tolist() == [1, 0]
    with pytest.raises(DeepEPIError, match="line 2: the label 'maybe'"):
        read_labelled_pairs(text("\n".join(rows).replace("0.0", "maybe")))


def test_ep2vecs_copy_of_targetfinders_layout(data):
    path = data / "ep2vec" / "NHEKtrain.csv.gz"
    expected = pd.read_csv(path, usecols=[*PAIR, "label"])[[*PAIR, "label"]]
    assert read_labelled_pairs(path)[[*PAIR, "label"]].to_numpy().tolist() == expected.to_numpy().tolist()


intervals = st.builds(
    lambda chrom, start, length: (chrom, start, start + length),
    st.sampled_from(CHROMOSOMES),
    st.integers(0, 240_000_000),
    st.integers(1, 100_000),
)


@given(intervals, st.sampled_from(["-", "–", "—", "..", " - ", " to "]), st.sampled_from([",", "", "'"]))
def test_a_typed_region_counts_from_one_and_includes_its_end(interval, dash, thousands):
    chrom, start, end = interval
    assert parse_region(f"{chrom}:{start + 1:,}{dash}{end:,}".replace(",", thousands)) == interval
    assert parse_region(region_text(*interval)) == interval
    assert parse_region(f"{chrom} {start} {end}") == interval
    assert parse_region(f"{chrom[3:]}:{start + 1}") == (chrom, start, start + 1)


@given(st.lists(st.tuples(intervals, intervals), min_size=1, max_size=5), st.sampled_from("\t,; "), st.booleans())
def test_written_tables_read_back(pairs, separator, header):
    table = pd.DataFrame([(*enhancer, *promoter) for enhancer, promoter in pairs], columns=PAIR)
    read = read_pairs(text(table.to_csv(sep=separator, header=header, index=False)))
    assert read[PAIR].to_numpy().tolist() == table.to_numpy().tolist()
    assert pairs_from_frame(table)[PAIR].to_numpy().tolist() == table.to_numpy().tolist()


@given(st.text('chr12X0:-,.\t\n "#e', max_size=60))
def test_any_text_is_read_or_refused_with_a_message(content):
    try:
        pairs = read_pairs(text(BEDPE + content))
    except DeepEPIError as error:
        assert str(error).startswith("input.txt")
    else:
        assert pairs[PAIR][:2].to_numpy().tolist() == EXPECTED
