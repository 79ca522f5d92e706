import pytest
from playwright.sync_api import expect

from tests.browser.gestures import go_to, loaded, tap, tap_on
from tests.flip_tables import ORB_CLIP, UNTOUCHED_AT, HandlessPipeline, play_once, touched_scans
from tests.serving import ThreadServer

pytestmark = pytest.mark.slow


def tap_at(page, picture, at):
    loaded(picture)
    picture.scroll_into_view_if_needed()
    box = picture.bounding_box()
    tap_on(page, picture, position={"x": at[0] * box["width"], "y": at[1] * box["height"]})


def type_name(page, typed, name):
    page.get_by_label("A card's name").fill(typed)
    tap(page, name, page.locator(".matches"))


def test_from_a_pasted_list_to_a_named_verdict_and_a_read_board(tmp_path, open_phone, stand_in):
    for name, type_line, jpeg in zip(
        ("Serra Angel", "Mox Pearl"), ("Creature — Angel", "Artifact"), touched_scans(), strict=True
    ):
        stand_in.print(name, jpeg, type_line)
    with ThreadServer(tmp_path, pipeline=HandlessPipeline()) as server:
        page = open_phone(server.pairing_link)
        sheet, sentence = page.get_by_role("dialog"), page.locator(".verdict .sentence").first
        tap(page, "Add a deck")
        expect(sheet).to_contain_text("sends the cards' names to Scryfall")
        page.get_by_label("Paste the decklist").fill("1 Serra Angel (TST) 1\n1 Mox Pearl\n1 Mox Perl")
        tap(page, "Fetch the scans")
        expect(sheet).to_contain_text("did you mean Mox Pearl")
        expect(sheet).to_contain_text("2 pictures.")
        tap(page, "Close")

        play_once(server, ORB_CLIP, is_flip=True)
        expect(sentence).to_contain_text("The Orb destroys")
        [flip] = server.get("/flips")["items"]
        assert {card["name"] for card in flip["touched"]} == {"Serra Angel", "Mox Pearl"}
        tap(page, "It was Falling Star")
        expect(sentence).to_contain_text("deals 3 damage to Serra Angel, and passes over Mox Pearl")

        [outline] = (card["outline"] for card in flip["permanents"] if card["number"] == 1)
        tap(page, "Read a card", page.locator(".verdict").first)
        tap_at(page, sheet.locator("img"), [sum(axis) / 4 for axis in zip(*outline, strict=True)])
        expect(sheet.get_by_role("img", name=flip["touched"][0]["name"])).to_be_visible()
        tap(page, "Wrong name")
        type_name(page, "grizzly b", "Grizzly Bears")
        expect(sentence).to_contain_text("Grizzly Bears")
        tap(page, "Close")
        [corrected] = server.get("/flips")["items"]
        assert [card["gap_mm"] for card in corrected["touched"]] == [
            card["gap_mm"] for card in flip["touched"]
        ]

        tap(page, "Put the verdict away")
        tap_at(page, page.locator("#live-view"), UNTOUCHED_AT)
        expect(sheet).to_contain_text("not sure of this card")
        type_name(page, "sol r", "Sol Ring")
        expect(sheet.get_by_role("status")).to_contain_text("Sol RingArtifact")
        tap(page, "Close")

        go_to(page, "Rulings")
        tap(page, "Read the table")
        expect(sheet).to_contain_text("could not be named")
        type_name(page, "fervor", "Fervor")
        expect(sheet.get_by_role("button", name="Fervor", pressed=True)).to_be_visible()
        sheet.get_by_label("The cards marked A are").select_option(label="Opponent's side")
        tap_on(page, sheet.get_by_role("button", name="Fill the board"))
        for name in ("Sol Ring", "Fervor", flip["touched"][1]["name"]):
            expect(
                page.get_by_role("group", name="Opponent's side").get_by_role("button", name=name)
            ).to_be_visible()


def test_with_more_than_two_players_a_side_is_parted_at_its_widest_gap(phone):
    cards = [
        {"side": side, "outline": [[x, 0.5]]}
        for side, x in [(0, 0.1), (0, 0.2), (0, 0.8), (1, 0.3), (1, 0.5)]
    ]
    counts = """async ([cards, players]) =>
        (await import("/page/js/cards/seats.js")).bySeat(cards, players).map((seat) => seat.length)"""
    assert [phone.evaluate(counts, [cards, players]) for players in (2, 3, 4)] == [
        [3, 2],
        [2, 1, 2],
        [2, 1, 1, 1],
    ]


def test_with_no_deck_there_is_one_offer_which_can_be_declined(phone):
    expect(phone.get_by_role("button", name="Add a deck")).to_have_count(1)
    expect(phone.get_by_role("button", name="Read a card")).to_have_count(0)
    tap(phone, "No decks, thanks")
    phone.reload()
    expect(phone.locator("#hint")).to_contain_text("Ready")
    expect(phone.locator("#naming")).to_be_hidden()
