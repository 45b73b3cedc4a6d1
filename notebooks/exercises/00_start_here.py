"""Chapter 0: one exercise, to show how they all work."""

from pcalab.exercises import Exercise, Mistake

first_mean = Exercise(
    hints=[
        "The mean is the total, shared out equally.",
        "Add the three lengths inside brackets, and divide by 3.",
    ],
    code="first_mean = (98 + 103 + 105) / 3",
    reason="The three shells measure 306 mm together, which is 102 mm each.",
    expected=102,
    mistakes=[
        Mistake("the total", 306, "That is the total. Divide it by the number of turtles."),
        Mistake("no brackets", 236, "Python divides before it adds. Put the sum in brackets."),
        Mistake(
            "the median", 103, "That is the middle value, the median. The mean uses all three."
        ),
    ],
)
