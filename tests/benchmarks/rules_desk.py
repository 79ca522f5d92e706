"""How long the rules desk takes on a crowded battlefield: python -m tests.benchmarks.rules_desk

Prints CPU time from parsed JSON to answer, and exits with 1 if 200 permanents miss their budget.
"""

import statistics
import sys
import time
from dataclasses import replace
from itertools import cycle, islice

from api.service.rules.catalogue import Catalogue, load_catalogue
from api.service.rules.questions import answer
from referee.battlefield import MOST_PERMANENTS
from referee.cards import Condition, Replacement
from referee.mana.amounts import ManaType
from referee.mana.replacements import MOST_REPLACEMENTS

BUDGET_MS = 100
RUNS = 9
SOURCES = ("Reflecting Pool", "Exotic Orchard", "Gaea's Cradle", "Ancient Tomb")


def crowded(catalogue, permanents, replacing):
    """Every kind of card on both sides, and all the replacements on the source's."""
    others = islice(cycle(card for card in catalogue if not card.replacement), permanents - len(replacing))
    players = cycle(("me", "opponent"))
    cards = [(card.name, next(players)) for card in others] + [(card.name, "me") for card in replacing]
    return [{"id": str(n), "card": name, "controller": player} for n, (name, player) in enumerate(cards)]


def median_ms(question, payload, catalogue):
    times_ms = []
    for _ in range(RUNS):
        started_s = time.process_time()
        answer(question, payload, catalogue)
        times_ms.append(1000 * (time.process_time() - started_s))
    return statistics.median(times_ms)


def slowest_ms(question, battlefield, catalogue):
    mine = {each["card"]: each["id"] for each in battlefield if each["controller"] == "me"}
    payloads = ({"battlefield": battlefield, "source": mine[name]} for name in SOURCES)
    return max(median_ms(question, payload, catalogue) for payload in payloads)


def main():
    built_in = load_catalogue()
    kinds = [card for card in built_in if card.replacement]
    effects = [Replacement(Condition(), of_type=mana_type) for mana_type in ManaType]
    unlike = kinds + [replace(kinds[0], name=f"Dye {each.of_type}", replacement=each) for each in effects]
    catalogue = Catalogue([*built_in, *unlike])
    within_budget = True
    for label, permanents, replacing in (
        ("built-in", 200, kinds * 2),
        ("all unlike", 200, unlike),
        ("built-in", MOST_PERMANENTS, list(islice(cycle(kinds), MOST_REPLACEMENTS))),
    ):
        battlefield = crowded(catalogue, permanents, replacing)
        for question in ("could-produce", "activate"):
            took_ms = slowest_ms(question, battlefield, catalogue)
            within_budget &= permanents > 200 or took_ms <= BUDGET_MS
            print(
                f"{question}, {permanents} permanents, "
                f"{len(replacing)} replacements ({label}): {took_ms:.0f} ms"
            )
    sys.exit(not within_budget)


if __name__ == "__main__":
    main()
