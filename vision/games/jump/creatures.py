"""Follows the cards that already lay on the table to their rest: a knocked creature counts there (H1)."""

from dataclasses import replace

import numpy as np

from vision.detect.cards.card import Card, area, overlap, scaled, shared_area
from vision.detect.cards.fitting import fit_edges, is_usable
from vision.detect.cards.patches import Pyramid
from vision.games.jump.setup import Setup
from vision.table.appearance import SAME_PRINT, likeness, likeness_either_way, print_at
from vision.table.flat import flat_cards
from vision.table.tracking import Look, track

SAME_PLACE = 0.7  # of overlap
KNOCK_REACH = 30, 20  # in millimetres and degrees; one that is knocked farther is found as a new card
KNOCKED_MM = 0.4  # the tracking of a card that has not moved strays less
TRACKING_SIGMA_MM, BURIED_SIGMA_MM = 0.15, 4.0
BURIED_SHARE = 0.55
CLEAR_OF_DEVIL = 1.06  # an edge this near Devil's is not measured again, for fear of taking Devil's for it


def follow_known(setup: Setup, pyramid: Pyramid, known: dict[Card, Card], fresh: list[Card]) -> list[Card]:
    """Note in `known` where cards were knocked to, and return the fresh cards that this does not explain."""
    prints = {card: print_at(pyramid, card.corners_px) for card in fresh}
    devil_print = print_at(setup.scene.pyramid, setup.devil.corners_px)
    for card, where in known.items():
        if card is setup.devil or not prints:
            continue
        own_print = print_at(setup.scene.pyramid, card.corners_px)
        alike = {
            new: likeness_either_way(own_print, print_) + overlap(new.corners_px, where.corners_px) / 10
            for new, print_ in prints.items()
        }
        twin = max(alike, key=alike.__getitem__)
        in_place = overlap(twin.corners_px, where.corners_px) > SAME_PLACE
        left = likeness(own_print, print_at(pyramid, where.corners_px)) < SAME_PRINT
        may_be_devil = len(prints) == 1 and likeness_either_way(devil_print, prints[twin]) > alike[twin] - 0.1
        if alike[twin] > SAME_PRINT and (in_place or (left and not may_be_devil)):
            known[card] = twin
            del prints[twin]
    return list(prints)


def last_creature(setup: Setup, now: Look, devil: Card, placing_sigma_mm: float) -> Card | None:
    """Where it lies in the resting picture. None if it does not show at or near its place."""
    card, laid_mm, devil_mm = setup.row.creatures[-1], setup.row_mm[-1], now.lane.to_mm(devil.corners_px)
    corners_mm = track(laid_mm, Look(setup.scene.pyramid, setup.lane), now, KNOCK_REACH, devil_mm)
    if corners_mm is None:
        if shared_area(laid_mm, devil_mm) < BURIED_SHARE * area(laid_mm):
            return None
        corners_mm, sigma_mm = laid_mm, BURIED_SIGMA_MM
    elif np.abs(corners_mm - laid_mm).max() < KNOCKED_MM:
        corners_mm, sigma_mm = laid_mm, min(placing_sigma_mm, KNOCKED_MM / 2)
    else:
        sigma_mm = TRACKING_SIGMA_MM
    sigmas_mm = np.hypot(card.side_sigmas_mm, sigma_mm)
    card = replace(card, corners_px=now.lane.to_px(corners_mm), side_sigmas_mm=sigmas_mm)
    return card if shared_area(scaled(devil_mm, CLEAR_OF_DEVIL), corners_mm) else _measured_again(card, now)


def _measured_again(card: Card, now: Look) -> Card:
    """The resting picture is an average of frames, and may show it better."""
    again = fit_edges(now.pyramid, card.corners_px)
    if not is_usable(again.corners_px) or not flat_cards(now.lane.plane, [again]):
        return card
    weights = [1 / (each.side_sigmas_mm**2).mean() for each in (card, again)]
    share = weights[1] / sum(weights)
    # Two looks at one card share their errors, so the blend claims no more than either.
    return Card(
        card.corners_px + share * (again.corners_px - card.corners_px),
        card.side_sigmas_mm + min(share, 0.5) * (again.side_sigmas_mm - card.side_sigmas_mm),
        card.likelihood,
        (card.sleeved + again.sleeved) / 2,
    )
