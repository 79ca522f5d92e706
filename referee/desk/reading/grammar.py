"""The parser of Oracle sentences."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from lark import Lark, UnexpectedInput
from lark.lexer import PatternRE, TerminalDef

from referee.desk.reading.statics import Doings, Rules
from referee.desk.reading.syntax import SYNTAX
from referee.desk.reading.vocabulary import NotUnderstoodError, Subtypes

STARTS = [
    "static", "adding", "restriction", "tap_trigger", "tap_replacement", "counter_replacement", "devour",
    "group", "condition",
]  # fmt: skip
LONGEST_SENTENCE = 600  # twice any that is understood; the open-ended terminals are slow on long ones


def _ending_with_a_word(terminal: TerminalDef) -> None:
    terminal.pattern = PatternRE(rf"(?:{terminal.pattern.to_regexp()})(?!(?<=\w)[\w-])")


class Grammar:
    def __init__(self, subtypes: Subtypes, read_quoted: Callable[[str], Doings]) -> None:
        self._subtypes = subtypes
        self._parser = Lark(
            SYNTAX,
            parser="lalr",
            start=STARTS,
            transformer=Rules(subtypes, read_quoted),
            edit_terminals=_ending_with_a_word,
        )
        self.meaning = cache(self._meaning)

    def _meaning(self, start: str, sentence: str) -> Any:
        """What the rule `start` makes of the whole sentence, or None if it is not understood."""
        first = re.match(r"[\w-]*", sentence)
        if first and first[0] not in self._subtypes:
            sentence = sentence[:1].lower() + sentence[1:]
        try:
            return self._parser.parse(sentence, start) if len(sentence) <= LONGEST_SENTENCE else None
        except (UnexpectedInput, NotUnderstoodError):
            return None
