"""Chapter 11: each injected data error can be found by the method in its hints."""

import runpy

import pytest

import pcalab as lab
from pcalab import exercises
from pcalab.exercises import Outcome
from pcalab.locations import get_shipped_directory

NOTEBOOK_DIRECTORY = get_shipped_directory("notebooks")


@pytest.fixture
def finches():
    return lab.read_table(NOTEBOOK_DIRECTORY / "samples" / "finches.csv")


def is_correct(exercise, answer):
    return exercise.evaluate_answer(answer).outcome == Outcome.CORRECT


def test_the_sample_files_match_their_generator(tmp_path):
    namespace = runpy.run_path(str(get_shipped_directory("data") / "make_samples.py"))
    namespace["write_samples"](tmp_path)
    generated_paths = list(tmp_path.iterdir())
    assert len(generated_paths) == 4
    for path in generated_paths:
        assert path.read_bytes() == (NOTEBOOK_DIRECTORY / "samples" / path.name).read_bytes()
        assert lab.read_table(path).attrs["simulated"]


def test_the_band_number_dominates_unscaled_pc1(finches):
    fit = lab.pca(finches)
    assert fit.explained["PC1"] > 0.999
    assert is_correct(exercises.not_a_measurement, fit.loadings["PC1"].idxmax())


@pytest.mark.parametrize("excluded_columns", [[], ["band"]])
def test_scaled_fit_detects_outlier_swapped_labels_and_observer_bias(finches, excluded_columns):
    fit = lab.pca(finches.drop(columns=excluded_columns), scale=True)
    bird, column = fit.scores["PC2"].abs().idxmax(), fit.loadings["PC2"].abs().idxmax()
    assert (bird, column) == ("F23", "beak_width")
    assert is_correct(exercises.slipped_decimal, [bird, column])
    assert finches.loc[bird, column] > finches.loc[bird, "head"]

    is_misclassified = (fit.scores["PC1"] > 0) != (finches["species"] == "large")
    assert is_correct(exercises.swapped_birds, finches.index[is_misclassified])

    r_squared = lab.r_squared(fit).loc["observer"]
    assert r_squared[["PC1", "PC2"]].max() < 0.2 and r_squared.max() > 0.6
    observer = fit.scores[r_squared.idxmax()].groupby(finches["observer"]).mean().abs().idxmax()
    assert is_correct(
        exercises.odd_observer, (observer, fit.loadings[r_squared.idxmax()].abs().idxmax())
    )


def test_correct_answers_pass_in_equivalent_formats():
    assert is_correct(exercises.pasted_birds, {"f29", "F09"})
    assert is_correct(exercises.odd_observer, {"observer": "c", "column": "Tail"})
    assert is_correct(
        exercises.most_extreme_sample,
        lambda table: (((table - table.mean()) / table.std(ddof=0)) ** 2).stack().idxmax()[0],
    )


@pytest.mark.parametrize("power", [1, 2])
def test_largest_row_norm_is_a_recognised_mistake(power):
    feedback = exercises.most_extreme_sample.evaluate_answer(
        lambda table: (((table - table.mean()) / table.std()).abs() ** power).sum(axis=1).idxmax()
    )
    assert feedback.mistake == "whole rows compared"


def test_reply_to_plain_transpose_names_annotation_rows():
    transposed_table = lab.read_table(NOTEBOOK_DIRECTORY / "samples" / "gene_counts.tsv").T
    feedback = exercises.counts_by_sample.evaluate_answer(transposed_table)
    assert "`biotype` and `length`" in feedback.reply
    assert is_correct(exercises.counts_by_sample, transposed_table.drop(["biotype", "length"]))
