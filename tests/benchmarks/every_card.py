"""Asks about every shipped card, alone and beside a Forest: python -m tests.benchmarks.every_card

Each question must get an answer or a refusal. It exits with 1 if one raises anything else.
"""

import sys
from collections import Counter

from api.service.rules.catalogue import load_catalogue
from api.service.rules.profile import profile
from api.service.rules.questions import Refusal, answer

FOREST = {"id": "forest", "card": "Forest"}


def questions(name, catalogue):
    known = profile(name, catalogue)
    card = {"id": "card", "card": name}
    beside = [card | {"attached_to": "forest"} if known.attaches else card, FOREST]
    for label, battlefield in (("alone", [card]), ("beside a Forest", beside)):
        yield label, "could-produce", {"battlefield": battlefield, "source": "card"}
        for ability in range(len(known.abilities)):
            yield label, "activate", {"battlefield": battlefield, "source": "card", "ability": ability}
        if "x" in known.questions:
            yield label, "x", {"battlefield": battlefield[1:], "card": name, "x": 3}
    if known.permanent:
        yield "the Forest beside it", "activate", {"battlefield": beside, "source": "forest"}
        yield "entering beside a Forest", "devour", {"battlefield": [FOREST], "entering": [card]}


def outcome(question, payload, catalogue):
    try:
        return "left open" if answer(question, payload, catalogue).open else "answered"
    except Refusal:
        return "refused"


def main():
    catalogue, tally, faults = load_catalogue(), Counter(), 0
    names = [name for name, _ in catalogue.listing()]
    for name in names:
        try:
            for label, question, payload in questions(name, catalogue):
                tally[label, question, outcome(question, payload, catalogue)] += 1
        except Exception as error:
            faults += 1
            print(f"{name}: {error!r}")
    for (label, question, result), count in sorted(tally.items()):
        print(f"{question}, {label}: {count:,} {result}")
    print(f"{len(names):,} names, {tally.total():,} questions, {faults} exceptions")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
