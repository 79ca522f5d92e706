"""How quick and how forgiving the search for a card's name is: python -m tests.benchmarks.card_search

Types names drawn from the whole catalogue a letter at a time, each with one slip. Prints CPU time from the
letters to the matches, and exits with 1 if one search in a hundred misses the budget.
"""

import random
import statistics
import string
import sys
import time

from api.service.rules.card_finder import MATCHES_OFFERED, find_cards
from api.service.rules.catalogue import load_catalogue

BUDGET_MS = 30
NAMES_TYPED = 100


def mistyped(name, chance):
    """With one letter left out, added, changed, or swapped with the next."""
    at, other = chance.randrange(len(name) - 1), chance.choice(string.ascii_lowercase)
    first, second = name[at : at + 2]
    slip = chance.choice((second, first + other + second, other + second, second + first))
    return name[:at] + slip + name[at + 2 :]


def timed(typed, catalogue):
    started_s = time.process_time()
    found = find_cards(typed, catalogue)
    return 1000 * (time.process_time() - started_s), [card.name for card in found]


def main():
    catalogue, chance = load_catalogue(), random.Random(1)
    names = [name for name, _ in catalogue.listing() if len(name) > 1]
    print(f"indexing {len(names):,} names, once: {timed('', catalogue)[0]:.0f} ms")
    times_ms, first, offered = [], 0, 0
    for name in chance.sample(names, NAMES_TYPED):
        typed = mistyped(name.lower(), chance)
        for end in range(1, len(typed) + 1):
            took_ms, found = timed(typed[:end], catalogue)
            times_ms.append(took_ms)
        first += found[:1] == [name]
        offered += name in found
    slow_ms = statistics.quantiles(times_ms, n=100)[-1]
    print(
        f"{len(times_ms)} searches: median {statistics.median(times_ms):.1f} ms, "
        f"99th percentile {slow_ms:.1f} ms, slowest {max(times_ms):.1f} ms"
    )
    print(f"of {NAMES_TYPED} mistyped names, {first} came first and {offered} within {MATCHES_OFFERED}")
    sys.exit(slow_ms > BUDGET_MS)


if __name__ == "__main__":
    main()
