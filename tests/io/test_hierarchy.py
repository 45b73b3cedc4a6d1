"""Variables that are named by a path, with and without totals at the shorter paths."""

import numpy as np
import pandas as pd
import pytest

import pcalab as lab


@pytest.mark.parametrize("seed", range(5))
def test_each_level_of_a_taxonomy_has_the_same_sample_totals(read_content, seed):
    rng = np.random.default_rng(seed)
    paths = [(f"k{i % 2}", f"p{i % 6}", f"s{i}") for i in range(30)]
    species = pd.DataFrame(
        rng.poisson(rng.gamma(1, 50, (30, 5))),
        pd.MultiIndex.from_tuples(paths),
        list("abcde"),
    )
    levels = [species.groupby(lambda path, n=n: "|".join(path[:n])).sum() for n in (1, 2, 3)]
    content = pd.concat(levels).sort_index().rename_axis("clade").to_csv(sep="\t")
    with pytest.raises(lab.DataError, match=r"level=2  \(6 variables, such as 'k0\|p0'"):
        read_content(content, samples="columns")
    for level, variable_count in [(1, 2), (2, 6), (3, 30)]:
        table = read_content(content, samples="columns", level=level)
        assert table.shape == (5, variable_count)
        assert table.sum(axis="columns").tolist() == species.sum().tolist()
        assert f"not at level {level}: {38 - variable_count}." in table.attrs["notes"][-1]
    with pytest.raises(lab.DataError, match="No variable's name has 4 parts"):
        read_content(content, samples="columns", level=4)


@pytest.mark.parametrize(
    "names",
    [
        pytest.param(["TP53|7157", "MYC|4609", "EGFR|1956", "KRAS|3845"], id="two identifiers"),
        pytest.param(["P1", "P1;P2", "P3;P4", "P5;P6"], id="protein groups"),
        pytest.param(["k;f", "k;f;g1", "k;f;g2", "k;f;g3"], id="unclassified remainder"),
    ],
)
def test_paths_without_totals_are_all_read(read_content, names):
    values = [[5, 9, 2, 7], [1, 3, 8, 4], [6, 2, 5, 9]]
    content = pd.DataFrame(values, pd.Index(list("abc"), name="id"), names).to_csv(sep="\t")
    assert list(read_content(content)) == names


def test_variable_with_a_text_cell_is_excluded_by_level_but_a_label_is_not(read_content):
    content = "id,site,P,P|x,P|y\na,gut,9,4,5\nb,gut,n.d.,1,7\nc,skin,5,2,3\n"
    assert list(read_content(content, level=2)) == ["site", "P|x", "P|y"]
