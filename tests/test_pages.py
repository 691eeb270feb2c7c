"""The pages, driven with AppTest."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from deepepi_core import api
from deepepi_core.analysis.example import EXAMPLE_ENHANCERS, EXAMPLE_GENE
from deepepi_core.ui.shell import PAGES
from tests.helpers import locus, locus_pairs

ROOT = Path(__file__).resolve().parent.parent


def checked(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def opened(page="predict", **state):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    for key, value in state.items():
        app.session_state[key.replace("__", " ")] = value
    return checked(app.switch_page(f"pages/{page}.py"))


def metrics(app):
    return {metric.label: metric.value for metric in app.metric}


def words(app):
    kinds = (app.markdown, app.caption, app.info, app.error, app.warning)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return checked(app)


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_on_its_example(page):
    app = opened(page)
    assert app.title[0].value == PAGES[page][0] and not app.error


@pytest.mark.parametrize(
    ("page", "key", "tabs"),
    [
        ("predict", "detail", ["TF pairs", "Mutagenesis"]),
        ("locus", "view", ["All six cell lines", "What if a CTCF site changes"]),
        ("motifs", "motif view", ["TFs by cell line", "EP2vec's words"]),
        ("tf_pairs", "tf view", ["Table", "CTCF with CTCF", "Structures"]),
        ("accuracy", "accuracy view", ["Contact score", "New cell types", "Motifs", "EP2vec paper", "DeepEPI paper"]),
    ],
)
def test_every_tab_draws(page, key, tabs):
    for tab in tabs:
        app = opened(page, **{key: tab})
        assert not app.error
        assert [shown.label for shown in app.tabs if shown.children] == [tab]


@pytest.mark.parametrize(("model", "title"), [("deepepi", "DeepEPI"), ("dna2vec", "DNA2Vec"), ("ep2vec", "EP2vec")])
def test_predict_shows_what_python_gives(model, title):
    pair = locus_pairs(1)
    enhancer, promoter = (f"22:{start + 1}-{end}" for start, end in (pair.iloc[0, 1:3], pair.iloc[0, 4:6]))
    app = opened(cell_line="HUVEC", enhancer=enhancer, promoter=promoter, model=model)
    expected = api.predict(pair, "HUVEC", models=model)[f"{model}_score"][0]
    assert [value for label, value in metrics(app).items() if title in label] == [f"{expected:.3f}"]
    assert "never saw chr22" in words(app) and "chance is 50%" in words(app)


def test_the_three_ways_in_agree_on_the_example():
    typed, selected, pasted = (metrics(opened(way=way)) for way in ("Coordinates", "Select", "Sequences"))
    assert typed == selected
    assert pasted == {"DeepEPI score": typed["DeepEPI score"]}


def test_the_example_is_the_same_pair_in_hg38(data):
    app = opened()
    before = metrics(app)
    app.radio(key="assembly").set_value("hg38")
    assert metrics(checked(app)) == before
    assert app.text_input(key="enhancer").value == EXAMPLE_ENHANCERS["hg38"]


def test_hg38_shows_the_licence_before_any_download():
    app = opened("locus", assembly="hg38")
    assert "non-commercial" in app.info[0].value and not app.dataframe


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"enhancer": "somewhere"}, "is not a region"),
        ({"enhancer": ""}, "Give an enhancer"),
        ({"promoter": "KLHL222"}, "did you mean KLHL22"),
        ({"enhancer": "chr22:99,000,000"}, "past the chromosome's end"),
        ({"enhancer": "chr22:20,845,000"}, "Too close for loop calls"),
        ({"enhancer": "chr8:128,413,305", "promoter": "MYC"}, "get hg19 on the Data page"),
        ({"way": "Sequences", "enhancer__sequence": "ACGT"}, "shorter than the 59 bases"),
        ({"way": "Sequences", "promoter__sequence": "MEEPQSDPSV"}, "Protein"),
        ({"model__folder": "no/such/folder"}, "neither a model folder"),
    ],
)
def test_predict_explains_what_it_cannot_score(state, message):
    assert message in words(opened(**state))


def test_typed_markdown_stays_text():
    error = opened(promoter="![x](y) **b**").error[0].value
    assert r"\!\[x\]\(y\) \*\*b\*\*" in error


def test_mutagenesis_runs_on_request():
    sequences = {f"{end}__sequence": locus(20_772_550, 20_772_650) for end in ("enhancer", "promoter")}
    app = opened(way="Sequences", detail="Mutagenesis", **sequences)
    app.session_state["detail"] = "Mutagenesis"
    assert press(app, "Mutate every base").slider[0].label == "Logo from base"


def test_an_own_model_is_used_and_its_motifs_are_offered():
    folder = {"model__folder": str(ROOT / "tests" / "models" / "version-1" / "deepepi")}
    assert metrics(opened(**folder))["DeepEPI score"] != metrics(opened())["DeepEPI score"]
    assert "have not been found yet" in words(opened("motifs", **folder))


def test_a_batch_result_survives_a_change_of_page_and_belongs_to_one_visitor():
    rows = f'name,enhancer,gene\nmine,"{EXAMPLE_ENHANCERS["hg19"]}",{EXAMPLE_GENE}\nbad,chr22:5000,NOSUCHGENE'
    app = press(opened("batch", batch__pairs__hg19=rows, batch__lines=["K562", "NHEK"]), "Score")
    checked(app.switch_page("pages/data.py"))
    checked(app.switch_page("pages/batch.py"))
    assert app.dataframe[-1].value["name"].tolist() == ["mine", "mine", "bad", "bad"]
    assert "4 rows, of which 2 lack a score" in words(app)
    assert not opened("batch").header
    for tab in ("Distribution", "Not scored"):
        app.session_state["batch view"] = tab
        checked(app)
    assert "unknown gene" in app.dataframe[1].value["Reason"][0]


@pytest.mark.parametrize("form", ["Enhancers and genes", "Two FASTA files"])
def test_the_other_batch_forms_score_their_examples(form):
    assert press(opened("batch", batch__form=form), "Score").dataframe[-1].value["deepepi_score"].notna().all()


def test_deleting_a_ctcf_site_changes_the_links():
    tab = "What if a CTCF site changes"
    app = opened("locus", view=tab)
    app.multiselect[0].select(app.multiselect[0].options[0])
    app.session_state["view"] = tab
    assert checked(app).dataframe[0].value["contact_change"].iloc[0] < -0.003


def test_the_data_page_refuses_a_wrong_genome(tmp_path):
    (tmp_path / "mouse.fa").write_text(">chr1\nACGT\n")
    app = opened("data")
    next(box for box in app.text_input if box.label.startswith("Already")).set_value(str(tmp_path / "mouse.fa"))
    assert "is not hg19" in words(press(checked(app), "Use it"))
