"""Chapter 11's template cells, from input files to exported results."""

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

import pcalab as lab
from pcalab.template.errors import SettingError
from tests.template.notebook_runner import load_template_cells, run_template

pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")

SAMPLE_NAMES = [f"s{number}" for number in range(1, 9)]
METADATA = pd.DataFrame({"run": list("xy") * 4, "diet": list("aaaabbbb")}, SAMPLE_NAMES)


@pytest.fixture(autouse=True)
def isolate_side_effects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    METADATA[::-1].to_csv("metadata.csv", index_label="sample")
    with matplotlib.rc_context():
        yield


def read_export(directory, name):
    (path,) = directory.glob(f"pca_*/{name}")
    return lab.read_table(path) if name.endswith(".csv") else path.read_text(encoding="utf-8")


def compute_residual_sum_of_squares(design, responses):
    return np.sum((responses - design @ np.linalg.lstsq(design, responses)[0]) ** 2)


def write_counts():
    """Write genes × samples counts with an 8-fold depth range, and a diet effect in 60 genes."""
    rng = np.random.default_rng(0)
    means = rng.lognormal(4, 2, (1500, 1)) * [1, 8, 2, 4, 4, 2, 8, 1]
    means[:60, 4:] *= 6
    means[-20:] = 0
    means[100:140] = [0, 500] * 4  # detected in one run only
    counts = pd.DataFrame(
        rng.poisson(means * rng.gamma(30, 1 / 30, means.shape)), columns=SAMPLE_NAMES
    )
    counts.rename(index="gene{}".format).to_csv("counts.csv", index_label="gene_id")
    return {"DATA": "counts.csv", "SAMPLES_IN": "columns", "METADATA": "metadata.csv"}


def test_example_is_log_transformed_scaled_and_tested_but_not_exported(tmp_path):
    namespace = run_template()
    log_values = np.log2(namespace["values"])
    scaled_values = ((log_values - log_values.mean()) / log_values.std()).to_numpy()
    expected = PCA(2).fit(scaled_values).explained_variance_ratio_
    assert namespace["fit"].explained.iloc[:2].to_numpy() == pytest.approx(expected)
    assert (namespace["group"], namespace["batch"]) == ("treatment", "run")
    permanova_result = namespace["template"].compare_groups(namespace["view"], "treatment", "run")
    design = pd.get_dummies(namespace["metadata"][["run", "treatment"]].astype(str), dtype=float)
    reduced_rss = compute_residual_sum_of_squares(design.to_numpy()[:, :3], scaled_values)
    full_rss = compute_residual_sum_of_squares(design.to_numpy(), scaled_values)
    expected_r_squared = (reduced_rss - full_rss) / np.sum(scaled_values**2)
    assert permanova_result.r_squared == pytest.approx(expected_r_squared)
    assert not list(tmp_path.glob("pca_*"))


def test_components_of_raw_counts_are_uncorrelated_with_library_size(tmp_path):
    namespace = run_template(**write_counts())
    scores = read_export(tmp_path, "scores.csv")
    leading_scores = scores[["PC1", "PC2"]]
    assert (leading_scores.corrwith(np.log(scores["library_size"])) ** 2).max() < 0.1
    assert lab.r_squared(leading_scores, METADATA["diet"]).max(axis=None) > 0.95
    assert len(namespace["view"].loadings) == 500
    methods = read_export(tmp_path, "methods.md")
    assert "variance-stabilised" in methods and "never detected" in methods


def test_combat_on_the_prepared_table_removes_the_batch_component():
    namespace = run_template(**write_counts(), SAVE=False)
    batch = namespace["metadata"][namespace["batch"]]
    assert lab.r_squared(namespace["fit"], batch).max(axis=None) > 0.9
    with pytest.warns(UserWarning):
        view = lab.show_pca(lab.combat(namespace["prepared"], batch))
    assert lab.r_squared(view.fit, batch).max(axis=None) < 0.1


