"""A closer look at the cards in a picture that the players have: naming one, teaching one, or reading all."""

import base64
from dataclasses import dataclass, field, replace

import numpy as np

from api.service.judging.exhibit import decoded
from api.service.judging.measuring_again import readable
from api.service.judging.naming import sighting_in
from api.service.judging.tap import Tap
from api.service.judging.tapping import tapped_px
from api.service.live.live_view import HeldView
from api.service.names.views import BoardCard, SeenCard, TableReading
from api.service.scans.library import Library
from api.store.decks import TAUGHT, DeckRecord, DeckStore, ScanRecord
from api.store.records import new_id
from referee.dexterity.calls import Measurement, names_in
from referee.dexterity.named import Named
from referee.refusal import Refusal
from vision.detect.cards.finder import find_cards
from vision.detect.cards.patches import Pyramid
from vision.drawing import pen
from vision.names.pool import Pool, Scan
from vision.names.sides import Laid, seats_of
from vision.names.sighting import Sighting
from vision.pictures import Picture
from vision.table.tapping import card_under
from vision.video.errors import SourceError
from vision.video.photo import load_photo

SHOWN_PX, QUALITY = 936, 90
NO_CARD = "no card is known to lie there: tap one that shows whole and sharp"
NO_PRINT = "that card lies face down, or under the blur"


@dataclass(frozen=True, eq=False)
class Tapped:
    pyramid: Pyramid
    sighting: Sighting
    index: int | None = None  # among the cards that a call rules on
    in_call: Named = field(default_factory=Named)


def on_view(view: HeldView, at: Tap) -> Tapped:
    picture, sightings = _sightings(view)
    cards = [each.card for each in sightings]
    if (card := card_under(cards, tapped_px(picture, at))) is None:
        raise Refusal(NO_CARD)
    return _printed(Tapped(Pyramid(picture), sightings[cards.index(card)]))


def on_evidence(
    scenes: list[bytes], jpeg: bytes, measurement: Measurement, at: Tap, library: Library
) -> Tapped:
    """Its scene has the picture without marks, and the cards that were measured."""
    if stored := readable(scenes[:1]):
        lying = stored[0].exhibit.lying()
        picture = lying.picture
        if card := card_under(lying.all, tapped_px(picture, at), slack=1.0):
            index, names = lying.all.index(card), names_in(measurement)
            tapped = Tapped(Pyramid(picture), sighting_in(lying, index, library))
            is_ruled = index < min(len(lying.ruled), len(names))
            return _printed(replace(tapped, index=index, in_call=names[index]) if is_ruled else tapped)
    else:
        picture = decoded(jpeg)
    if (card := card_under(find_cards(picture), tapped_px(picture, at))) is None:
        raise Refusal(NO_CARD)
    return _printed(Tapped(Pyramid(picture), Sighting.among(Pyramid(picture), card, [], library.pool)))


def seen(tapped: Tapped, library: Library) -> SeenCard:
    """A name that a player typed brings no scan, or typing names would tell what the decks hold."""
    sighting, name = tapped.sighting, tapped.in_call.name
    scan = sighting.match.scan if sighting.match and name in (None, sighting.match.scan.name) else None
    scan = scan or library.scan_of(tapped.in_call)
    picture = _scan_picture(scan) if scan else None
    return SeenCard(
        name=scan.name if scan else name,
        type_line=library.type_line(scan.name, scan) if scan else name and library.type_line(name),
        is_covered=sighting.is_covered,
        jpeg=_encoded(sighting.cutout(tapped.pyramid) if picture is None else picture),
    )


def teach(tapped: Tapped, name: str | None, store: DeckStore, library: Library) -> None:
    """Whatever this card was taught as before is forgotten."""
    store.keep(replace(store.get(TAUGHT) or DeckRecord("Taught cards", id=TAUGHT), on=True))
    cutouts = (scan for scan in library.refresh().scans if scan.is_cutout)
    corners_px = tapped.sighting.card.corners_px
    outdated = {scan.path.name for scan in cutouts if Pool([scan]).match(tapped.pyramid, corners_px)}
    taught = [ScanRecord(name, f"{new_id()}.jpg")] if name else []
    for scan in taught:
        store.keep_scan(TAUGHT, scan, pen.jpeg(tapped.sighting.cutout(tapped.pyramid), QUALITY))
    store.change(
        TAUGHT,
        lambda deck: replace(deck, scans=(*(it for it in deck.scans if it.file not in outdated), *taught)),
    )


def read_table(view: HeldView, library: Library, *, other_way: bool) -> TableReading:
    picture, sightings = _sightings(view)
    if not sightings or view.moment.table is None:
        raise Refusal("the camera sees no card that lies face up")
    scene, pyramid = view.moment.table.scene(), Pyramid(picture)
    printed = [each for each in sightings if each.shows_print]
    laid = [Laid(scene.corners_mm(each.card), each.card.corners_px, _sure_top(each)) for each in printed]
    cards = []
    for sighting, seat in zip(printed, seats_of(laid, other_way=other_way), strict=True):
        scan = sighting.match.scan if sighting.match else None
        cards.append(
            BoardCard(
                name=scan.name if scan else None,
                type_line=library.type_line(scan.name, scan) if scan else None,
                is_covered=sighting.is_covered,
                jpeg=None if scan else _encoded(sighting.cutout(pyramid)),
                outline=np.round((sighting.card.corners_px + 0.5) / picture.shape[1::-1], 4).tolist(),
                side=seat.side,
                tapped=seat.is_sideways,
            )
        )
    return TableReading(cards=cards, hidden=len(sightings) - len(printed))


def _sure_top(sighting: Sighting) -> int | None:
    return sighting.match.top_left if sighting.match and not sighting.match.scan.is_cutout else None


def _sightings(view: HeldView) -> tuple[Picture, list[Sighting]]:
    masked = view.still.backdrop
    assert masked is not None
    return masked, view.judge.sightings(view.moment, masked)


def _printed(tapped: Tapped) -> Tapped:
    if not tapped.sighting.shows_print:
        raise Refusal(NO_PRINT)
    return tapped


def _scan_picture(scan: Scan) -> Picture | None:
    try:
        return load_photo(scan.path, SHOWN_PX).picture
    except SourceError:  # its deck has just been removed
        return None


def _encoded(picture: Picture) -> str:
    return base64.b64encode(pen.jpeg(picture, QUALITY)).decode()
