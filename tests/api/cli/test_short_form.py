import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from api.cli.app import app
from referee.rulings import RULINGS

CONTAMINATED = "activate --card Forest --card 'Mana Reflection' --opponent Contamination"


@pytest.fixture
def rules(tmp_path):
    return lambda line: CliRunner().invoke(app, ["rules", *shlex.split(line), "--data-dir", str(tmp_path)])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x --card 'Walking Ballista' --x 3", {"counters": 3, "spell_mana_value": 6}),
        (
            "x --card 'walking ballista' --x 3 --card 'Hardened Scales' --opponent 'Doubling Season'",
            {"counters": 4},
        ),
        ("x --card 'Endless One' --not-cast", {"counters": 0, "spell_mana_value": None}),
        ("could-produce --card 'Exotic Orchard' --card Forest --opponent Island", {"types": ["U"]}),
        ("activate --card Forest --attached 'Wild Growth'", {"mana": {"G": 2}}),
        ("activate --card 'Everflowing Chalice' --counters charge=2", {"mana": {"C": 2}}),
        ("activate --card 'Command Tower' --pick 1,2 --pick 2", {"mana": {"U": 1}}),
        ("activate --card 'Crypt of Agadeem' --ability 1 --pick 14", {"mana": {"B": 14}}),
        ("activate --card Forest --tapped", {"legal": False}),
        ("activate --card 'Llanowar Elves' --new", {"legal": False}),
        ("activate --card 'Adarkar Wastes' --ability 1 --choose u", {"mana": {"U": 1}}),
        ("activate --card 'Mystic Gate' --ability 1 --choose W --choose U", {"mana": {"W": 1, "U": 1}}),
        ("devour --card Mycoloth --devours Saproling --devours Saproling", {"counters": {"Mycoloth": 4}}),
        ("activate --card 'Sol Ring' --player Ann='Karn, the Great Creator'", {"legal": False}),
        (
            "could-produce --card 'Exotic Orchard' --player Ann='Command Tower' --player Bo='Command Tower' "
            "--pick 1 --pick 3,4",
            {"types": ["W", "B", "R"]},
        ),
        ("activate --card Clone --copy-of 'Llanowar Elves' --new --haste", {"mana": {"G": 1}}),
        ("activate --card Forest --card Clone --pick 'Nyxbloom Ancient'", {"mana": {"G": 3}}),
        ("activate --card Forest --animated 3/3 --new", {"legal": False}),
        ("activate --card Mutavault --animated no --new", {"legal": True}),
        ("activate --card 'Doubling Cube' --pick 5,5,2", {"mana": {"U": 1, "G": 2}}),
        ("x --card 'Altered Ego' --copy-of 'Sol Ring' --x 2", {"counters": 2, "mana_value": 1}),
        (
            "activate --card 'Selvala, Heart of the Wilds' --card Contortionist --folds 3 --choose G",
            {"mana": {"G": 2}},
        ),
        ("contortionist --folds 3 --life 9½", {"draw": 4, "life_after": "9"}),
        ("jump --creatures 3 --margin-mm -2 --uncertainty-mm 3", {"outcome": "undecided"}),
        ("jump --creatures 3 --margin-mm 9 --flick tool", {"outcome": "illegal"}),
    ],
)
def test_flags_ask_the_question(rules, line, expected):
    result = rules(f"{line} --json")
    assert result.exit_code == 0, result.stdout
    assert json.loads(result.stdout).items() >= {"file": None, **expected}.items()


def test_people_get_the_steps_and_the_rulings_in_words(rules):
    printed = rules("activate --card Forest --card 'Mana Reflection'").stdout
    assert re.search(r"1\. Forest makes .*\n +2\. Mana Reflection doubles", printed)
    assert RULINGS["M5"].text in printed


def test_people_are_told_of_the_other_abilities(rules):
    assert "--ability 1  {T}: add W or U" in rules("activate --card 'Adarkar Wastes'").stdout


def test_an_open_choice_is_settled_by_the_flag_that_it_offers(rules):
    offered = re.findall(r"--pick \d+", rules(CONTAMINATED).stdout)
    made = [json.loads(rules(f"{CONTAMINATED} {flag} --json").stdout)["mana"] for flag in offered]
    assert sorted(mana["B"] for mana in made) == [1, 2]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("x --card 'Endless One'", 2, "x needs --x, or --not-cast"),
        ("activate --card Forest --counters 2", 2, "such as charge=2"),
        ("activate --card Forest --player Island", 2, "a name and a card"),
        ("activate --card Forest --animated 3", 2, "such as 3/3"),
        ("activate --card Forest --folds 3", 2, "needs a Contortionist"),
        ("x", 2, "x needs --card, or a FILE"),
        ("x --card Walking Ballista --x 3", 2, "'Ballista' is a file here"),
        ("could-produce --card Forest --x 3", 2, "but not --x"),
        ("x --card 'Walking Balista' --x 3", 1, "Walking Ballista"),
        ("x --card 'Walking Ballista' --x -1", 1, "0 or more"),
        (f"{CONTAMINATED} --pick 7", 1, "Pick from 1 to 2"),
        ("activate --card Forest --pick 1", 1, "no choice is left open"),
    ],
)
def test_a_slip_is_named(rules, line, status, cause):
    result = rules(line)
    assert result.exit_code == status and cause in result.stderr and not result.stdout
