"""The cards that questions can name: the shipped facts, newer ones, and a user's own."""

from dataclasses import replace
from pathlib import Path

from api.service.rules.facts_file import NEWER_FACTS, SHIPPED_FACTS, FactsFile
from referee.desk.catalogue import Catalogue, name_key
from referee.refusal import Refusal
from referee.rulings import RULINGS, Ruling

__all__ = ["Catalogue", "load_catalogue", "rulings_with_cards"]

# A ruling bears on thousands of cards. These, and a user's own, are named beside it.
EXAMPLES = (
    "Plains", "Island", "Swamp", "Mountain", "Forest", "Wastes", "Ancient Tomb", "Vivid Crag",
    "Gaea's Cradle", "Meteor Crater", "Exotic Orchard", "Reflecting Pool", "Dryad Arbor", "Fellwar Stone",
    "Sol Ring", "Treasure", "Ashnod's Altar", "Llanowar Elves", "Heritage Druid", "Pili-Pala",
    "Prodigal Sorcerer", "Order of Whiteclay", "Grizzly Bears", "Ornithopter", "Fervor", "Mana Reflection",
    "Nyxbloom Ancient", "Contamination", "Infernal Darkness", "Ritual of Subdual", "Damping Sphere",
    "Mana Flare", "Wild Growth", "Forsaken Monument", "Caprichrome", "Gorger Wurm", "Mycoloth",
    "Thunder-Thrash Elder", "Endless One", "Walking Ballista", "Gadwick, the Wizened", "Doubling Season",
    "Hardened Scales",
)  # fmt: skip


def load_catalogue(extra: Path | None = None, data_dir: Path | None = None) -> Catalogue:
    """The cards in `extra` win over newer facts in `data_dir`, and those over the shipped. Raises Refusal."""
    newer = [data_dir / NEWER_FACTS] if data_dir and (data_dir / NEWER_FACTS).exists() else []
    shipped = FactsFile(SHIPPED_FACTS)
    shelves = [*(FactsFile(path, reread=shipped) for path in newer), shipped]
    if extra is None:
        return Catalogue(shelves)
    from api.service.rules.own_cards import own_cards

    try:
        return Catalogue(shelves, own_cards(extra, Catalogue(shelves)))
    except Refusal as refusal:
        raise Refusal(f"catalogue {extra}: {refusal}") from refusal


def rulings_with_cards(catalogue: Catalogue) -> list[Ruling]:
    """Every ruling, naming some of the cards that it bears on."""
    cards = {name_key(name): catalogue.find(name) for name in EXAMPLES} | catalogue.own
    bearing = [(card.name, card.rulings) for card in cards.values()]
    return [
        replace(ruling, cards=(*ruling.cards, *(name for name, ids in bearing if ruling.id in ids)))
        for ruling in RULINGS.values()
    ]
