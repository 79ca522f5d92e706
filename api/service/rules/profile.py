"""What is known of one card, for a player who is about to ask about it."""

from collections.abc import Iterator

from api.service.rules.questions.mana import AbilityView
from api.service.rules.questions.shapes import OptionView, Reply
from referee.desk.board.unknowns import chosen_options
from referee.desk.cards.card import Card
from referee.desk.cards.effects import Animation, Aspect, Copy, Devour, EntersWith, Unread
from referee.desk.cards.parts import parts
from referee.desk.cards.terms import CHOSEN, Amount, Measure, Quality, Trait
from referee.desk.cards.words import ability_words, effect_words, version_labels, yield_words
from referee.desk.catalogue import Catalogue
from referee.rulings import RULINGS

_COUNTERS_MEASURED = {Measure.POWER: "+1/+1", Measure.TOUGHNESS: "+1/+1", Measure.CHAPTER: "lore"}


class CardProfile(Reply):
    name: str
    type_line: str
    mana_cost: str
    colours: list[str]
    power: str | None
    toughness: str | None
    permanent: bool
    questions: list[str]
    abilities: list[AbilityView]
    attaches: bool
    aura: bool
    copies: bool
    animates: bool
    may_stop_being_a_creature: bool
    foldable: bool
    chosen: list[OptionView]
    counters: list[str]
    facts: list[str]
    not_understood: list[str]
    versions: list[str]
    rulings: list[str]


def profile(name: str, catalogue: Catalogue) -> CardProfile:
    """Of a token with several versions, the plainest is described. Raises Refusal."""
    versions = catalogue.versions(name)
    card = versions[0]
    suits = {
        "could-produce": card.is_permanent,
        "activate": any(each.abilities_alone for each in versions),
        "devour": any(
            any(each.changes(Devour)) or Aspect.DEVOUR in not_understood(each) for each in versions
        ),
        "x": card.is_permanent and card.has_x,
    }
    understood = (each for each in card.effects if not all(isinstance(does, Unread) for does in each.does))
    return CardProfile(
        name=card.name,
        type_line=card.type_line,
        mana_cost=card.mana_cost,
        colours=list(card.colours),
        power=card.power,
        toughness=card.toughness,
        permanent=card.is_permanent,
        questions=[question for question, suited in suits.items() if suited],
        abilities=[
            AbilityView(index=index, text=ability_words(ability), makes_mana=bool(ability.yields))
            for index, ability in enumerate(card.abilities_alone)
        ],
        attaches=bool(card.line.subtypes & {"Aura", "Equipment", "Fortification"} or card.enchants)
        or _becomes_an_aura(card),
        aura="Aura" in card.line.subtypes or card.enchants is not None,
        copies=any(card.changes(Copy)),
        animates=any(card.changes(Animation)),
        may_stop_being_a_creature=any(
            isinstance(each, Amount) and each.measure is Measure.ANIMATED for each in parts(card)
        ),
        foldable=card.foldable,
        chosen=[
            OptionView.model_validate(each) for each in chosen_options(card.chooses) if each.value != CHOSEN
        ],
        counters=list(dict.fromkeys(_counters_read(card))),
        facts=[
            *map(effect_words, understood),
            *(f"A trigger adds {yield_words(each)}" for each in card.triggered_yields),
        ],
        not_understood=list(dict.fromkeys(not_understood(card))),
        versions=version_labels(versions) if len(versions) > 1 else [],
        rulings=[each.id for each in RULINGS.values() if each.id in card.rulings or card.name in each.cards],
    )


def not_understood(card: Card) -> Iterator[Aspect]:
    if not card.type_line:
        yield Aspect.EVERYTHING
    for part in parts(card):
        if isinstance(part, Unread):
            yield from part.bears_on
        elif isinstance(part, Amount) and part.measure is Measure.UNREAD:
            yield Aspect.CONDITION


def _becomes_an_aura(card: Card) -> bool:
    return any(isinstance(part, Quality) and part.trait is Trait.ATTACHED for part in parts(card))


def _counters_read(card: Card) -> Iterator[str]:
    for part in parts((card.abilities, [each.when for each in card.effects], list(card.changes(EntersWith)))):
        if isinstance(part, Amount) and part.measure is Measure.COUNTERS:
            yield part.detail or "+1/+1"
        elif isinstance(part, Amount) and part.measure in _COUNTERS_MEASURED:
            yield _COUNTERS_MEASURED[part.measure]
