"""The rules desk at a Commander table."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.desk import TAPPING, add, ask, expect_mana, tiles, type_name
from tests.browser.gestures import double_tap, go_to, tap

pytestmark = pytest.mark.slow

RELEASED_STORAGE = Path(__file__).with_name("released-board.json").read_text(encoding="utf-8")
PRODUCING = "What could it produce?"


def seat(desk, *names):
    for name in names:
        desk.api.post("/players", json={"name": name})
    return {each["name"]: each["id"] for each in desk.get("/players")["items"]}


def test_the_sides_are_the_tables_players_and_follow_a_rename(desk, player):
    add(player, "Exotic Orchard")
    ids = seat(desk, "Ann", "Bo", "Me", "Di", "Ed", "<b>Flo")
    player.get_by_label("Whose cards are these?").select_option(label="Ann's side")
    expect(player.locator(".side")).to_have_count(6)
    add(player, "Command Tower", side="<b>Flo's side")
    add(player, "Island", side="Me's side")
    answer = ask(player, "Exotic Orchard", PRODUCING)
    expect(answer).to_contain_text("in <b>Flo's commander's identity")
    tap(player, "Red")
    tap(player, "That is all")
    expect_mana(answer, "UR")
    tap(player, "Close")
    desk.api.patch(f"/players/{ids['<b>Flo']}", json={"name": "Fay"})
    desk.api.delete(f"/players/{ids['Me']}")
    expect(tiles(player, "Fay's side")).to_have_text(["Command Tower"])
    expect_mana(ask(player, "Exotic Orchard", PRODUCING), "UR")


def test_a_clone_an_aura_and_a_land_are_asked_about_and_what_lasts_is_kept(player):
    add(player, "Gaea's Cradle", "Clone", "Wild Growth", "Mutavault")
    answer = ask(player, "Gaea's Cradle", TAPPING)
    expect(answer).to_contain_text("What is Clone a copy of?")
    expect(player.get_by_role("button", name="Show the table")).to_have_count(0)
    type_name(player, "nyxbloom anc")
    double_tap(player, "Nyxbloom Ancient")
    tap(player, "Yes")
    tap(player, "Gaea's Cradle", within=answer)
    expect_mana(answer, "7 ×G")
    player.reload()
    expect(tiles(player).locator("small")).to_have_text(["copy of Nyxbloom Ancient", "on Gaea's Cradle"])
    tap(player, "Mutavault")
    player.get_by_label("A creature right now?").select_option(label="Yes, by another card")
    tap(player, "New this turn")
    tap(player, TAPPING)
    expect(answer.locator(".amount")).to_have_text("Not allowed")
    expect(player.locator("dialog")).not_to_contain_text("{")
    tap(player, "Back to the card")
    tap(player, "Given haste")
    tap(player, TAPPING)
    expect_mana(answer, "CCC")


def test_it_opens_on_the_cards_own_ability_and_the_table_is_told_until_the_game_ends(desk, open_desk):
    red, blue = open_desk(), open_desk()
    go_to(blue, "History")
    add(red, "Cabal Coffers", "Urborg, Tomb of Yawgmoth", "Forest")
    expect_mana(ask(red, "Cabal Coffers", TAPPING), "BBB")
    expect(red.get_by_role("group", name="Which ability?")).to_contain_text("from Urborg")
    double_tap(red, "Show the table")
    tab = blue.locator('nav a[href="#rulings"][data-news]')
    expect(tab).to_have_count(1)
    go_to(blue, "Table")
    shown = blue.get_by_role("article", name="Shown to the table")
    expect(shown.locator(".notes")).to_contain_text("its own ability")
    expect(shown.locator(".notes")).to_contain_text("Urborg, Tomb of Yawgmoth; Forest")
    desk.table.new_game()
    expect(tab).to_have_count(0)
    for phone in (red, blue):
        expect(phone.get_by_role("article", name="Shown to the table")).to_have_count(0)


def test_devourers_enter_together_and_share_no_victim(player):
    add(player, "Mycoloth", "Gorger Wurm", "Saproling", "Saproling")
    answer = ask(player, "Mycoloth", "What may it devour?")
    for name in (
        "Gorger Wurm",
        "Gorger Wurm enters too",
        "Saproling, for Mycoloth",
        "Saproling 2, for Mycoloth",
    ):
        tap(player, name, within=player.locator("dialog"))
    expect(answer.locator(".amount")).to_have_text("4 and 0 counters")
    tap(player, "Saproling, for Gorger Wurm")
    expect(answer.locator(".amount")).to_have_text("2 and 1 counters")


def test_a_contortionist_has_the_folds_that_are_on_record(desk, player):
    selvala = "Selvala, Heart of the Wilds"
    token = desk.api.post("/contortionists", json={"owner": "Ann"}).json()
    add(player, selvala, "Contortionist")
    desk.api.post(f"/contortionists/{token['id']}/fold", json={}).raise_for_status()
    expect(tiles(player).locator("small")).to_have_text(["1 fold"])
    desk.api.post("/contortionists", json={"owner": "Bo"})
    answer = ask(player, selvala, TAPPING)
    tap(player, "Ann's 2/2", within=answer)
    tap(player, "Green", within=answer)
    expect_mana(answer, "GG")


def test_typing_on_after_enter_loses_no_card(player):
    held = []
    tap(player, "Add a card to your side")
    player.route("**/cards?*", held.append)
    player.keyboard.type("treasure token\nsol ring\nqzqzqz\nforest\n\nisl")
    player.unroute("**/cards?*")
    expect(tiles(player).locator("strong")).to_have_text(["Treasure", "Sol Ring", "Forest"])
    expect(player.get_by_role("alert").filter(has_text="“qzqzqz”")).to_be_visible()
    expect(player.get_by_role("searchbox", name="A card's name")).to_have_value("isl")


def test_two_tabs_share_one_board(player):
    add(player, "Forest")
    second = player.context.new_page()
    second.goto(player.url)
    add(second, "Island")
    add(player, "Swamp")
    for tab in (player, second):
        expect(tiles(tab)).to_have_text(["Forest", "Island", "Swamp"])


def test_a_board_that_the_last_release_stored_opens_whole(open_desk):
    player = open_desk(f"Object.assign(localStorage, {RELEASED_STORAGE});")
    expect(tiles(player).locator("small")).to_have_text(["on Forest · Red chosen", "tapped · 2 × charge"])
    expect(tiles(player, "Opponent's side")).to_have_text(["Command Tower"])
    expect_mana(ask(player, "Forest", TAPPING), "RG")
    tap(player, "Close")
    expect_mana(ask(player, "Exotic Orchard", PRODUCING), "UB")
