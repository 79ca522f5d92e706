"""The part of a face that is compared, and how it is laid over another's."""

from itertools import product

import numpy as np

from vision.names.face import FACE_PX, Face, on_face
from vision.pictures import Picture, Pixels, sampled

ROUGH_STEP_PX, FINE_STEP_PX = 3.2, 1.6
SCALES = (0.91, 0.96, 1.01)  # of a card within its outline, which may be a sleeve's
SHIFTS_ACROSS, SHIFTS_DOWN = (-0.03, 0.0, 0.03), (-0.04, -0.02, 0.0, 0.02, 0.04)
ALIGNING_STEPS = 3
BOLDEST_STEP = 2.0  # a poor likeness asks for a long step, which would overshoot
DAMPING = 1e-5
PART_SHARE, PART_DISCOUNT = 0.7, 0.03  # by so much, unrelated pictures are more alike in their best part


class Window:
    """Its edges are fractions of a card. A signature has unit length, so a product of two is a likeness."""

    def __init__(self, left: float, top: float, right: float, bottom: float, *, in_parts: bool) -> None:
        """`in_parts` lets a card match although a finger, a glare or another card hides one end or side."""
        self._in_parts = in_parts
        self._box = np.array([(left, top), (right, bottom)])
        self._rough, self._fine = self._grid(ROUGH_STEP_PX), self._grid(FINE_STEP_PX)
        self._poses = [(scale, shift) for scale in SCALES for shift in product(SHIFTS_ACROSS, SHIFTS_DOWN)]
        self._posed_px = np.array([_posed(self._rough, *pose) for pose in self._poses])
        from_middle = (self._fine - self._box.mean(axis=0)).reshape(-1, 2)
        self._levers = np.c_[np.ones(len(from_middle)), from_middle].astype(np.float32)

    def rough_signature(self, scan: Face) -> Picture:
        return _signatures(sampled(scan.shapes, on_face(self._rough)))

    def fine_signature(self, scan: Face) -> Picture:
        return _signatures(sampled(scan.detail, on_face(self._fine)))

    def rough_signatures(self, card: Face) -> Picture:
        """One for each pose in which the card may lie within its outline."""
        return _signatures(sampled(card.shapes, self._posed_px))

    def likeness(self, card: Face, pose: int, fine_signature: Picture) -> float:
        """Up to 1. From that pose on, the window is shifted, stretched and skewed to fit (Gauss-Newton)."""
        places_px, wanted = _posed(self._fine, *self._poses[pose]), fine_signature.astype(np.float32)
        views = [sampled(card.detail, places_px)]
        for _ in range(ALIGNING_STEPS):
            places_px = places_px + self._step_px(card, places_px, views[-1], wanted)
            views.append(sampled(card.detail, places_px))
        likenesses = _signatures(np.array(views)) @ wanted
        whole, seen = float(likenesses.max()), views[int(likenesses.argmax())]
        return (
            max(whole, _best_part(seen, wanted.reshape(seen.shape)) - PART_DISCOUNT)
            if self._in_parts
            else whole
        )

    def _step_px(self, card: Face, places_px: Pixels, seen: Picture, wanted: Picture) -> Pixels:
        signature = _signatures(seen)
        likeness = float(signature @ wanted)
        by_way = sampled(card.detail_slopes, places_px).reshape(-1, 2, 2) / (np.linalg.norm(seen) + DAMPING)
        effects = np.einsum("pwc,pl->pcwl", by_way, self._levers).reshape(-1, 6)
        normal = effects.T @ effects + DAMPING * np.eye(6)
        step = np.linalg.solve(normal, effects.T @ (wanted - likeness * signature))
        step /= max(likeness, 1 / BOLDEST_STEP)
        return np.asarray(self._levers @ step.reshape(2, 3).T).reshape(places_px.shape)

    def _grid(self, step_px: float) -> Pixels:
        counts = np.rint(np.ptp(self._box, axis=0) * FACE_PX / step_px).astype(int) + 1
        across, down = map(np.linspace, self._box[0], self._box[1], counts)
        return np.stack(np.meshgrid(across, down), axis=-1)


def _posed(grid: Pixels, scale: float, shift: tuple[float, float]) -> Pixels:
    return on_face((grid - 0.5) * scale + 0.5 + shift)


def _best_part(seen: Picture, wanted: Picture) -> float:
    rows, columns = (int(PART_SHARE * count) for count in seen.shape[:2])
    parts = np.s_[:rows], np.s_[-rows:], np.s_[:, :columns], np.s_[:, -columns:]
    return max(float(_signatures(seen[part]) @ _signatures(wanted[part])) for part in parts)


def _signatures(seen: Picture) -> Picture:
    """Of (..., rows, columns, 2) slopes. Lines right across are left out: every frame and text has them."""
    across, down = seen[..., 0], seen[..., 1]
    unlined = across - across.mean(axis=-2, keepdims=True), down - down.mean(axis=-1, keepdims=True)
    flat = np.stack(unlined, axis=-1).reshape(*seen.shape[:-3], -1)
    return np.asarray(flat / (np.linalg.norm(flat, axis=-1, keepdims=True) + DAMPING))


ART = Window(0.12, 0.135, 0.88, 0.53, in_parts=True)
"""For scans: another printing or language has the same art in another frame."""
WHOLE = Window(0.12, 0.12, 0.88, 0.88, in_parts=False)
"""For a card that was cut out of a picture, whose way up is not known. Its text alone must not match."""
