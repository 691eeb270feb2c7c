"""The effects of variants."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepepi_core import api
from deepepi_core.analysis.alleles import with_allele
from deepepi_core.analysis.example import EXAMPLE_VARIANTS
from tests.helpers import locus, printed_table


@given(st.integers(0, 30), st.integers(1, 4), st.text("ACGT", min_size=1, max_size=4))
def test_an_allele_replaces_its_reference(offset, length, alt):
    sequence = locus(20_100_000, 20_100_040)
    variant = pd.Series({"start": 500 + offset, "ref": sequence[offset : offset + length], "alt": alt})
    assert with_allele(sequence, 500, variant) == sequence[:offset] + alt + sequence[offset + length :]
    assert with_allele(sequence, 600, variant) == sequence


def test_breaking_a_bound_ctcf_motif_lowers_its_best_link():
    result = printed_table("variants", EXAMPLE_VARIANTS["hg19"], "-c", "K562")
    best = result.loc[result["contact_score"].idxmax()]
    assert "CTCF" in best.motifs_broken
    assert best.contact_change < -best.contact_score / 3


def test_hg38_finds_the_same_effects(data):
    old, new = (
        printed_table("variants", typed, "-c", "K562", "--assembly", a) for a, typed in EXAMPLE_VARIANTS.items()
    )
    same = ["motifs_broken", "gene", "contact_change", "deepepi_change"]
    pd.testing.assert_frame_equal(old[same], new[same])


def test_each_alleles_change_is_the_difference_of_two_predictions():
    position = 20_772_500
    ref = locus(position - 1, position + 1)
    variants = pd.DataFrame({"CHROM": [22], "POS": [position], "REF": [ref], "ALT": [f"{ref[0]},{ref}TTAA"]})
    result = api.variants(variants, "K562", models="deepepi").dropna(subset="deepepi_score").drop_duplicates("alt")
    assert len(result) == 2
    for row in result.itertuples():
        mutated = locus(row.enhancer_start, position - 1) + row.alt + locus(position + 1, row.enhancer_end)
        pair = {"enhancer_sequence": [mutated], "promoter_sequence": [locus(row.promoter_start, row.promoter_end)]}
        after = api.predict(pd.DataFrame(pair), "K562", models="deepepi")["deepepi_score"][0]
        assert row.deepepi_change == pytest.approx(after - row.deepepi_score, abs=1e-5)


def test_refused_variants_keep_their_rows():
    base = locus(20_772_499, 20_772_500)
    wrong = "A" if base != "A" else "C"
    rows = [("chr22", 20_772_500, wrong, "T"), ("chr22", 20_772_500, base, "<DEL>"), ("chr1", 5_000_000, "A", "T")]
    notes = api.variants(pd.DataFrame(rows, columns=["chrom", "pos", "ref", "alt"]), "K562")["note"].tolist()
    assert len(notes) == 3
    assert f"which has {base} here; are the positions hg38" in notes[0]
    assert "only substitutions and indels" in notes[1] and "no sequence here" in notes[2]
