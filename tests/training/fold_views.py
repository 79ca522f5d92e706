"""The views that the fold network learns from."""

import cv2
import numpy as np

from fixtures.generator import props
from fixtures.generator.camera import Camera, Sensor, through_jpeg
from fixtures.generator.cards import random_sleeve
from fixtures.generator.folds import lay_card, uneven_folding
from fixtures.generator.hand import SKINS, Hand
from fixtures.generator.paint import Painter
from fixtures.generator.still_players import Player
from fixtures.generator.stills import table_outline
from fixtures.generator.stock import Stock
from fixtures.generator.tokens import Folding, folded_token, random_folding
from fixtures.generator.untidy_stills import any_table
from tests.training.scenes import training_stock
from vision.detect.cards.card import clockwise
from vision.detect.cards.patches import SQUARE, Pyramid, side_lengths
from vision.games.folds.impressions import BETWEEN, NO_TOKEN
from vision.games.folds.views import CARD_MM, MM_PER_PX, cut

SIDE_PX = 120  # more than a view, so that training can shift it
SUBJECT, OTHER_TOKEN, OTHER_CARD = 1, 2, 3
UNKNOWN = -1
KINDS = {
    "token": 0.62,
    "whole": 0.08,
    "uneven": 0.1,
    "covered": 0.03,
    "clutter": 0.08,
    "die": 0.04,
    "nothing": 0.05,
}
FOLDS = {1: 0.26, 2: 0.36, 3: 0.34, 4: 0.04}


