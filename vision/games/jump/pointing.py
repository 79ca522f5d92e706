"""Reading resting cards with a player's help: a tap says which is Devil, or which is the last creature."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from referee.dexterity.facts import Attempt, Doubt
from vision.detect.cards.card import Card, apart
from vision.detect.cards.patches import Pyramid
from vision.games.jump.resting import Resting
from vision.games.jump.row import IN_LINE_MM, STACKED_MM, SURE, read_row, walk
from vision.games.jump.starts import LaidCards, Start, implied_starts, with_edge
from vision.pictures import Pixels
from vision.table.flat import CARD_SIZE_MM
from vision.table.reading import MOSTLY
from vision.table.scene import Scene
from vision.table.tapping import card_under, tapped_card

MAX_OVERHANG_MM = 20.0  # of Devil's middle, allowing for a mat's edge taken for the table's
VEER_MM = 120.0  # to the side, for each unit of log-odds against a lane
HOP_LOG_ODDS = 2.5  # against a Devil that has not even reached the row
RIVAL_LOG_ODDS = 1.5
MOST_STARTS = 6


class UnclearError(Exception):
    """The message says what a player can do about it, and `tap` what to point at."""

    def __init__(self, message: str, tap: Literal["devil", "last_creature"]) -> None:
        super().__init__(message)
        self.tap = tap


def corrected(
    attempt: Attempt, resting: Resting, devil_px: Pixels | None, last_px: Pixels | None
) -> tuple[Attempt, Resting]:
    """A jump measured again with another Devil, another last creature, or both."""
    if devil_px is None and resting.devil is None:
        raise UnclearError("Devil was not seen at rest: tap Devil, or decide the call yourselves", "devil")
    if devil_px is not None and not resting.row:
        return read_as_lying(resting.scene, devil_px, last_px)
    if devil_px is not None and (devil := _devil_at(resting.scene, devil_px)) is not resting.devil:
        if attempt.launch_s is None:  # the lane and the row were only inferred, from the wrong Devil
            with suppress(UnclearError):
                return read_as_lying(resting.scene, devil_px, last_px)
        attempt, resting = _with_devil(attempt, resting, devil)
    if last_px is not None:
        resting = _with_last_creature(resting, last_px)
        attempt = replace(attempt, doubt=None if attempt.doubt is Doubt.ROW_UNCLEAR else attempt.doubt)
    return replace(attempt, layout=resting.layout), resting


def _with_devil(attempt: Attempt, resting: Resting, devil: Card) -> tuple[Attempt, Resting]:
    """The same scene with another card for Devil. The former one goes back in the row if it lies there."""
    cards = [card for card in resting.scene.cards if card is not devil]
    row = [card for card in resting.row if card is not devil]
    # What was made of another card's flight and rest says nothing of this one's.
    doubt = attempt.doubt if attempt.doubt in (Doubt.ROW_UNCLEAR, Doubt.BAD_SETUP) else None
    if resting.devil and attempt.airborne is None:  # one that was seen on its way was never in the row
        candidates = [*row, resting.devil]
        outlines_mm = np.array([resting.lane.to_mm(card.corners_px) for card in candidates])
        front_mm = np.array([resting.row_mm[0][:, 0].mean(), 0.0])
        walked, unclear = walk(outlines_mm, front_mm, resting.lane.to_mm(devil.corners_px))
        if len(row) in walked:
            row = sorted(candidates, key=lambda card: resting.lane.to_mm(card.corners_px)[:, 1].mean())
            doubt = doubt or (Doubt.ROW_UNCLEAR if unclear else None)
    if not row:
        raise UnclearError("that is the row's only creature: tap the middle of Devil", "devil")
    resting = replace(resting, devil=devil, row=row, others=[card for card in cards if card not in row])
    return replace(attempt, airborne=None, doubt=doubt), resting


def _with_last_creature(resting: Resting, at_px: Pixels) -> Resting:
    """The same scene with its row ending at the tapped card."""
    lane, cards = resting.lane, [*resting.row, *resting.others]
    scene = Scene(Pyramid(resting.picture), lane.plane, cards)
    last = _last_creature_at(scene, resting.devil, at_px)
    middles_mm = {card: lane.to_mm(card.corners_px).mean(axis=0) for card in (*cards, last)}
    across_mm, along_mm = middles_mm[last]
    row = [
        card
        for card in cards
        if 0 < middles_mm[card][1] < along_mm - STACKED_MM
        and (card in resting.row or abs(middles_mm[card][0] - across_mm) < IN_LINE_MM)
    ]
    row = [*sorted(row, key=lambda card: middles_mm[card][1]), last]
    return replace(resting, row=row, others=[card for card in cards if card not in row])


def read_as_lying(scene: Scene, devil_px: Pixels, last_px: Pixels | None) -> tuple[Attempt, Resting]:
    """A jump of which only the resting cards are seen."""
    devil = _devil_at(scene, devil_px)
    scene = replace(scene, cards=[card for card in scene.cards if card is not devil])
    last = None if last_px is None else _last_creature_at(scene, devil, last_px)
    if last and last not in scene.cards:
        scene = replace(scene, cards=[*scene.cards, last])
    start, rivalled = _likeliest_start(scene, devil, last)
    row = read_row(scene, start.lane, start.front_mm, start.lane.to_mm(devil.corners_px))
    others = [card for card in scene.cards if card not in row.creatures]
    resting = Resting(scene.picture, start.lane, row.creatures, devil, others)
    if last_px is not None:
        return corrected(Attempt(resting.layout, doubt=_doubt_of(devil)), resting, None, last_px)
    if not row.creatures:
        raise UnclearError("the row was not found: tap the last creature too", "last_creature")
    doubt = Doubt.ROW_UNCLEAR if row.unclear or rivalled or _is_ill_founded(resting, devil) else None
    return Attempt(resting.layout, doubt=doubt or _doubt_of(devil)), resting


def _is_ill_founded(resting: Resting, devil: Card) -> bool:
    """A row of one may be any card near an edge, and a doubtful outline at its end may be none."""
    last = resting.row[-1]
    if last.likelihood < SURE:
        return True
    others_px = (apart(card.corners_px, devil.corners_px) for card in resting.others)
    return len(resting.row) == 1 and any(
        px < 1.2 * apart(last.corners_px, devil.corners_px) for px in others_px
    )


def _doubt_of(devil: Card) -> Doubt | None:
    return Doubt.REST_UNCLEAR if devil.visible_share < MOSTLY else None


def _devil_at(scene: Scene, at_px: Pixels) -> Card:
    """It came last, so it lies on top."""
    on_top = card_under([card for card in scene.cards if not card.is_covered], at_px, slack=0.5)
    if devil := on_top or tapped_card(scene.pyramid, scene.plane, scene.cards, at_px):
        return devil
    raise UnclearError("no card lies there: tap the middle of Devil", "devil")


def _last_creature_at(scene: Scene, devil: Card | None, at_px: Pixels) -> Card:
    last = tapped_card(scene.pyramid, scene.plane, [*scene.cards, *filter(None, [devil])], at_px)
    if last is None:
        raise UnclearError("no card lies there: tap the middle of the last creature", "last_creature")
    if last is devil:
        raise UnclearError("that is Devil: tap the last creature in the row", "last_creature")
    return last


def _likeliest_start(scene: Scene, devil: Card, last: Card | None) -> tuple[Start, bool]:
    """And whether another row, or this one's other end, is nearly as likely."""

    def log_odds(start: Start) -> float:
        across_mm, along_mm = start.lane.to_mm(devil.corners_px).mean(axis=0)
        # Devil is at rest, so a line that would leave it in the air is not the table's edge.
        odds = start.log_odds - abs(across_mm) / VEER_MM - (10 if along_mm < -MAX_OVERHANG_MM else 0)
        odds -= HOP_LOG_ODDS if along_mm < CARD_SIZE_MM[1] else 0
        row = [scene.cards[index] for index in start.row]
        if last is None:
            return float(odds + np.log(len(row)))  # any card near an edge makes a row of one
        return float(odds + (min(row.index(last), 2) if last in row else 0))

    def leads_to_last(start: Start) -> bool:
        across_mm, along_mm = start.lane.to_mm(last.corners_px).mean(axis=0) if last else (0, 1)
        return bool(abs(across_mm) < IN_LINE_MM + 0.1 * along_mm and along_mm > 0)

    starts = sorted(
        filter(leads_to_last, implied_starts(LaidCards.in_scene(scene), np.inf)), key=log_odds, reverse=True
    )
    edged = (with_edge(each, [(scene, np.eye(3))]) for each in starts[:MOST_STARTS])
    if not (ranked := sorted(edged, key=log_odds, reverse=True)):
        raise UnclearError("no row of creatures shows: tap the last creature too", "last_creature")
    best, *others = ranked
    if last is None and not best.has_edge:
        raise UnclearError("the table's edge does not show, so tap the last creature too", "last_creature")
    rivals = (
        each for each in others if each.row[-1] != best.row[-1] or each.lane.forward @ best.lane.forward < 0
    )
    return best, any(log_odds(each) > log_odds(best) - RIVAL_LOG_ODDS for each in rivals)
