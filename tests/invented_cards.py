"""Cards that no set has printed, as Scryfall would give them."""

import json


def card(name, type_line, text, cost="", **more):
    return {
        "object": "card",
        "name": name,
        "layout": "normal",
        "mana_cost": cost,
        "type_line": type_line,
        "oracle_text": text,
        "colors": [],
        **more,
    }


HOLLOW = card("Mossy Hollow", "Land", "{T}: Add {G}{G}.")
RIDDLE = card(
    "Riddling Idol",
    "Artifact",
    "If a land is tapped for mana, it produces whatever mana the moon prefers instead.",
    "{3}",
)
CARDS = [HOLLOW, RIDDLE]
JSON_LINES = "".join(json.dumps(each) + "\n" for each in CARDS).encode()
