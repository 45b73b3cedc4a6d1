"""Function answers: each bug is located, and each correct variant passes."""

import re
from textwrap import dedent, indent

import pytest

from pcalab import exercises
from pcalab.exercises import Outcome
from tests.exercises.chapter_runner import get_cell

SVD_PCA_BODY = """
x = table - table.mean()
if scale:
    x = x / table.std()
u, s, vt = np.linalg.svd(x, full_matrices=False)
variances = s**2 / (len(table) - 1)
loadings = vt.T
scores = x.to_numpy() @ loadings
return variances, loadings, scores
"""
EIGH_PCA_BODY = """
x = table.to_numpy()
x = x - x.mean(axis=0)
if scale:
    x = x / x.std(axis=0, ddof=1)
values, vectors = np.linalg.eigh(np.cov(x, rowvar=False))
loadings = vectors[:, ::-1]
scores = x @ loadings
return values[::-1], loadings, scores
"""
RECONSTRUCTION_BODY = """
result = lab.pca(table, scale=True)
scores, loadings = result.scores.iloc[:, :k], result.loadings.iloc[:, :k]
return (scores @ loadings.T) * table.std() + table.mean()
"""
PCA_SLOPE_BODY = """
u, s, vt = np.linalg.svd(points - points.mean())
run, rise = vt[0]
return rise / run
"""
BATCH_SEPARATION_BODY = """
between = within = 0
for label, group in table.groupby(labels):
    within += ((group - group.mean()) ** 2).to_numpy().sum()
    between += len(group) * ((group.mean() - table.mean()) ** 2).sum()
return (between / within) ** 0.5
"""
COMPONENT_COUNT_BODY = """
for index in range(len(variances)):
    if variances[index] <= thresholds[index]:
        return index
return len(variances)
"""
PROJECTED_VARIANCE_BODY = """
angle = np.deg2rad(degrees)
positions = points.iloc[:, 0] * np.cos(angle) + points.iloc[:, 1] * np.sin(angle)
return np.var(positions, ddof=1)
"""
SQUARED_RESIDUAL_BODY = """
z = (table - table.mean()) / table.std()
direction = np.linalg.svd(z).Vh[0]
residuals = z - np.outer(z @ direction, direction)
return (residuals**2).sum(axis=1)
"""
STANDARDIZE_BODY = """
result = table.copy()
for name in table:
    result[name] = (table[name] - table[name].mean()) / table[name].std()
return result
"""
BATCH_CENTERING_BODY = "return table.groupby(batch).apply(lambda g: g - g.mean()) + table.mean()"
VARIABLE_GENES_BODY = "return list(table.var().sort_values(ascending=False).index[:n])"
EXTREME_SAMPLE_BODY = """
z = (numbers - numbers.mean()) / numbers.std()
return z.abs().stack().idxmax()[0]
"""

