"""Which of many known pictures a card shows. It gives no answer rather than a doubtful one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.detect.cards.patches import Pyramid, side_lengths
from vision.names.face import Face
from vision.names.window import ART, WHOLE, Window
from vision.pictures import Picture, Pixels

SURE_LIKENESS = 0.55  # unrelated arts stay near 0.3, and most cards pass 0.8 with their own
SURE_LEAD = 0.15  # over the next name, for arts that were painted as a set
SHORTLIST = 4
SQUARISH = 1.25  # a card that is seen from a low angle may look no longer than it is wide


@dataclass(frozen=True, eq=False)
class Scan:
    name: str
    path: Path
    is_cutout: bool  # of the very card, so it overrules the other scans
    rough: Picture
    fine: Picture

    @classmethod
    def of(cls, name: str, path: Path, picture: Picture, *, is_cutout: bool = False) -> "Scan":
        face, window = Face.of_scan(picture), WHOLE if is_cutout else ART
        signatures = window.rough_signature(face), window.fine_signature(face)
        return cls(name, path, is_cutout, *(each.astype(np.float16) for each in signatures))


@dataclass(frozen=True, eq=False)
class Match:
    scan: Scan
    likeness: float
    top_left: int | None  # which of the card's corners is the scan's top left, if that is known


class Pool:
    """It never changes, so any thread may use it."""

    def __init__(self, scans: Iterable[Scan] = ()) -> None:
        self.scans = tuple(scans)
        cutouts = [scan for scan in self.scans if scan.is_cutout]
        others = [scan for scan in self.scans if not scan.is_cutout]
        self._shelves = [_Shelf(window, each) for window, each in ((WHOLE, cutouts), (ART, others)) if each]

    def __len__(self) -> int:
        return len(self.scans)

    def match(self, pyramid: Pyramid, corners_px: Pixels) -> Match | None:
        """The corners run clockwise, from any one."""
        faces = dict(_ways_up(pyramid, corners_px)) if self._shelves else {}
        for shelf in self._shelves:
            best, *rest = shelf.nearest(faces)
            rival = max((each.likeness for each in rest if each.scan.name != best.scan.name), default=0.0)
            if best.likeness >= SURE_LIKENESS:
                return best if best.likeness - rival >= SURE_LEAD else None
        return None


class _Shelf:
    def __init__(self, window: Window, scans: list[Scan]) -> None:
        self._window = window
        self._scans = scans
        self._rough = np.array([scan.rough for scan in scans], np.float32)
        self._names = np.unique([scan.name for scan in scans], return_inverse=True)[1]

    def nearest(self, faces: dict[int, Face]) -> list[Match]:
        """A rough look at all the scans, and a close one at a few, of which the likest comes first."""
        ways = list(faces)
        posed = np.concatenate([self._window.rough_signatures(face) for face in faces.values()])
        rough = posed @ self._rough.T
        matches = []
        for index in self._shortlist(rough.max(axis=0)):
            way, pose = divmod(int(rough[:, index].argmax()), len(posed) // len(ways))
            scan = self._scans[index]
            matches.append(Match(scan, self._window.likeness(faces[ways[way]], pose, scan.fine), ways[way]))
        return sorted(matches, key=lambda match: -match.likeness)

    def _shortlist(self, likenesses: Picture) -> set[int]:
        """With a second name, even where one name's arts fill the list."""
        ranked = np.argsort(-likenesses)
        rivals = ranked[self._names[ranked] != self._names[ranked[0]]]
        return {*ranked[:SHORTLIST].tolist(), *rivals[:1].tolist()}


def _ways_up(pyramid: Pyramid, corners_px: Pixels) -> Iterator[tuple[int, Face]]:
    sides_px = side_lengths(corners_px)
    for corner in (0, 1):
        if sides_px[corner::2].sum() < SQUARISH * sides_px[1 - corner :: 2].sum():
            face = Face.at(pyramid, np.roll(corners_px, -corner, axis=0))
            yield corner, face
            yield corner + 2, face.upside_down()
