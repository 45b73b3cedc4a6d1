"""The output of a check, a hint or a solution."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from typing import Any

from IPython import get_ipython
from IPython.display import display


class Outcome(StrEnum):
    """The four results of a check.

    >>> print(Outcome.NOT_ATTEMPTED)
    not attempted
    """

    NOT_ATTEMPTED = "not attempted"
    CORRECT = "correct"
    MISTAKE = "recognised mistake"
    WRONG = "wrong"


HEADINGS_AND_COLORS = {
    Outcome.NOT_ATTEMPTED: ("Not attempted.", "#999999"),
    Outcome.CORRECT: ("Correct.", "#009E73"),
    Outcome.MISTAKE: ("Not yet: a common mistake.", "#E69F00"),
    Outcome.WRONG: ("Not right yet.", "#D55E00"),
}


def render_code_spans(text: str) -> str:
    """Escape `text` as HTML, and convert each backtick-delimited span to a <code> element."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


@dataclass(frozen=True)
class Message:
    """A heading and text. In the text, only `backticks` and line breaks are markup.

    Attributes:
        code: a block of code after the text.
        color: the colour of the left border.
        metadata: the metadata of the notebook output.
        details: collapsed messages that open with a click, and need no kernel. HTML only.

    >>> Message("Hint 1 of 2.", "Try `mean`.").show()
    Hint 1 of 2. Try `mean`.
    """

    heading: str
    text: str
    code: str = ""
    color: str = "#0072B2"
    metadata: dict[str, Any] = field(default_factory=dict)
    details: Sequence[Message] = ()

    def show(self) -> None:
        """Display the message immediately, or print it outside IPython."""
        plain_text = f"{self.heading} {self.text}\n{self.code}".strip()
        if get_ipython() is None:
            print(plain_text)
        else:
            mime_bundle = {"text/plain": plain_text, "text/html": self.render_html()}
            display(mime_bundle, raw=True, metadata=self.metadata)

    def render_html(self) -> str:
        """Return the message as HTML. The two `ignore` classes disable MathJax inside it."""
        return (
            '<div class="pcalab-note tex2jax_ignore mathjax_ignore" '
            f'style="border-left: 5px solid {self.color}; padding: 4px 10px">'
            f"<b>{escape(self.heading)}</b> {self._render_body()}</div>"
        )

    def _render_body(self) -> str:
        html = render_code_spans(self.text).replace("\n", "<br>")
        if self.code:
            html += f'<pre style="margin: 6px 0">{escape(self.code)}</pre>'
        for detail in self.details:
            html += (
                '<details style="margin-top: 4px">'
                f'<summary style="cursor: pointer"><b>{escape(detail.heading)}</b></summary>'
                f"{detail._render_body()}</details>"
            )
        return html


@dataclass(frozen=True)
class Feedback:
    """The result of a check. Its fields are saved in the output's metadata, under "pcalab".

    Attributes:
        exercise: the exercise's name.
        outcome: the result of the comparison.
        reply: the text that the learner reads, without hints or solution.
        mistake: the name of the recognised mistake, if any.
        answer: a one-line, abbreviated repr of the answer.
    """

    exercise: str
    outcome: Outcome
    reply: str
    mistake: str = ""
    answer: str = ""

    def build_message(self, details: Sequence[Message] = ()) -> Message:
        """Return the message to display, with `details` collapsed under the reply."""
        heading, color = HEADINGS_AND_COLORS[self.outcome]
        metadata = {"pcalab": {**vars(self), "outcome": str(self.outcome)}}
        return Message(heading, self.reply, color=color, metadata=metadata, details=details)

    def _ipython_display_(self) -> None:
        """Display nothing as a cell's result, because `check` has displayed the message."""
