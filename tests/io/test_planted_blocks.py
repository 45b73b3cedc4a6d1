"""`read_table` returns the known data block of a random table, or raises `DataError`."""

import numpy as np
import pandas as pd
import pytest

import pcalab as lab

SEEDS = range(60)
ORGANS = ["liver", "heart", "lung", "brain", "skin", "gut", "bone", "blood", "eye", "fat", "nerve"]
SAMPLE_NAME_FORMATTERS = [
    lambda index: f"S{index + 1}",
    lambda index: f"{['WT', 'KO'][index % 2]}_{index // 2 + 1}",
    lambda index: f"run{index:02}.mzML Peak area",
    ORGANS.__getitem__,
]


def generate_random_name(rng):
    return "".join(rng.choice(list("bdgkpqvxz"), 6))


def make_data_block(rng):
    """Return genes × samples of counts, intensities or log values, with common gene means."""
    shape = rng.integers(25, 80), rng.integers(4, 12)
    log_values = rng.normal(7, 2, (shape[0], 1)) + rng.normal(0, 0.4, shape)
    variants = [rng.poisson(2**log_values), (2**log_values * 100).round(1), log_values.round(3)]
    values = variants[rng.integers(3)]
    names = map(SAMPLE_NAME_FORMATTERS[rng.integers(len(SAMPLE_NAME_FORMATTERS))], range(shape[1]))
    return pd.DataFrame(values, [f"g{index}" for index in range(shape[0])], list(names))


def make_annotation(rng, block):
    row_count = len(block)
    return [
        rng.uniform(0, 1, row_count).round(4),
        np.sort(rng.integers(10**6, 10**8, row_count)),
        rng.integers(1, 5, row_count),
        rng.normal(0, 1, row_count).round(2),
        np.arange(row_count) + 1,
        rng.choice(["up", "down"], row_count),
        np.full(row_count, np.nan),
        block.sum(axis=1).round(3),
    ][rng.integers(8)]


def count_correct_reads(read_content, make_case, seeds=SEEDS):
    """Assert that each table equals `expected` or raises. Return the number that were read."""
    read_count = 0
    for seed in seeds:
        table, options, expected = make_case(np.random.default_rng(seed))
        content = table.to_csv(index_label="id")
        try:
            numbers, _ = lab.split_columns(read_content(content, **options))
        except lab.DataError:
            continue
        read_count += 1
        pd.testing.assert_frame_equal(
            numbers, expected, check_dtype=False, check_names=False, obj=f"seed {seed}"
        )
    return read_count


def test_randomly_named_annotation_columns_are_excluded_or_rejected(read_content):
    def make_case(rng):
        block = make_data_block(rng)
        table = block.copy()
        for _ in range(rng.integers(1, 4)):
            position = rng.choice([0, len(table.columns)])
            table.insert(position, generate_random_name(rng), make_annotation(rng, block))
        return table, {"samples": "columns"}, block.T

    assert count_correct_reads(read_content, make_case) >= 10


def test_randomly_named_summary_rows_are_excluded_or_rejected(read_content):
    def make_case(rng):
        block = make_data_block(rng).T
        statistics = [["sum"], ["mean"], ["mean", "std"], ["mean", "sem"]][rng.integers(4)]
        summary = block.agg(statistics).round(rng.integers(1, 4))
        row_blocks = [block, summary.rename(lambda _: generate_random_name(rng))]
        return pd.concat(row_blocks[:: rng.choice([1, -1])]), {}, block

    assert count_correct_reads(read_content, make_case) >= 50


def test_randomly_named_identifier_columns_are_excluded_or_rejected(read_content):
    def make_case(rng):
        block = make_data_block(rng)
        table = block.copy()
        identifiers = rng.integers(1, 5000) + rng.choice([1, 7, 10]) * np.arange(len(block))
        table.insert(rng.integers(len(block.columns)), generate_random_name(rng), identifiers)
        return table, {}, block

    count_correct_reads(read_content, make_case, SEEDS[:20])


@pytest.mark.parametrize("samples", ["rows", "columns"])
def test_outlier_sample_inside_block_is_retained_without_error(read_content, samples):
    def make_case(rng):
        block = make_data_block(rng).astype(float)
        factor = rng.choice([0, 0.001, 1000, -1, np.nan])
        outlier_index = rng.integers(1, len(block.columns) - 1)
        permuted_values = rng.permutation(block.iloc[:, outlier_index].to_numpy())
        block.iloc[:, outlier_index] = factor * permuted_values
        return block if samples == "columns" else block.T, {"samples": samples}, block.T

    assert count_correct_reads(read_content, make_case) == len(SEEDS)
