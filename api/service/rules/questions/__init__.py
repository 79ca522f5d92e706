"""The rules desk's questions: JSON in, the referee's pure rules, JSON out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from api.service.rules.forms import Form, checked
from api.service.rules.questions import contortionist, devour, jump, mana, x_value
from api.service.rules.questions.shapes import Answer
from referee.desk.catalogue import Catalogue
from referee.refusal import Refusal
from referee.wording import listed

__all__ = ["QUESTIONS", "Answer", "Question", "Refusal", "answer"]


@dataclass(frozen=True, slots=True)
class Question:
    about: str
    asks: type[Form]
    answers: type[Answer]
    decide: Callable[[Any, Catalogue], Answer]


QUESTIONS = {
    "jump": Question("Rule on a jump from its facts", jump.JumpQuestion, jump.JumpAnswer, jump.answer_jump),
    "contortionist": Question(
        "Size Contortionists, and count the cards that Octo Opus draws",
        contortionist.ContortionistQuestion,
        contortionist.ContortionistAnswer,
        contortionist.answer_contortionist,
    ),
    "devour": Question(
        "Check what entering permanents devour",
        devour.DevourQuestion,
        devour.DevourAnswer,
        devour.answer_devour,
    ),
    "could-produce": Question(
        "List the types of mana that a permanent could produce",
        mana.CouldProduceQuestion,
        mana.CouldProduceAnswer,
        mana.answer_could_produce,
    ),
    "activate": Question(
        "Activate an ability, with its replacements and triggers",
        mana.ActivateQuestion,
        mana.ActivateAnswer,
        mana.answer_activate,
    ),
    "x": Question("Work out X as a permanent enters", x_value.XQuestion, x_value.XAnswer, x_value.answer_x),
}


def answer(question: str, payload: object, catalogue: Catalogue) -> Answer:
    """`payload` is parsed JSON, or the question's own form. Raises Refusal."""
    if question not in QUESTIONS:
        raise Refusal(f"unknown question {question!r}; ask {listed(QUESTIONS, 'or')}")
    kind = QUESTIONS[question]
    return kind.decide(checked(kind.asks, payload), catalogue)