class Renderer:
    def __init__(self, seed):
        self.rng, self.stock = np.random.default_rng(seed), training_stock(seed)
        self.painter = Painter(self.rng, self.stock.photographs)
        self.bare = [self.printed(None, playing=index % 25 == 0) for index in range(600)]
        self.sleeved = [self.printed(random_sleeve(self.rng), playing=False) for _ in range(250)]

    def printed(self, sleeve, playing):
        rng = self.rng
        if playing or rng.random() < 0.5:
            return self.stock.card(rng, sleeve, playing=playing)
        return Player(self.stock, rng, "magic", sleeve, np.full(3, 30 * rng.random() ** 2), 1).card(
            face_down=True
        )

    def card(self, sleeved_share=0.0):
        cards = self.sleeved if self.rng.random() < sleeved_share else self.bare
        return cards[self.rng.integers(len(cards))]

    def records(self):
        """One scene's view by gaze and, if its subject could be taken for a card, its view as one."""
        rng = self.rng
        kind = rng.choice(list(KINDS), p=list(KINDS.values()))
        canvas = self.table()
        camera, at_mm = canvas.camera, np.array(canvas.camera.target_mm)
        self.surround(canvas, at_mm, kind)
        folding, corners_mm = self.subject(canvas, at_mm, kind)
        sensor = Sensor(rng, camera.size_px, hard_shadow=rng.random() < 0.12)
        picture = Pyramid(through_jpeg(sensor.expose(canvas.picture), int(rng.integers(50, 96))))
        marks = Pyramid(self.marks(canvas, folding, corners_mm))

        def record(corners_px, size_mm, tilt_rad, size_class, whole, open_rad, shift_px):
            """`shift_px` is how far the view may move and still point at the subject."""
            view, mask = (cut(source, corners_px, size_mm, SIDE_PX) for source in (picture, marks))
            mask = cv2.resize(mask, (SIDE_PX // 2,) * 2, interpolation=cv2.INTER_AREA)
            return view, mask, np.float32(tilt_rad), size_class, *np.float32([whole, open_rad, shift_px])

        folds = folding.folds if folding else 0
        size_class, scale = {"token": folds, "whole": 0, "uneven": BETWEEN}.get(kind, NO_TOKEN), 1.0
        if kind in ("token", "whole") and rng.random() < 0.05 and (not folding or folding.open_deg < 20):
            size_class, scale = BETWEEN, 2 ** (rng.choice([-1, 1]) * rng.uniform(0.22, 0.28))
        scale *= np.exp(rng.normal(0.01, 0.027, 1).clip(-0.08, 0.08) + rng.normal(0, 0.012, 2))
        roll = rng.normal(0, 0.06 + 0.02 / (np.radians(camera.tilt_deg) + 0.02))
        turn = np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
        middle_px, shift_px = self.aim(canvas, corners_mm, kind)
        square_px = middle_px + (SQUARE - 0.5) * 100 * camera.px_per_mm @ turn
        tilt_rad = abs(np.radians(camera.tilt_deg + rng.normal(0, 3)))
        open_rad = np.radians(folding.open_deg) if folding else UNKNOWN
        yield record(square_px, 100 * scale, tilt_rad, size_class, kind == "whole", open_rad, shift_px)
        outline_px = self.card_like(camera, kind, folding, corners_mm)
        if outline_px is not None:
            yield record(outline_px, CARD_MM, 0, UNKNOWN, kind == "whole", UNKNOWN, 2)

    def table(self):
        rng = self.rng
        px_per_mm, distance_mm = np.exp(rng.uniform(np.log([0.8, 260]), np.log([1.9, 1100])))
        tilt_deg = rng.uniform(50, 72) if rng.random() < 0.2 else 52 * rng.random() ** 0.8
        side_px = int(SIDE_PX * MM_PER_PX * px_per_mm * 1.15)
        fov_deg = np.degrees(2 * np.arctan(side_px / px_per_mm / 2 / distance_mm))
        x, y = rng.uniform(-700, 700, 2)
        camera = Camera((side_px, side_px), px_per_mm, tilt_deg, rng.uniform(0, 360), fov_deg, (x, y))
        edge = table_outline(y - rng.uniform(25, 70)) if rng.random() < 0.05 else None
        return (any_table if rng.random() < 0.5 else Stock.table)(self.stock, rng, camera, edge)

    def surround(self, canvas, at_mm, kind):
        rng = self.rng

        def around(least_mm, most_mm):
            angle = rng.uniform(0, 7)
            return at_mm + rng.uniform(least_mm, most_mm) * np.array([np.cos(angle), np.sin(angle)])

        if rng.random() < 0.1:
            props.clutter(canvas, self.painter, around(90, 140))
        for _ in range(rng.choice(4, p=[0.5, 0.3, 0.12, 0.08])):
            lay_card(canvas, rng, self.card(0.5), around(68 if kind == "nothing" else 58, 115), OTHER_CARD)
        if kind in ("token", "die") and rng.random() < 0.05:  # on top of a card
            lay_card(canvas, rng, self.card(0.5), around(0, 45), OTHER_CARD)
        if rng.random() < 0.15:
            props.die(canvas, rng, around(35, 80))
        if rng.random() < (0.6 if kind in ("nothing", "die") else 0.1):
            place_mm = around(48, 70) if kind in ("nothing", "die") else around(68, 95)
            folding = random_folding(rng, int(rng.integers(1, 4)))
            folded_token(canvas, rng, self.card(), folding, place_mm, OTHER_TOKEN)

    def subject(self, canvas, at_mm, kind):
        """Returns its folding and its leaves' corners, where it has them."""
        rng, folding, corners_mm = self.rng, None, None
        if kind in ("token", "uneven"):
            folds = int(rng.choice(list(FOLDS), p=list(FOLDS.values())))
            folding = random_folding(rng, folds) if kind == "token" else uneven_folding(rng)
            corners_mm = folded_token(canvas, rng, self.card(), folding, at_mm, SUBJECT)
        elif kind == "whole":
            corners_mm = lay_card(canvas, rng, self.card(0.45), at_mm, SUBJECT)[None]
        elif kind == "covered":  # the strip that shows of a card under another has a folded card's size
            turn, side = rng.uniform(0, 7), rng.integers(4)
            length_mm, card = CARD_MM[side % 2], self.card(0.45)
            shown_mm = length_mm * rng.uniform(0.2, 0.6)
            way = np.array([np.cos(turn + side * np.pi / 2), np.sin(turn + side * np.pi / 2)])
            under_mm = at_mm + way * (length_mm - shown_mm) / 2
            lay_card(canvas, rng, card, under_mm, OTHER_CARD, turn)
            over_mm = under_mm + way * shown_mm + rng.normal(0, 2, 2)
            lay_card(canvas, rng, self.card(card.sleeved), over_mm, OTHER_CARD, turn + rng.normal(0, 0.06))
        elif kind == "die":
            for index in range(rng.choice([1, 1, 1, 2, 3])):
                props.die(canvas, rng, at_mm + rng.normal(0, 14, 2) * (index > 0))
        elif kind == "clutter" and rng.random() < 0.12:
            tip_mm = np.array([*(at_mm + rng.normal(0, 15, 2)), 10])
            Hand(tip_mm, rng.uniform(0, 7), SKINS[rng.integers(len(SKINS))], None, rng.random()).draw(canvas)
        elif kind == "clutter" and rng.random() < 0.3:
            towards_mm = canvas.camera.position_mm[:2] - at_mm
            props.deck_box(
                canvas, rng, at_mm + towards_mm * rng.uniform(20, 90) / canvas.camera.position_mm[2]
            )
        elif kind == "clutter":
            props.clutter(canvas, self.painter, at_mm + rng.normal(0, 8, 2))
        if corners_mm is not None and rng.random() < 0.06 and (not folding or _has_room_for_a_die(folding)):
            kept = canvas.owner == SUBJECT  # a counter, or a weight to keep it shut
            props.die(canvas, rng, at_mm + rng.normal(0, 5, 2))
            canvas.owner[kept] = SUBJECT
        return folding, corners_mm

    def marks(self, canvas, folding, corners_mm):
        """The subject, any folded card, and the crease."""
        subject = canvas.owner == SUBJECT
        crease = np.zeros_like(canvas.owner)
        if folding:
            ends = np.round(canvas.camera.project(corners_mm[:, :2].mean(axis=0))).astype(int)
            cv2.line(crease, *map(tuple, ends.tolist()), 1, round(3.5 * canvas.camera.px_per_mm))
        folded = (canvas.owner == OTHER_TOKEN) | (subject & bool(folding))
        return np.dstack([subject, folded, crease]).astype(np.uint8) * 255

    def aim(self, canvas, corners_mm, kind):
        """Mostly at the subject's middle, as at a second look; else anywhere on it, as a tap is."""
        seen_px = np.argwhere(canvas.owner == SUBJECT)[:, ::-1]
        if not len(seen_px):
            return (np.array(canvas.camera.size_px) - 1) / 2, 4
        middle_px = (seen_px.min(axis=0) + seen_px.max(axis=0)) / 2
        if self.rng.random() < 0.15:
            return middle_px + 0.8 * (seen_px[self.rng.integers(len(seen_px))] - middle_px), 4
        return middle_px, 8

    def card_like(self, camera, kind, folding, corners_mm):
        """The outline that a card finder might give it, with a short side first."""
        rng = self.rng
        if corners_mm is None or (folding and (folding.open_deg > 40 or folding.folds > 3)):
            return None
        leaf_mm = corners_mm[-1]
        lengths_mm = side_lengths(leaf_mm)
        if lengths_mm.max() > 2.1 * lengths_mm.min() or rng.random() > (0.7 if kind == "whole" else 0.45):
            return None
        outline_px = camera.project(np.roll(leaf_mm, int(lengths_mm[0] > lengths_mm[1]), axis=0))
        if folding and rng.random() < 0.3:
            outline_px = camera.project(
                np.roll(corners_mm.mean(axis=0), int(lengths_mm[0] > lengths_mm[1]), axis=0)
            )
        return clockwise(outline_px + rng.normal(0, 0.5 * camera.px_per_mm, (4, 2)))


def _has_room_for_a_die(folding: Folding):
    return folding.folds < 3 and folding.open_deg < 12