def test_maxquant_zeros_are_undetected_and_empty_proteins_are_counted(tmp_path):
    rng = np.random.default_rng(0)
    lfq = rng.lognormal(rng.normal(18, 2, (150, 1)), 0.4, (150, 8)).round()
    lfq[:3], lfq[10:30, :3] = 0, 0
    names = [f"P{number:05}" for number in range(148)] + ["CON__P02769", "REV__Q00001"]
    blocks = {"Intensity": 1.3 * lfq, "LFQ intensity": lfq}
    tables = [
        pd.DataFrame(block.round(), names, SAMPLE_NAMES).add_prefix(f"{prefix} ")
        for prefix, block in blocks.items()
    ]
    pd.concat(tables, axis=1).to_csv("proteinGroups.txt", sep="\t", index_label="Protein IDs")

    settings = {"DATA": "proteinGroups.txt", "SAMPLES_IN": "columns", "METADATA": "metadata.csv"}
    view = run_template(**settings)["view"]

    log_values = np.log2(pd.DataFrame(lfq[3:148].T).replace(0, np.nan))
    imputed_values = log_values.fillna(log_values.min() - 1)
    expected = PCA(2, svd_solver="full").fit(imputed_values).explained_variance_
    assert view.fit.variances.iloc[:2].to_numpy() == pytest.approx(expected)
    assert view.scores["diet"].to_dict() == METADATA["diet"].to_dict()
    for text in view.caption, read_export(tmp_path, "methods.md"):
        assert "never detected were excluded (3)" in text and "Zeros (60)" in text
        assert "* were excluded (1)" in text.replace("'", "")


@pytest.mark.parametrize("overrides", [{"SCALE": False}, {"LOG": False}])
def test_rerunning_one_step_exports_a_single_fit(overrides, tmp_path):
    namespace = run_template() | overrides | {"SAVE": True}
    original_ratio = namespace["view"].fit.explained["PC1"]
    for source in load_template_cells():
        if "choose_preprocessing" in source or "export_results" in source:
            exec(source, namespace)
    explained_ratio = read_export(tmp_path, "variance.csv").loc["PC1", "explained"]
    assert explained_ratio != pytest.approx(original_ratio, abs=0.01)
    assert f"PC1 ({explained_ratio:.1%})" in read_export(tmp_path, "pca.svg")
    assert read_export(tmp_path, "scores.csv")["PC1"].var() == pytest.approx(
        explained_ratio * namespace["view"].fit.total_variance
    )


def test_workbook_requires_sheet_metadata_sheet_and_missing_settings(tmp_path):
    wine = load_wine(as_frame=True).frame.astype({"ash": object}).rename(index="w{}".format)
    wine.loc["w5", "ash"] = "n.d."
    with pd.ExcelWriter("wine.xlsx") as workbook:
        wine.to_excel(workbook, sheet_name="data", index_label="sample")
        wine[["target"]].rename(columns={"target": "cultivar"}).to_excel(
            workbook, sheet_name="about", index_label="sample"
        )
    settings = {"DATA": "wine.xlsx", "METADATA": "wine.xlsx", "LABELS": ["target"], "LOG": False}
    for message, corrected_setting in [
        (r"(?<!_)SHEET = ", {"SHEET": "data"}),
        ("METADATA_SHEET = ", {"METADATA_SHEET": "about"}),
        ("'w5', column 'ash' holds 'n.d.'.*LABELS.*MISSING = \"drop\"", {"MISSING": "drop"}),
    ]:
        with pytest.raises(SettingError, match=message):
            run_template(**settings)
        settings |= corrected_setting
    run_template(**settings)
    expected = lab.pca(wine.drop(index="w5", columns="target").astype(float), scale=True).scores
    scores = read_export(tmp_path, "scores.csv")
    assert scores["PC1"].tolist() == pytest.approx(expected["PC1"].tolist())
    assert "simulated" not in scores.attrs


