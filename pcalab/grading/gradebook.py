"""Merge the grades of files into one record for each student, and aggregate over the class."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pcalab.errors import format_names
from pcalab.exercises.feedback import Outcome
from pcalab.grading.assignments import Assignment
from pcalab.grading.collection import SubmittedFile
from pcalab.grading.roster import match_students
from pcalab.grading.scoring import FileGrade
from pcalab.grading.students import Student


@dataclass
class StudentRecord:
    """A student's files, graded or not."""

    student: Student
    is_late: bool = False
    is_unlisted: bool = False
    grades: list[FileGrade] = field(default_factory=list)

    @property
    def counted_grades(self) -> dict[Assignment, FileGrade]:
        """The highest-scoring file for each assignment. `attempt_count` breaks ties."""
        ranked_grades = sorted(self.grades, key=lambda grade: (grade.score, grade.attempt_count))
        return {grade.assignment: grade for grade in ranked_grades if grade.assignment}

    @property
    def score(self) -> int:
        """The number of correct exercises in the counted files."""
        return sum(grade.score for grade in self.counted_grades.values())

    @property
    def notes(self) -> Iterator[str]:
        """Explanations of the score, for both the student and the lecturer."""
        counted_grades = self.counted_grades
        if not self.grades:
            yield "No submission."
        if self.is_unlisted:
            yield "No unique match on the roster."
        for grade in self.grades:
            file_name = grade.file.name.name
            if grade.assignment is None and not (grade.file.is_attachment and counted_grades):
                yield f"{file_name} was not graded. {' '.join(grade.notes)}"
            elif grade.assignment and counted_grades[grade.assignment] is not grade:
                yield f"Duplicate not counted: {file_name} (score {grade.score})."
            elif grade.assignment and not any(
                counted_grade.attempt_count for counted_grade in counted_grades.values()
            ):
                yield f"No exercise was attempted in {file_name}."
            for name, result in grade.results.items():
                if result.is_violation:
                    yield f"{name}: {result.note}."

    @property
    def lecturer_notes(self) -> Iterator[str]:
        """`notes`, then what the lecturer should review before publishing the score."""
        yield from self.notes
        for assignment, grade in self.counted_grades.items():
            if grade.extra_names:
                yield (
                    f"{grade.file.name.name} checks exercises that {assignment.name} lacks: "
                    f"{format_names(grade.extra_names)}."
                )
            for name, result in grade.results.items():
                if result.review_reason:
                    yield f"Review {name}: {result.review_reason}."


@dataclass
class Gradebook:
    """Class results: `grades` lists every file, and `assignments` those in the total score."""

    assignments: list[Assignment]
    records: list[StudentRecord]
    grades: Sequence[FileGrade]

    @property
    def max_score(self) -> int:
        """The number of exercises in `assignments`."""
        return sum(len(assignment.questions) for assignment in self.assignments)

    def list_counted_grades(self, assignment: Assignment) -> list[FileGrade]:
        """Return the counted file of each student who submitted `assignment`."""
        return [
            grade for record in self.records if (grade := record.counted_grades.get(assignment))
        ]

    def count_outcomes(self, assignment: Assignment) -> dict[str, Counter[Outcome]]:
        """Return the number of students with each outcome, by exercise name."""
        grades = self.list_counted_grades(assignment)
        return {
            name: Counter(grade.results[name].outcome for grade in grades)
            for name in assignment.questions
        }

    def rank_mistakes(self, max_count: int = 10) -> list[tuple[int, str, dict[str, str]]]:
        """Return the count, name and reply by exercise of the most frequent recognised mistakes."""
        replies_by_mistake = defaultdict(list)
        for assignment in self.assignments:
            for grade in self.list_counted_grades(assignment):
                for name, result in grade.results.items():
                    if result.mistake:
                        replies_by_mistake[result.mistake].append((name, result.reply))
        rows = [
            (len(replies), mistake, dict(replies))
            for mistake, replies in replies_by_mistake.items()
        ]
        return sorted(rows, key=lambda row: -row[0])[:max_count]


def build_gradebook(
    grades: Sequence[FileGrade],
    submitters: Mapping[SubmittedFile, Student],
    roster: Sequence[Student],
    assignments: Sequence[Assignment],
) -> Gradebook:
    """Group `grades` by student, adding an empty record for each absent student on `roster`.

    A lecturer's own assignment always counts. A chapter counts if any student attempted it or, if
    nobody attempted anything, submitted it.
    """
    students = set(submitters.values())
    # Without a roster, match a file that has no student id to the student of the same name.
    matches = match_students(students, roster or [student for student in students if student.id])
    records = {student: StudentRecord(student, student.is_late) for student in roster}
    for grade in grades:
        if submitter := submitters.get(grade.file):
            student = matches.get(submitter, submitter)
            record = records.setdefault(student, StudentRecord(student, is_unlisted=bool(roster)))
            record.is_late |= submitter.is_late
            record.grades.append(grade)
    attempted_assignments = {grade.assignment for grade in grades if grade.attempt_count}
    counted_assignments = attempted_assignments or {grade.assignment for grade in grades}
    return Gradebook(
        [
            assignment
            for assignment in assignments
            if assignment.data_directory or assignment in counted_assignments
        ],
        sorted(
            records.values(), key=lambda record: (record.student.name.casefold(), record.student.id)
        ),
        grades,
    )
