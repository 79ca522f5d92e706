"""Small scenes that are drawn to order, for tests of one step. The table's edge is y = 0."""

import numpy as np

from fixtures.generator.camera import Camera
from fixtures.generator.canvas import Canvas, plain, rectangle
from fixtures.generator.stills import table_outline
from tests.generated import stock

CAMERA = Camera((1280, 720), 1.5, 20, 80, target_mm=(0, 110))
FLOOR, TABLE = (70, 95, 130), (120, 150, 110)
CROSSWISE = np.pi / 2
DEVIL_AND_ROW = [((0, 0), 0), ((0, 80), CROSSWISE), ((0, 147), CROSSWISE)]


def empty_table(radius_mm=None):
    canvas = Canvas.blank(CAMERA, (0.2, 0.2), 0.3)
    canvas.picture[:] = FLOOR
    canvas.ground(plain(TABLE)[..., :3].copy(), 1, 0, 0, table_outline(0, radius_mm=radius_mm))
    return canvas


def paint(canvas, colour, size_mm, middle_mm, turn_deg=0.0):
    canvas.sheet(plain(colour), rectangle(size_mm, np.array(middle_mm), np.radians(turn_deg)))


def lay(canvas, places):
    """The same bare cards every time, at (middle, turn) places. Returns their corners in pixels."""
    rng, corners_px = np.random.default_rng(1), []
    for middle_mm, turn_rad in places:
        card = stock(500).card(rng, None, border="black")
        corners_mm = rectangle(card.size_mm, np.array(middle_mm), turn_rad)
        canvas.card(card, corners_mm)
        corners_px.append(CAMERA.project(corners_mm))
    return corners_px
