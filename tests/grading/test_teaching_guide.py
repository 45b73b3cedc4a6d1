"""The assignment and the commands in docs/teaching.md work as written."""

import re
from pathlib import Path
from textwrap import dedent

from tests.grading.builders import (
    build_notebook,
    read_csv_rows,
    replace_cell,
    run_grader,
    write_file,
)

GUIDE_TEXT = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_documented_assignment_is_graded(tmp_path):
    section = GUIDE_TEXT.partition("## Setting an assignment")[2]
    blocks = [dedent(text).strip() for text in re.findall(r"(?s)```\w*\n(.*?)```", section)]
    table, question, declaration, answer, _, command, roster = blocks
    write_file(tmp_path / "seeds.csv", table.encode())
    write_file(tmp_path / "roster.csv", roster.encode())
    write_file(tmp_path / "week2.ipynb", build_notebook(question, declaration, answer))
    submission = build_notebook(question, declaration, answer.replace("...", "566 / 3"))
    handout_declaration = re.search(r"`(\w+ = exercises.Exercise\(\))`", section)[1]
    replace_cell(submission, "Exercise(", "from pcalab import exercises", handout_declaration)
    write_file(tmp_path / "export.zip", {"exampleana_105_9001_week2.ipynb": submission})

    run_grader(tmp_path, *command.split()[2:])

    assert [list(row.values()) for row in read_csv_rows(tmp_path / "gradebook.csv")] == [
        ["Ana Example", "s1001", "1", "1", "1", "", ""],
        ["Ben Example", "s1002", "0", "1", "", "yes", "No submission."],
    ]
