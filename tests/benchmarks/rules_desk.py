"""How long the rules desk takes: python -m tests.benchmarks.rules_desk [SEED]

Prints the whole command's time for a question on a real card, and then CPU time from parsed JSON to answer.
Exits with 1 if the command, the boards of 60 real cards or one of 200 permanents misses its budget.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from api.service.rules.catalogue import EXAMPLES, Catalogue, load_catalogue
from api.service.rules.facts_file import SHIPPED_FACTS, FactsFile
from api.service.rules.questions import Refusal, answer
from referee.desk.battlefield import MOST_PERMANENTS
from referee.desk.cards.effects import Condition, Effect, Replacement
from referee.desk.cards.mana import ManaType
from referee.desk.cards.types import PERMANENT_TYPES, parsed
from referee.desk.mana.replacements import MOST_REPLACEMENTS
from tests.benchmarks.start_up import target

BUDGET_MS = 100
RUNS = 9
REAL_BOARDS, REAL_CARDS, REAL_LANDS = 200, 60, 20
MOST_REFUSED, MEDIAN_BUDGET_MS = 0.05, 10
PLAYERS = ("me", "Ann", "Bo", "Cy", "Di", "Ed")
SOURCES = ("Reflecting Pool", "Exotic Orchard", "Gaea's Cradle", "Ancient Tomb")
QUESTIONS = ("could-produce", "activate")


def laid_out(cards):
    return [{"id": str(n), "card": name, "controller": player} for n, (name, player) in enumerate(cards)]


def crowded(others, permanents, replacing):
    """Every kind of card on both sides, and all the replacements on the source's."""
    names = [card.name for card in others]
    players = ["me"] * len(names) + ["opponent"] * len(names)
    cards = islice(zip(cycle(names), cycle(players)), permanents - len(replacing))
    battlefield = laid_out([*cards, *((card.name, "me") for card in replacing)])
    auras = {card.name for card in others if card.enchants}
    return [each | {"attached_to": "0"} if each["card"] in auras else each for each in battlefield]


def took_ms(question, payload, catalogue):
    started_s = time.process_time()
    answer(question, payload, catalogue)
    return 1000 * (time.process_time() - started_s)


def slowest_ms(question, battlefield, catalogue):
    mine = {each["card"]: each["id"] for each in battlefield if each["controller"] == "me"}
    payloads = ({"battlefield": battlefield, "source": mine[name]} for name in SOURCES)
    return max(
        statistics.median(took_ms(question, each, catalogue) for _ in range(RUNS)) for each in payloads
    )


def real_questions(catalogue, seed):
    """On each random board of six players, one of each question about cards."""
    listing, chance = catalogue.listing(), random.Random(seed)
    permanents = [(name, types) for name, line in listing if (types := parsed(line).types) & PERMANENT_TYPES]
    lands = [name for name, types in permanents if "land" in types]
    others = [name for name, types in permanents if not types & {"land", "token"}]
    for source in islice(cycle(SOURCES), REAL_BOARDS):
        names = chance.sample(lands, REAL_LANDS - 1) + chance.sample(others, REAL_CARDS - REAL_LANDS)
        battlefield = laid_out([(source, "me"), *zip(names, cycle(PLAYERS))])
        for question in QUESTIONS:
            yield question, {"battlefield": battlefield, "source": "0"}
        yield "x", {"battlefield": battlefield, "card": "Walking Ballista", "x": 3}
        eaten = [each["id"] for each in battlefield[REAL_LANDS:] if each["controller"] == "me"][:1]
        devourer = {"id": "eater", "card": "Mycoloth", "devours": eaten}
        yield "devour", {"battlefield": battlefield, "entering": [devourer]}


def real_boards(catalogue, seed):
    """The cards are unpacked as each is asked about. True if few are refused, and the median is quick."""
    answer("activate", {"battlefield": laid_out([("Forest", "me")]), "source": "0"}, catalogue)
    times_ms, left_open, refusals = [], 0, Counter()
    for question, payload in real_questions(catalogue, seed):
        started_s = time.process_time()
        try:
            left_open += bool(answer(question, payload, catalogue).open)
            times_ms.append(1000 * (time.process_time() - started_s))
        except Refusal as refusal:
            refusals[str(refusal).partition(";")[0]] += 1
    asked, median_ms = len(times_ms) + refusals.total(), statistics.median(times_ms)
    print(
        f"{asked} questions on {REAL_BOARDS} boards of {REAL_CARDS} real cards: "
        f"{refusals.total() / asked:.1%} refused, {left_open / asked:.1%} left open; "
        f"median {median_ms:.1f} ms, slowest {max(times_ms):.0f} ms",
        *(f"    {count} × {cause}" for cause, count in refusals.most_common()),
        sep="\n",
    )
    return refusals.total() <= MOST_REFUSED * asked and median_ms <= MEDIAN_BUDGET_MS


def whole_command():
    with tempfile.TemporaryDirectory() as folder:
        question = Path(folder, "x.json")
        question.write_text('{"card": "Walking Ballista", "x": 3}')
        report, within_budget = target("rules", "x", question)
    print(report)
    return within_budget


def main():
    shipped = load_catalogue()
    within_budget = whole_command() & real_boards(shipped, seed=int(sys.argv[1]) if sys.argv[1:] else 1)
    cards = [shipped.find(name) for name in EXAMPLES]
    kinds = [card for card in cards if any(card.changes(Replacement))]
    others = [card for card in cards if card not in kinds]
    dyes = [
        replace(kinds[0], name=f"Dye {each}", effects=(Effect((Replacement(Condition(), of_type=each),)),))
        for each in ManaType
    ]
    catalogue = Catalogue([FactsFile(SHIPPED_FACTS)], dyes)
    for label, permanents, replacing in (
        ("real", 200, kinds * 2),
        ("all unlike", 200, kinds + dyes),
        ("real", MOST_PERMANENTS, list(islice(cycle(kinds), MOST_REPLACEMENTS))),
    ):
        battlefield = crowded(others, permanents, replacing)
        for question in QUESTIONS:
            slowest = slowest_ms(question, battlefield, catalogue)
            within_budget &= permanents > 200 or slowest <= BUDGET_MS
            board = f"{permanents} permanents, {len(replacing)} replacements ({label})"
            print(f"{question}, {board}: {slowest:.0f} ms")
    sys.exit(not within_budget)


if __name__ == "__main__":
    main()
