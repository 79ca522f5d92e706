import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.decklist import MOST_LINES, Entry, read_decklist
from referee.desk.cards.card import Card
from referee.desk.catalogue import Catalogue
from referee.refusal import Refusal

IDOL, QUEEN = "Riddling Idol", "Môra, Bog Queen"
CATALOGUE = Catalogue(own=map(Card, (IDOL, QUEEN, "Mossy Hollow", "99 Lanterns", "Suit (Worn)")))
BARE, PRINTED = (Entry(IDOL), Entry(QUEEN)), (Entry(IDOL, "tst", "12"), Entry(QUEEN, "ts2", "7a"))

EXPORTS = {
    "Moxfield": (f"1 {IDOL} (TST) 12 *F*\n\nSIDEBOARD:\n1 {QUEEN} (TS2) 7a #!Boss", PRINTED),
    "Archidekt": (
        f"1x {IDOL} (tst) 12 [Ramp] ^Have,#37d67a^\n1x {QUEEN} (ts2) 7a *F* [Commander{{top}}]\n"
        "1x Mossy Hollow (tst) 3 [Maybeboard{noDeck}{noPrice},Land]",
        PRINTED,
    ),
    "Arena": (f"About\nName Bog\n\nCommander\n1 {IDOL} (TST) 12\n\nDeck\n4 {QUEEN} (TS2) 7a\n", PRINTED),
    "MTGO": (f"4 {IDOL}\r\n\r\n1 Mora, Bog Queen\r\n2 {IDOL}\r\n", BARE),
    "MTGO's .dek": (
        '<?xml version="1.0" encoding="utf-8"?>\n<Deck><NetDeckID>0</NetDeckID>'
        f'<Cards CatID="1" Quantity="4" Name="{IDOL}"/><Cards Sideboard="true" Name="{QUEEN}"/></Deck>',
        BARE,
    ),
    "Cube Cobra": (f"# mainboard\n{IDOL}\n{QUEEN}\n\n# maybeboard\nMossy Hollow", BARE),
    "Cube Cobra's CSV": (
        f'name,CMC,Set,Collector Number,maybeboard\n"{IDOL}",3,tst,12,false\n"{QUEEN}",4,ts2,7a,false\n'
        "Mossy Hollow,0,tst,3,true",
        PRINTED,
    ),
    "a spreadsheet": (f"\ufeffMy deck;;\nCount;Card Name\n1;{IDOL}\n;\n1;{QUEEN}", BARE),
    "typed": (f"// mine\nCreatures (2)\n  2 x riddling\u00a0idol \nSB: 1\t{QUEEN.upper()}\n-----", BARE),
}


@pytest.mark.parametrize(("text", "entries"), EXPORTS.values(), ids=EXPORTS)
def test_each_export_is_read_whole(text, entries):
    decklist = read_decklist(text, CATALOGUE)
    assert (decklist.entries, decklist.unread) == (entries, ())


def test_a_name_may_start_with_a_number_or_end_in_brackets():
    decklist = read_decklist("99 Lanterns\n2 Suit (Worn)\n3 99 Lanterns (TST)", CATALOGUE)
    assert decklist.entries == (Entry("99 Lanterns"), Entry("Suit (Worn)"), Entry("99 Lanterns", "tst"))


def test_a_line_that_is_not_understood_is_listed_with_the_nearest_names_and_the_rest_go_on():
    decklist = read_decklist(f"1 {IDOL}\n\n2 Mosy Hollow\n1 Brand New (NEW) 5", CATALOGUE)
    assert decklist.entries == (Entry(IDOL), Entry("Brand New", "new", "5"))
    [unread] = decklist.unread
    assert (unread.line, unread.text) == (3, "Mosy Hollow")
    assert "did you mean Mossy Hollow" in unread.why


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no card"),
        ("Mosy Hollow", "Mossy"),
        ("<Deck><Cards", "damaged"),
        ("x\n" * (MOST_LINES + 1), "limit"),
    ],
    ids=["empty", "misspelt", "cut short", "too long"],
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_decklist(text, CATALOGUE)


@settings(max_examples=50)
@given(st.lists(st.text() | st.sampled_from(["name,set", '"', "Maybeboard", "1 (", "About"]), max_size=6))
def test_no_other_lines_cost_the_first_its_card(lines):
    try:
        assert read_decklist("\n".join([IDOL] * 6 + lines), CATALOGUE).entries[0] == Entry(IDOL)
    except Refusal as refusal:
        pytest.fail(str(refusal))