@pytest.mark.parametrize("metadata", ["metadata.csv", None])
def test_transposed_table_raises(metadata):
    settings = write_counts() | {"SAMPLES_IN": "rows", "METADATA": metadata}
    with pytest.raises(SettingError, match="(?s)looks transposed.*SAMPLES_IN"):
        run_template(**settings)


def test_confounded_batch_skips_permanova_but_not_export(tmp_path, capsys):
    METADATA.assign(run=METADATA["diet"]).to_csv("metadata.csv", index_label="sample")
    run_template(**write_counts())
    assert "Skipped." in capsys.readouterr().out
    assert len(read_export(tmp_path, "scores.csv")) == 8


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("DATA", "absent.csv"),
        ("SAMPLES_IN", "cols"),
        ("METADATA", "metadata.csv"),
        ("COLUMNS", "absent*"),
        ("DATA_OPTIONS", {"heading": 2}),
        ("LABELS", ["cage"]),
        ("MISSING", "zero"),
        ("COUNTS", "tpm"),
        ("LOG", "yes"),
        ("SCALE", "False"),
        ("MOST_VARIABLE", 0),
        ("COLOR", "colour"),
        ("BATCH", "plate"),
        ("FIGSIZE", 3.5),
        ("SAVE", "yes"),
    ],
)
def test_error_names_the_invalid_setting(setting, value):
    with pytest.raises(SettingError, match=rf"\b{setting}\b"):
        run_template(**{setting: value})


def test_notebook_displays_a_setting_error_without_a_traceback():
    source = "from pcalab import template\ntemplate.read_data('absent.csv', 'rows')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    NotebookClient(notebook, allow_errors=True).execute()
    (output,) = notebook.cells[0].outputs
    assert output.traceback == [output.evalue]
    assert "DATA" in output.evalue


def write_field_measurements():
    """Write unnamed rows of mostly integer measurements in mixed units, with one missing value."""
    rng = np.random.default_rng(0)
    species = np.repeat(["large", "small", "QC"], 20)
    sizes = rng.lognormal(0, 0.1, (60, 10)) * np.where(species == "large", 2, 1)[:, None]
    table = pd.DataFrame((sizes * [900, 700, 200, 40, 30, 20, 20, 9, 8, 8]).round())
    table = table.add_prefix("part").assign(fat=rng.integers(0, 4, 60) / 2, age=range(59, -1, -1))
    table.loc[0, "part1"] = np.nan
    table.assign(species=species, sex=["f", "m"] * 30).to_csv("birds.csv", index=False)
    options = {"DATA_OPTIONS": {"index": False}, "LABELS": ["age"], "MISSING": "drop"}
    return {"DATA": "birds.csv", "METADATA": None, **options}


def test_unnamed_field_measurements_are_scaled_and_keep_their_metadata(tmp_path):
    namespace = run_template(**write_field_measurements(), EXCLUDE=["QC", "row 3"])
    assert (namespace["plan"].options["transform"], namespace["fit"].scaled) == (None, True)
    expected_ages = [59 - index for index in range(40) if index not in (0, 2)]
    assert read_export(tmp_path, "scores.csv")["age"].tolist() == expected_ages
    assert "'row 1'" in read_export(tmp_path, "methods.md")


def test_exclude_pattern_without_a_match_raises():
    with pytest.raises(SettingError, match="EXCLUDE has 'qc'"):
        run_template(**write_field_measurements(), EXCLUDE=["qc"])


@pytest.mark.parametrize(("batch", "is_reported"), [(None, True), ("species", False)])
def test_dominant_factor_that_the_test_omits_is_reported(capsys, batch, is_reported):
    run_template(**write_field_measurements(), COLOR="sex", BATCH=batch, SAVE=False)
    assert ("set BATCH = 'species'" in capsys.readouterr().out) == is_reported
