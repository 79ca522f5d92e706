"""The manual's pages on rulings say what the code says and does."""

import json
import re
from pathlib import Path

import pytest

from api.service.rules.catalogue import load_catalogue
from api.service.rules.questions import QUESTIONS, answer
from referee.dexterity.jump import CITED
from referee.rulings import RULINGS
from tests.referee.desk.boards import CARDS, CATALOGUE

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "playing" / "rulings.md").read_text(encoding="utf-8")
QUESTIONS_PAGE = (DOCS / "rules-questions.md").read_text(encoding="utf-8")


def json_under(heading):
    section = QUESTIONS_PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    return re.findall(r"```json\n(.*?)```", section, re.DOTALL)


def test_the_page_has_each_rulings_own_text():
    rows = re.findall(r"^- \*\*([A-Z]\d+)\*\* (.*)$", PAGE, re.MULTILINE)
    assert rows == [(ruling.id, ruling.text) for ruling in RULINGS.values()]


def test_whatever_is_cited_is_a_ruling():
    cited = {ruling for rulings in (*CITED.values(), *(card.rulings for card in CARDS)) for ruling in rulings}
    assert cited <= set(RULINGS)


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_worked_example_is_true(question):
    asked, shown = map(json.loads, json_under(f"`{question}`"))
    answered = answer(question, asked, CATALOGUE).model_dump(mode="json")
    assert {field: value for field, value in answered.items() if value != [] or field in shown} == shown


def test_the_example_catalogue_works(tmp_path):
    path = tmp_path / "cards.json"
    path.write_text(*json_under("Adding cards"))
    battlefield = [{"id": "a", "card": "Frost Flats"}, {"id": "b", "card": "Rank Moss", "attached_to": "a"}]
    asked = {"battlefield": battlefield, "source": "a", "choose": "U"}
    assert answer("activate", asked, load_catalogue(path)).mana == {"U": 1, "G": 2}
