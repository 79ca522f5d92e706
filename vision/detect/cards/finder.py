"""All the cards in a picture about which nothing else is known, if about half of each shows."""

from dataclasses import replace

import numpy as np

from calibration.fit import CARD_MM
from vision.detect.cards.card import WHOLE_SHARE, Card, area, overlap, shared_area
from vision.detect.cards.fitting import fit_cards, fit_in_place
from vision.detect.cards.patches import Pyramid, is_plain, is_plain_at, patch_mask, side_lengths, whole_patch
from vision.detect.cards.proposals import map_cards
from vision.detect.cards.sizing import CardRuler, Sizing
from vision.pictures import Picture, Pixels

# From one card that fills the picture to a whole table of them.
SEARCH_LONG_SIDES_PX = (112, 176, 272, 416, 640, 960)
HINT_LIKELIHOOD, MIN_LIKELIHOOD, SURE_LIKELIHOOD = 0.05, 0.5, 0.995
KEPT_LIKELIHOOD = 0.7  # once its size has spoken too
WARY_LIKELIHOOD = 0.8  # for a card without a print
LEGIBLE_PX = 18  # across; on anything narrower, a label's lettering is as good as a card's print
WELL_SHOWN_PX = 40  # a card's length, as the network is shown it
MAX_HINTS = 16
NEIGHBOURS = 3
SAME_CARD_OVERLAP = 0.6
# How ill one card measures another, as a share of its size: alongside it, and for each card's length away.
RULER_SIGMA, RULER_DRIFT = 0.02, 0.035
RIGHT_SIZE = 1.5  # in log odds, for a card that is just like its neighbour in size
ODD_ONE_OUT = 3.0  # the most that its size counts against a whole card, which may be held up to the camera
MAX_HIDDEN_SHARE = 0.7
COVER_SLACK = 0.4  # one white card on another hardly looks covered


def find_cards(picture: Picture, shrink: float | None = None, *, quickly: bool = False) -> list[Card]:
    """`shrink`, which brings the cards to about BEST_CARD_PX, saves a search through every size."""
    finest = SEARCH_LONG_SIDES_PX[-1] / max(picture.shape[:2])
    guesses = (
        _guesses_px(picture, quickly)
        if shrink is None
        else map_cards(picture, min(shrink, finest)).outlines_px()
    )
    pyramid = Pyramid(picture)
    found = _in_picture(fit_cards(pyramid, guesses, HINT_LIKELIHOOD), picture)
    # Only a printed card, beside it or under it, can tell a sleeve's back from a sticky note.
    printed = [card for card in found if _is_printed(pyramid, card)]
    under = [card for card in printed if card.is_covered and card.likelihood >= MIN_LIKELIHOOD]
    sure = [card for card in found if card.likelihood >= SURE_LIKELIHOOD and not card.is_covered]
    sure = [card for card in sure if card in printed or any(_may_cover(card, lower) for lower in under)]
    sure = distinct([card for card in sure if not any(_is_panel_of(other, card) for other in sure)])
    if not sure:
        return distinct([card for card in printed if card.likelihood >= SURE_LIKELIHOOD])
    # Cards in one picture are of about one size, so the sure ones show what the rest must be like.
    least_px = np.median([area(card.corners_px) for card in sure]) / 2
    models = [CardRuler(card) for card in sure if area(card.corners_px) > least_px]
    likeliest = distinct(found)
    hints = [card for card in likeliest if card not in sure][:MAX_HINTS]
    closer = [guess for hint in hints for guess in _sized(models, hint).guesses_px()]
    found += _in_picture(fit_in_place(pyramid, closer, HINT_LIKELIHOOD), picture)
    judged = (_judged(_sized(models, card), likeliest) for card in found)
    cards = distinct([card for card in judged if card.likelihood >= KEPT_LIKELIHOOD])
    return [
        card for card in cards if card.likelihood >= WARY_LIKELIHOOD or _shows_print(pyramid, card, cards)
    ]


def _guesses_px(picture: Picture, quickly: bool) -> list[Pixels]:
    """The finest search costs as much as all the rest, and adds little where the cards are large."""
    long_side_px = max(picture.shape[:2])
    guesses_px: list[Pixels] = []
    shown_px: list[float] = []
    for side_px in (each for each in SEARCH_LONG_SIDES_PX if each <= 1.5 * long_side_px):
        are_large = len(shown_px) >= NEIGHBOURS and np.quantile(shown_px, 0.25) > WELL_SHOWN_PX
        if quickly and are_large and side_px == SEARCH_LONG_SIDES_PX[-1]:
            break
        found_px = map_cards(picture, shrink := side_px / long_side_px).outlines_px()
        guesses_px, shown_px = guesses_px + found_px, [shrink * side_lengths(it).max() for it in found_px]
    return guesses_px


