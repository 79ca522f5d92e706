"""Checking what people write in questions and catalogues: forgiving of case, and of nothing misspelt."""

import difflib
import json
import math
import re
import reprlib
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from api.service.mistakes import in_plain_words
from referee.refusal import Refusal
from referee.wording import listed

LARGEST_NUMBER = 10**15  # far beyond any game, and still exact in every JSON reader
LONGEST_NUMBER = 100
LONGEST_NAME = 200
PROBLEMS_REPORTED = 3

_NUMBER = re.compile(
    r"(?P<sign>[-+]?) *(?:(?P<decimal>\d+\.?\d*|\.\d+)|(?:(?P<whole>\d+) +)?(?P<over>\d+) */ *(?P<under>\d+))"
)


class Form(BaseModel):
    # Built on first use, so that `rules` pays only for the question asked.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_field_names(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known, fields = list(cls.model_fields), {}
        for written, value in given.items():
            name = str(written).strip().lower()
            if name not in known:
                near = difflib.get_close_matches(name[:LONGEST_NAME], known, n=1)
                advice = f"did you mean {near[0]!r}?" if near else f"the fields here are {listed(known)}"
                raise ValueError(f"unknown field {_quoted(written)}; {advice}")
            if name in fields:
                raise ValueError(f"the field {name!r} is given twice")
            fields[name] = value
        return fields


AnyForm = TypeVar("AnyForm", bound=Form)


def checked(form: type[AnyForm], given: object) -> AnyForm:
    """`given` as a form, or a Refusal of one line that says what is wrong and where."""
    try:
        return form.model_validate(given)
    except ValidationError as error:
        problems = []
        for problem in error.errors()[:PROBLEMS_REPORTED]:
            message = in_plain_words(problem)
            if problem["type"] not in ("missing", "value_error", "too_long", "too_short"):
                message += f", not {_quoted(problem['input'])}"
            problems.append(f"{_place(problem['loc'])}: {message}" if problem["loc"] else message)
        unreported = error.error_count() - len(problems)
        raise Refusal("; ".join(problems) + (f"; and {unreported} more" if unreported else "")) from error


def _quoted(given: object) -> str:
    """Short, printable, and in JSON's words rather than Python's."""
    return json.dumps(given) if given is None or isinstance(given, bool) else reprlib.repr(given)


def _place(location: Sequence[int | str]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")


def exact_number(given: object) -> Fraction:
    """From 9.5, "9.5", "19/2", "9 1/2" or "9½"."""
    number = None
    if isinstance(given, str) and len(given) <= LONGEST_NUMBER:
        number = _written_number(given)
    elif isinstance(given, float) and math.isfinite(given):
        number = Fraction(repr(given))  # 0.1 means a tenth, not the float nearest to it
    elif isinstance(given, int) and not isinstance(given, bool):
        number = Fraction(given)
    if number is None:
        raise ValueError(f'should be a number such as 3, 9.5 or "19/2", not {_quoted(given)}')
    if abs(number) > LARGEST_NUMBER:
        raise ValueError(f"is beyond the limit of {LARGEST_NUMBER:,}")
    return number


def _written_number(text: str) -> Fraction | None:
    # A space goes in first, or 9½ would normalise to 91/2.
    spaced = re.sub("([¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+(?=[⁄/]))", r" \1", text)
    if re.search("[⁰¹²³⁴-⁹](?![⁰¹²³⁴-⁹⁄/])", text):
        return None  # a power, which would normalise to a digit
    plain = unicodedata.normalize("NFKC", spaced).replace("⁄", "/").replace("−", "-")
    parts = _NUMBER.fullmatch(plain.strip())
    if parts is None or (parts["under"] and not int(parts["under"])):
        return None
    if parts["decimal"]:
        size = Fraction(parts["decimal"])
    else:
        size = int(parts["whole"] or 0) + Fraction(int(parts["over"]), int(parts["under"]))
    return -size if parts["sign"] == "-" else size


def whole_number(given: object) -> int:
    number = exact_number(given)
    if number.denominator != 1 or number < 0:
        raise ValueError(f"should be a whole number, 0 or more, not {_quoted(given)}")
    return int(number)


def _not_blank_or_long(text: str) -> str:
    if not text.strip() or len(text) > LONGEST_NAME:
        raise ValueError(f"should have from 1 to {LONGEST_NAME} characters")
    return text


LowerCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)
UpperCase = BeforeValidator(lambda given: given.strip().upper() if isinstance(given, str) else given)

Number = Annotated[
    Fraction,
    PlainValidator(exact_number),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}], "examples": [9.5, "19/2", "9½"]}),
]
Count = Annotated[int, Field(ge=0), BeforeValidator(whole_number)]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(strict=True, min_length=1), AfterValidator(_not_blank_or_long)]
