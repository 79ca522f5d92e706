"""The rules desk, on phones."""

import pytest
from playwright.sync_api import expect

from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, write_facts
from referee.rulings import RULINGS
from tests.browser.desk import TAPPING, add, ask, expect_mana, tiles, type_name
from tests.browser.gestures import double_tap, go_to, tap, tap_on
from tests.invented_cards import CARDS

pytestmark = pytest.mark.slow


def test_a_few_misspelt_letters_put_a_card_on_the_board_once(player):
    tap(player, "Add a card to your side")
    type_name(player, "lanowar elv")
    double_tap(player, "Llanowar Elves")
    expect(player.get_by_role("searchbox", name="A card's name")).to_be_focused()
    tap(player, "Swamp")
    tap(player, "Undo")
    tap(player, "Opponent's side")
    type_name(player, "sol rign")
    player.keyboard.press("Enter")
    expect(player.locator(".news")).to_contain_text("Added Sol Ring to the opponent's side")
    type_name(player, "lightning bolt")
    tap(player, "Lightning Bolt")
    expect(player.locator(".news")).to_contain_text("cannot go on the board")
    type_name(player, "qzqzqz")
    expect(player.locator(".matches")).to_have_text("No card has a name like that.")
    tap(player, "Done")
    expect(tiles(player)).to_have_text(["Llanowar Elves"])
    expect(tiles(player, "Opponent's side")).to_have_text(["Sol Ring"])


def test_an_answer_has_its_steps_and_rulings_and_an_open_choice_is_buttons(player):
    add(player, "Forest", "Mana Reflection")
    answer = ask(player, "Forest", TAPPING)
    expect_mana(answer, "GG")
    expect(answer.locator(".steps li")).to_contain_text(["Forest makes", "Mana Reflection doubles it"])
    expect(answer).to_contain_text(RULINGS["M5"].text)
    tap(player, "Close")
    add(player, "Contamination", side="the opponent's side")
    answer = ask(player, "Forest", TAPPING)
    made = set()
    for option in range(2):
        tap_on(player, answer.locator(".choice button").nth(option))
        made.add(answer.locator(".amount").text_content())
        tap_on(player, player.get_by_role("button", name="Change:"))
        expect(answer.locator(".choice")).to_be_visible()
    assert made == {"B", "BB"}


def test_marks_change_the_answer_and_outlive_a_reload(player):
    add(player, "Forest", "Utopia Sprawl", "Llanowar Elves")
    tap(player, "Utopia Sprawl")
    player.get_by_label("Attached to").select_option(label="Forest")
    tap(player, "Close")
    tap(player, "Llanowar Elves")
    tap(player, "New this turn")
    tap(player, "One more")
    tap(player, TAPPING)
    expect(player.get_by_role("region", name="Answer")).to_contain_text("most recent turn")
    expect(player.locator(".amount")).to_have_text("Not allowed")
    tap(player, "Close")
    answer = ask(player, "Forest", TAPPING)
    tap(player, "Red")
    expect_mana(answer, "RG")
    tap(player, "Back to the card")
    tap(player, "Tapped")
    player.reload()
    expect(tiles(player).locator("small")).to_have_text(
        ["tapped", "on Forest · Red chosen", "new · 1 × +1/+1"]
    )
    expect(ask(player, "Forest, tapped", TAPPING)).to_contain_text("it is tapped already")


def test_what_it_could_produce_looks_across_the_table_and_each_ability_can_be_asked(player):
    add(player, "Exotic Orchard")
    add(player, "Adarkar Wastes", side="the opponent's side")
    expect_mana(ask(player, "Exotic Orchard", "What could it produce?"), "WU")
    tap(player, "Close")
    answer = ask(player, "Adarkar Wastes", TAPPING)
    expect_mana(answer, "C")
    tap_on(player, player.get_by_role("group", name="Which ability?").get_by_role("button").nth(1))
    expect(answer.locator(".choice button")).to_have_count(2)


def test_a_commanders_colours_are_asked_for_once(player):
    add(player, "Command Tower")
    answer = ask(player, "Command Tower", "What could it produce?")
    for name in ("Blue", "Red", "That is all"):
        tap(player, name)
    expect_mana(answer, "UR")
    player.reload()
    expect_mana(ask(player, "Command Tower", "What could it produce?"), "UR")
    tap(player, "Change: Blue, Red")
    expect(answer.locator(".choice")).to_be_visible()