# Each correct body, with its bugs as (old text, new text, expected pattern in the reply).
BUGS = {
    ("my_pca", SVD_PCA_BODY): [
        ("table - table.mean()", "table", "first step that differs: centre.*`scale=False`"),
        (
            "table - table.mean()\nif scale:\n    x = x /",
            "table\nif scale:\n    x = (x - x.mean()) /",
            "differs: centre.*right with `scale=True`",
        ),
        ("len(table)", "n", "differs: get the variances.*Line 6 reads the notebook's `n`"),
        ("table.mean()", "table.to_numpy().mean()", "differs: centre.*shifted by a constant"),
        ("@ loadings", "@ vt", "differs: get the scores"),
        ("s**2", "s", "differs: get the variances"),
        ("(len(table) - 1)", "len(table) - 1", r"len\(table\)` on line 6 is off by"),
        ("vt.T", "vt", "in rows"),
        ("table.std()", "table.var()", "differs: find each column's standard.*is the square"),
        (
            "return variances, loadings",
            "return variances, loadings * np.sign(loadings[0])",
            "one sign in the loadings",
        ),
        (
            "return variances, loadings, scores",
            "return variances, scores, loadings",
            "what you return",
        ),
    ],
    ("my_pca", EIGH_PCA_BODY): [
        (", rowvar=False", "", "Line 8, `scores = x @ loadings`.*differs: take the covariance"),
        ("x @ loadings", "x @ vectors", "differs: get the scores.*columns in reverse order"),
        ("rowvar=False", "rowvar=False, bias=True", "divide by n"),
        ("eigh", "eig", "In `variances`.*wrong order"),
        (", ddof=1", "", "ddof=1"),
    ],
    ("rebuilt", RECONSTRUCTION_BODY): [
        ("scores.iloc[:, :k]", "scores[:, :k]", r"Line 3, .*use `\.iloc`"),
        (
            "loadings.iloc[:, :k]",
            "loadings.iloc[:k]",
            "differs: keep the first `k` columns of the loadings",
        ),
        (", scale=True", "", "differs: run the PCA on the standardised"),
        ("table.std()", "athletes.std()", "differs: undo the scaling.*notebook's `athletes`"),
        ("table.std()", "table.std(ddof=0)", "differs: undo the scaling.*n − 1"),
        (":k]", ":2]", "never uses its parameter `k`"),
    ],
    ("pca_slope", PCA_SLOPE_BODY): [
        ("vt[0]", "vt[:, 0]", "differs: take the direction"),
        ("vt[0]", "vt[1]", "slope of PC2"),
        ("points - points.mean()", "throws", "notebook's `throws`"),
        ("rise / run", "np.arctan2(rise, run)", "differs: divide"),
    ],
    ("batch_separation", BATCH_SEPARATION_BODY): [
        ("within +=", "within =", "differs: find within"),
        ("len(group) *", "len(table) *", "differs: find between"),
        ("table.mean()", "table.groupby(labels).mean().mean()", "differs: find between"),
        ("** 0.5", "** 2", "differs: divide between by within"),
    ],
    ("components_kept", COMPONENT_COUNT_BODY): [
        ("<=", "<", "only equals its threshold"),
        ("return len(variances)", "", r"returns nothing.*\[3.1, 2.4, 1.6\]"),
        ("thresholds[index]", "thresholds[0]", "with the first threshold"),
    ],
    ("variance_along", PROJECTED_VARIANCE_BODY): [
        ("+ points", "- points", "differs: (make the direction|project)"),
        ("np.deg2rad(degrees)", "degrees * np.pi / 360", "/ 360` on line 2 is 0.5 times"),
        ("np.deg2rad(degrees)", "degrees * 180 / np.pi", r"angle to radians\.\n"),
        ("np.var", "np.std", "differs: take the variance.*square root"),
        ("points.iloc[:, 0]", 'points["shot"]', "Line 3.*No row or column has that label"),
    ],
    ("squared_misfit", SQUARED_RESIDUAL_BODY): [
        ("Vh[0]", "Vh[-1]", "differs: keep"),
        ("residuals**2", "residuals.abs()", "differs: square"),
        (".sum(", ".mean(", "differs: add up"),
    ],
    ("standardize", STANDARDIZE_BODY): [
        (".mean()", ".median()", "differs: centre"),
        (") / table", ") * table", "differs: divide"),
        ("in table:", "in shells:", "notebook's `shells`"),
        ("\nreturn", "\n    return", "`return` on line 5 is inside the loop"),
    ],
    ("remove_batch_means", BATCH_CENTERING_BODY): [
        ("g.mean()", "g.median()", "differs: find each batch's mean"),
        ("+ table.mean()", "+ table.median()", "differs: add back"),
    ],
    ("most_variable_genes", VARIABLE_GENES_BODY): [
        ("table.var()", "(table.max() - table.min())", "differs: find the variance"),
        ("[:n]", "[1 : n + 1]", "differs: keep the `n` largest"),
    ],
    ("most_extreme_sample", EXTREME_SAMPLE_BODY): [
        ("numbers.std()", "numbers.var()", "differs: divide"),
        ("numbers.mean()", "numbers.median()", "differs: centre"),
        ("numbers.std()", "(numbers.max() - numbers.min())", "differs: divide"),
    ],
}


