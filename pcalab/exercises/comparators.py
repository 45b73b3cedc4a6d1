"""The comparator interface, and the comparators for letters, names and tuples."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pcalab.errors import format_names

UNCALLED_FUNCTION_REPLY = "That is a function or method. Call it, with `()` after its name."
# A letter, optionally followed by the option's text. That text must not contain another
# letter and delimiter, as in "a) or b)", and needs a delimiter, unlike "A larger variance".
CHOICE_PATTERN = re.compile(
    r"""[\s(*]* (?:(?:option|answer) [\s:(]+)? (?P<letter>[a-z])
    (?: [\s).:*]* | (?:[).:]|\s[-–]) [\s*]+ (?!.*(?<![\w.'’])[a-z][).:]\B) (?=.*\w\w) .+ )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


class NotAttemptedError(Exception):
    """The answer still contains the `...` placeholder."""


class InvalidAnswerError(Exception):
    """The answer cannot be compared with the expected value. The message is the reply."""


class Comparator:
    """Parses answers and compares them. This base class tests equality.

    >>> Comparator().matches(3, 3)
    True
    """

    def parse_answer(self, answer: Any) -> Any:
        """Convert the learner's `answer` to a comparable value.

        Raises:
            NotAttemptedError: `answer` contains the placeholder.
            InvalidAnswerError: `answer` has the wrong type.
        """
        return answer

    def parse_expected(self, declared_value: Any) -> Any:
        """Convert a declared `expected`, or a mistake's `value`, to a comparable value."""
        return self.parse_answer(declared_value() if callable(declared_value) else declared_value)

    def describe_mismatch(self, actual: Any, expected: Any) -> str | None:
        """Return None if the parsed values match, or else a reply that omits `expected`."""
        return None if actual == expected else "That is not it."

    def matches(self, actual: Any, expected: Any) -> bool:
        """Return whether the parsed values match."""
        return self.describe_mismatch(actual, expected) is None

    def matches_mistake(self, actual: Any, mistake: Any, expected: Any) -> bool:
        """Return whether the wrong answer `actual` is evidence of the parsed value `mistake`."""
        return self.matches(actual, mistake)

    def describe_context(self, actual: Any, expected: Any) -> str:
        """Return text to append to any reply, such as the input on which a function failed."""
        return ""

    def list_accepted_values(self, expected: Any) -> list[Any]:
        """Return the strings, or the closed `(low, high)` intervals, that match `expected`.

        Raises:
            TypeError: the matching answers are neither letters nor single numbers.
        """
        raise TypeError(f"{type(self).__name__} answers cannot be listed as values or intervals.")


@dataclass(frozen=True)
class Choice(Comparator):
    """One of the `letters` of a multiple-choice question.

    >>> Choice("abc").parse_answer(" B) ")
    'b'
    """

    letters: Sequence[str]

    def parse_answer(self, answer: Any) -> str:
        if isinstance(answer, list | tuple | set) and len(answer) == 1:
            (answer,) = answer
        if isinstance(answer, str) and answer.strip() in ("", "..."):
            raise NotAttemptedError
        match = CHOICE_PATTERN.fullmatch(answer) if isinstance(answer, str) else None
        letter = match["letter"].lower() if match else ""
        if letter not in list(self.letters):
            options = format_names(self.letters, max_count=9)
            raise InvalidAnswerError(f"Answer with one letter, in quotes: {options}.")
        return letter

    def list_accepted_values(self, expected: str) -> list[str]:
        return [expected]


@dataclass(frozen=True)
class Names(Comparator):
    """A set of names. Order, case, spaces and underscores are ignored, and 7 equals "7".

    Attributes:
        noun: a regular expression for words that may accompany a name, as in "turtle 10".
        aliases: other spellings, each mapped to its canonical name.

    >>> sorted(Names(noun="bird").parse_answer("Bird F07 and F48"))
    ['f07', 'f48']
    """

    noun: str = ""
    aliases: Mapping[str, str] = field(default_factory=dict)

    def parse_answer(self, answer: Any) -> frozenset[str]:
        if hasattr(answer, "columns"):
            raise InvalidAnswerError(
                "That is a table. Give just the names: its `.index` or `.columns`."
            )
        if getattr(answer, "ndim", None) == 0 and hasattr(answer, "item"):
            answer = answer.item()
        if hasattr(answer, "iloc") and answer.dtype.kind == "f":
            answer = answer.index  # for example, the result of nlargest()
        if isinstance(answer, str):
            answer = re.split(r",\s*(?:and )?| and ", answer)
        names = list(answer) if isinstance(answer, Iterable) else [answer]
        if any(name is ... for name in names):
            raise NotAttemptedError
        if any(callable(name) for name in names):
            raise InvalidAnswerError(UNCALLED_FUNCTION_REPLY)
        aliases = {
            self._normalize_name(alias): self._normalize_name(name)
            for alias, name in self.aliases.items()
        }
        return frozenset(aliases.get(name, name) for name in map(self._normalize_name, names))

    def describe_mismatch(self, actual: frozenset[str], expected: frozenset[str]) -> str | None:
        if actual == expected:
            return None
        answer_type = "number" if all(name.isdecimal() for name in expected) else "name"
        if len(actual) != len(expected):
            plural_suffix = "s" if len(expected) > 1 else ""
            return f"Expected {len(expected)} {answer_type}{plural_suffix}, not {len(actual)}."
        if answer_type == "name" and all(name.isdecimal() for name in actual):
            return "A whole number may be a position, but we need the name."
        if len(expected) > 1:
            return f"You have {len(actual & expected)} of the {len(actual)} {answer_type}s right."
        if re.fullmatch(r"-?\d*\.\d+", min(actual)):
            return f"That is not the one. Give its {answer_type}, not its value."
        return "That is not the one."

    def _normalize_name(self, name: Any) -> str:
        text = str(int(name) if isinstance(name, float) and name.is_integer() else name).casefold()
        text = re.sub(rf"\b(the|number|no\.)(?=\s)|{self.noun}", "", text)
        return re.sub(r"[\s_#]", "", text)


class Fields(Comparator):
    """Several named values, as a tuple in the declared order or as a dict.

    Args:
        relation: called with the actual and expected fields once each field matches. It returns
            a reply if the actual fields are inconsistent with each other, or else None.
        **comparators: the comparator of each field.

    >>> pair = Fields(low=Comparator(), high=Comparator())
    >>> pair.describe_mismatch(pair.parse_answer({"high": 9, "low": 2}), pair.parse_answer((1, 9)))
    'In `low`: That is not it.'
    """

    def __init__(
        self, relation: Callable[[Any, Any], str | None] | None = None, **comparators: Comparator
    ) -> None:
        self.relation, self.comparators = relation, comparators

    def parse_answer(self, answer: Any) -> dict[str, Any]:
        names = list(self.comparators)
        if isinstance(answer, Mapping) and set(names) <= set(answer):
            answer = [answer[name] for name in names]
        if not isinstance(answer, tuple | list) or len(answer) != len(names):
            raise InvalidAnswerError(f"Expected {len(names)} things: `{', '.join(names)}`.")
        if any(value is ... for value in answer):
            raise NotAttemptedError
        fields = {}
        for name, value in zip(names, answer, strict=True):
            try:
                fields[name] = self.comparators[name].parse_answer(value)
            except InvalidAnswerError as error:
                raise InvalidAnswerError(f"In `{name}`: {error}") from None
        return fields

    def describe_mismatch(self, actual: dict[str, Any], expected: dict[str, Any]) -> str | None:
        for name, comparator in self.comparators.items():
            if mismatch := comparator.describe_mismatch(actual[name], expected[name]):
                return f"In `{name}`: {mismatch}"
        return self.relation(actual, expected) if self.relation else None