def test_a_number_beyond_the_buttons_can_be_given(player):
    add(player, "Crypt of Agadeem")
    answer = ask(player, "Crypt of Agadeem", TAPPING)
    tap_on(player, player.get_by_role("group", name="Which ability?").get_by_role("button").nth(1))
    player.get_by_label("Or more").fill("14")
    tap(player, "That many")
    expect_mana(answer, "14 ×B")


def test_devour_offers_only_what_may_be_eaten_on_either_side(player):
    add(player, "Ornithopter")
    add(player, "Mycoloth", "Saproling", "Saproling", "Forest", side="the opponent's side")
    answer = ask(player, "Mycoloth", "What may it devour?")
    victims = player.get_by_role("group", name="It may devour").get_by_role("button")
    expect(victims).to_have_text(["Saproling", "Saproling 2"])
    for victim in victims.all():
        tap_on(player, victim)
    expect(answer.locator(".amount")).to_have_text("4 counters")


def test_x_follows_its_stepper_and_the_board(player):
    add(player, "Walking Ballista", "Hardened Scales")
    answer = ask(player, "Walking Ballista", "What does X do?")
    double_tap(player, "One more")
    expect(answer.locator(".amount")).to_have_text("4 counters")
    player.get_by_role("textbox", name="X").fill("12")
    expect(answer.locator(".amount")).to_have_text("13 counters")
    tap(player, "Not cast")
    expect(answer.locator(".amount")).to_have_count(0)


def test_a_refused_card_is_left_out_and_the_table_is_shown_the_answer_with_that_said(
    desk, open_desk, tmp_path
):
    write_facts(CARDS, tmp_path / NEWER_FACTS)
    desk.table.catalogue = load_catalogue(None, tmp_path)
    red, blue = open_desk(), open_desk()
    go_to(blue, "Table")
    add(red, "Mossy Hollow", "Riddling Idol")
    answer = ask(red, "Mossy Hollow", TAPPING)
    expect(answer.locator(".sentence")).to_contain_text("Riddling Idol")
    tap(red, "Leave out Riddling Idol and ask again")
    expect_mana(answer, "GG")
    tap(red, "Show the table")
    expect(tiles(red)).to_have_count(2)

    shown = blue.get_by_role("article", name="Shown to the table")
    expect_mana(shown, "GG")
    blue.reload()
    expect(shown).to_contain_text("Without Riddling Idol")
    tap(blue, "Put the answer away")
    blue.reload()
    go_to(blue, "Rulings")
    expect(blue.locator(".fan-notice")).to_contain_text("Fan Content Policy")
    expect(shown).to_have_count(0)
    expect(tiles(blue)).to_have_count(0)
    expect(red.get_by_role("article", name="Shown to the table")).to_be_visible()


def test_a_shown_answer_gives_way_to_a_verdict_and_stays_on_the_desk(server, phone):
    server.api.post("/answers", json={"question": "x", "asked": {"card": "Endless One", "x": 2}})
    shown = phone.get_by_role("article", name="Shown to the table")
    expect(shown).to_contain_text("Endless One")
    server.jump()
    expect(shown).to_have_count(0)
    go_to(phone, "Rulings")
    expect(shown).to_contain_text("Endless One")


def test_a_wrong_tap_is_undone_with_what_was_attached(player):
    add(player, "Forest", "Wild Growth")
    tap(player, "Wild Growth")
    player.get_by_label("Attached to").select_option(label="Forest")
    tap(player, "Close")
    tap(player, "Forest")
    tap(player, "Remove")
    expect(tiles(player)).to_have_text(["Wild Growth"])
    tap(player, "Undo")
    tap(player, "Clear the board")
    expect(tiles(player)).to_have_count(0)
    tap(player, "Undo")
    expect_mana(ask(player, "Forest", TAPPING), "GG")


def test_a_lost_connection_leaves_no_stale_answer(player):
    add(player, "Endless One")
    answer = ask(player, "Endless One", "What does X do?")
    expect(answer.locator(".amount")).to_have_text("1 counter")
    player.context.set_offline(True)
    tap(player, "One more")
    expect(answer).to_contain_text("cannot be reached")
    player.context.set_offline(False)
    tap(player, "Ask again")
    expect(answer.locator(".amount")).to_have_text("2 counters")


def test_the_rulings_that_bear_on_any_card_can_be_looked_up(player):
    player.get_by_role("searchbox", name="Search the rulings").fill("predator drag")
    expect(player.locator("#rulings-list")).to_contain_text("Predator Dragon")
    expect(player.locator("#rulings-list h2")).to_have_text(["Devour"])