def _in_picture(cards: list[Card], picture: Picture) -> list[Card]:
    return [card for card in cards if is_in_picture(card, picture)]


def _is_panel_of(outer: Card, inner: Card) -> bool:
    """A card's art or text box can look like a whole card, and takes up about a third of it."""
    inner_px = area(inner.corners_px)
    return (
        2 < area(outer.corners_px) / inner_px < 6
        and shared_area(outer.corners_px, inner.corners_px) > 0.9 * inner_px
    )


def _is_printed(pyramid: Pyramid, card: Card) -> bool:
    return side_lengths(card.corners_px).min() >= LEGIBLE_PX and not is_plain_at(pyramid, card.corners_px)


def _shows_print(pyramid: Pyramid, card: Card, cards: list[Card]) -> bool:
    """The bare table between two cards looks like a plain card that is tucked under one of them."""
    others_px = [
        other.corners_px
        for other in cards
        if other is not card and shared_area(other.corners_px, card.corners_px)
    ]
    return not is_plain(whole_patch(pyramid, card.corners_px), patch_mask(card.corners_px, others_px))


def _sized(models: list[CardRuler], card: Card) -> Sizing:
    """By whichever of its nearest neighbours suits it best, and by itself only if it has none."""
    offsets_px = np.array([model.card.corners_px - card.corners_px for model in models]).mean(axis=1)
    nearest = [models[index] for index in np.argsort(np.hypot(*offsets_px.T))[: NEIGHBOURS + 1]]
    others = [
        model for model in nearest if overlap(model.card.corners_px, card.corners_px) < SAME_CARD_OVERLAP
    ]
    sizings = []
    for model in (others or nearest)[:NEIGHBOURS]:
        apart = np.hypot(*model.to_mm(card.corners_px.mean(axis=0))) / CARD_MM[1]
        sizings.append(Sizing.of(card, model, RULER_SIGMA + RULER_DRIFT * apart))
    return min(sizings, key=_unlikeness)


def _unlikeness(sizing: Sizing) -> float:
    """In log odds. A far neighbour allows more sizes, and so says less for any of them."""
    return sizing.misfit + float(np.log(sizing.ruler_sigma / RULER_SIGMA))


def _judged(sizing: Sizing, others: list[Card]) -> Card:
    """Likelier or less so by its size, and completed if it is covered."""
    if sizing.card.is_covered:
        card = sizing.completed()
        # A hand may be what hides it, but more often such an outline is two crisp lines in some print.
        evidence = RIGHT_SIZE * any(_may_cover(other, card) for other in others) - _unlikeness(sizing)
    else:
        card, evidence = sizing.card, RIGHT_SIZE - _unlikeness(sizing)
        if area(sizing.ruler.to_mm(card.corners_px)) > CARD_MM.prod() / 2:  # more than a card's text box
            evidence = max(evidence, -ODD_ONE_OUT)
    odds = card.likelihood * np.exp(evidence)
    return replace(card, likelihood=float(odds / (odds + 1 - card.likelihood)))


def _may_cover(upper: Card, lower: Card) -> bool:
    share = shared_area(upper.corners_px, lower.corners_px) / area(lower.corners_px)
    return upper.likelihood >= MIN_LIKELIHOOD and 1 - WHOLE_SHARE < share < MAX_HIDDEN_SHARE


def is_in_picture(card: Card, picture: Picture) -> bool:
    slack_px = 0.06 * np.sqrt(area(card.corners_px))  # about a rounded corner
    limit_px = np.array(picture.shape[1::-1]) + slack_px
    return bool((card.corners_px > -slack_px).all() and (card.corners_px < limit_px).all())


def distinct(cards: list[Card]) -> list[Card]:
    """Likeliest first, and without those that are a part of a likelier card, or a frame round one."""
    kept: list[Card] = []
    for card in sorted(cards, key=lambda card: -card.likelihood):
        shared = [(other, shared_area(card.corners_px, other.corners_px)) for other in kept]
        touching = [(other, px) for other, px in shared if px]
        # Whole cards cannot lie under it, so what they share with it is hidden.
        hidden_px = sum(px for other, px in touching if not other.is_covered)
        if hidden_px < MAX_HIDDEN_SHARE * area(card.corners_px) and all(
            _may_stack(card, *each) for each in touching
        ):
            kept.append(card)
    return kept


def _may_stack(first: Card, second: Card, shared_px: float) -> bool:
    """Two cards share only as much as one of them looks covered."""
    share = shared_px / min(area(first.corners_px), area(second.corners_px))
    hidden_share = 1 - min(first.visible_share, second.visible_share)
    return share < min(hidden_share + COVER_SLACK, MAX_HIDDEN_SHARE)