def build_function_source(name, body):
    signature = re.search(rf"def {name}\(.*", get_cell(name).source)[0]
    return f"{signature}\n{indent(dedent(body).strip(), '    ')}\n"


def evaluate_body(name, body):
    return get_cell(name).evaluate_code(build_function_source(name, body))


@pytest.mark.parametrize(("name", "body"), BUGS, ids=[name for name, _ in BUGS])
def test_correct_variant_passes(name, body):
    assert evaluate_body(name, body).outcome == Outcome.CORRECT


@pytest.mark.parametrize(
    ("name", "body", "pattern"),
    [
        pytest.param(name, body.replace(old_text, new_text), pattern, id=f"{name}-{index}")
        for (name, body), bugs in BUGS.items()
        for index, (old_text, new_text, pattern) in enumerate(bugs)
    ],
)
def test_reply_locates_bug(name, body, pattern):
    feedback = evaluate_body(name, body)
    assert feedback.outcome in (Outcome.WRONG, Outcome.MISTAKE)
    assert re.search(pattern, feedback.reply, re.DOTALL)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (
            "my_pca",
            "fit = lab.pca(table, scale=scale)\nreturn fit.variances, fit.loadings, fit.scores",
        ),
        ("standardize", "return table.apply(zscore, ddof=1)"),
        ("standardize", "import scipy.stats as st\nreturn st.zscore(table, ddof=1)"),
    ],
)
def test_forbidden_library_is_rejected(name, body):
    assert "do the work" in evaluate_body(name, body).reply


def test_command_in_reply_reproduces_failure():
    code = build_function_source("rebuilt", RECONSTRUCTION_BODY.replace(":k]", ":2]"))
    command = re.search(r"run `(.*)`", get_cell("rebuilt").evaluate_code(code).reply)[1]
    assert command == "rebuilt(*exercises.rebuilt.get_input(2))"
    assert eval(command, get_cell("rebuilt").run_answer(code)).shape == (12, 5)
    assert exercises.rebuilt.get_input(2)[1] == 1


@pytest.mark.parametrize("typo", ["tabel.std()", "table.sd()"])
def test_name_error_reply_omits_step_diagnosis(typo):
    reply = evaluate_body("standardize", f"sds = {typo}\nreturn (table - table.mean()) / sds").reply
    assert f"Line 2, `sds = {typo}`" in reply
    assert "first step" not in reply


def test_return_after_continue_is_not_reported_as_early():
    body = "for i, v in enumerate(variances):\n    if v > 2:\n        continue\n    return i"
    reply = evaluate_body("components_kept", body).reply
    assert "first step" in reply
    assert "inside the loop" not in reply


def test_helper_functions_are_traced():
    helper_source = "def center(x):\n    return x - x.mean()\n"
    code = helper_source + build_function_source(
        "standardize", "return center(table) / table.max()"
    )
    assert (
        "differs: find each column's standard" in get_cell("standardize").evaluate_code(code).reply
    )


def test_lambdas_on_one_line_are_distinguished():
    code = "other, standardize = lambda t: t, lambda t: (t - t.mean()) * t.std()"
    assert "differs: divide" in get_cell("standardize").evaluate_code(code).reply


def test_modifying_the_argument_is_correct_with_a_warning():
    feedback = evaluate_body("standardize", "table -= table.mean()\nreturn table / table.std()")
    assert feedback.outcome == Outcome.CORRECT
    assert "`.copy()`" in feedback.reply


@pytest.mark.parametrize("name", sorted({name for name, _ in BUGS} | {"rotation_matrix"}))
def test_starter_code_is_not_attempted(name):
    starter_code = get_cell(name).source.partition("\nexercises.")[0]
    assert get_cell(name).evaluate_code(starter_code).outcome == Outcome.NOT_ATTEMPTED
