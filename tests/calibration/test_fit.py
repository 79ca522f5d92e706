import json

import numpy as np
import pytest

from calibration.fit import Rectangles, fit_plane, fits
from calibration.plane import Plane
from calibration.saved import Calibration
from fixtures.generator.camera import Camera
from fixtures.generator.canvas import rectangle
from tests.media import picture_at

SIZE_PX = (1280, 720)
PLACES_MM = np.array([(0, 0), (130, 40), (-120, 70), (40, -110)])


def seen(tilt_deg, size_mm=(63, 88), sleeved=0.0, count=4, squeeze=1.0):
    rng, camera = np.random.default_rng(tilt_deg), Camera(SIZE_PX, 1.5, tilt_deg, 200)
    corners_px = np.array(
        [camera.project(rectangle(size_mm, at, turn)) for turn, at in enumerate(PLACES_MM[:count])]
    )
    corners_px[..., 0] *= squeeze
    cards = Rectangles(
        corners_px + rng.normal(0, 0.15, corners_px.shape), np.full(count, 0.15), np.full(count, sleeved)
    )
    return camera, fit_plane((round(SIZE_PX[0] * squeeze), SIZE_PX[1]), cards)


@pytest.mark.parametrize("tilt_deg", [5, 30, 45, 65])
@pytest.mark.parametrize(("size_mm", "sleeved"), [((63, 88), 0.0), ((66, 91), 1.0)])
def test_cards_alone_give_the_plane(tilt_deg, size_mm, sleeved):
    camera, plane = seen(tilt_deg, size_mm, sleeved)
    ends_px = camera.project(np.array([(-100.0, 0, 0), (100, 0, 0)]))
    assert np.linalg.norm(np.diff(plane.to_mm(ends_px), axis=0)) == pytest.approx(200, abs=2)
    assert plane.to_px(plane.to_mm(ends_px)) == pytest.approx(ends_px, abs=0.01)
    assert plane.tilt_deg == pytest.approx(tilt_deg, abs=4) and not plane.is_squeezed


@pytest.mark.parametrize("tilt_deg", [5, 30, 55])
@pytest.mark.parametrize("squeeze", [0.5, 0.75, 0.89, 1.33])
def test_a_squeezed_picture_is_measured_as_truly_as_any(tilt_deg, squeeze):
    camera, plane = seen(tilt_deg, squeeze=squeeze)
    ends_px = camera.project(np.array([(-100.0, 0, 0), (100, 0, 0), (0, -100, 0), (0, 100, 0)])) * (
        squeeze,
        1,
    )
    ends_mm = plane.to_mm(ends_px)
    assert np.linalg.norm(ends_mm[::2] - ends_mm[1::2], axis=1) == pytest.approx([200, 200], abs=2)
    assert plane.to_px(ends_mm) == pytest.approx(ends_px, abs=0.01)


def test_fewer_cards_and_doubt_about_sleeves_each_widen_the_error():
    ends_px = np.array([(300.0, 200), (900, 500)])
    views = seen(30), seen(30, count=1), seen(30, sleeved=0.4)
    good, lone, doubtful = (plane.scale_sigma(ends_px) for _, plane in views)
    assert good < 0.01 and lone > good and doubtful > 0.02


def test_a_folded_card_does_not_fit_the_plane():
    camera, plane = seen(30)
    corners_px = np.array([camera.project(rectangle(size, PLACES_MM[0], 1)) for size in ((63, 88), (44, 63))])
    assert fits(plane, corners_px).tolist() == [True, False]


def test_a_saved_calibration_is_reused_only_while_the_camera_stays_put():
    before, after = picture_at("glove-clears.mp4", 0), picture_at("glove-clears.mp4", 4)
    stored = json.loads(json.dumps(Calibration.of(seen(30)[1], before).to_json()))
    saved = Calibration.from_json(stored)
    assert saved.still_fits(after)
    assert not saved.still_fits(np.roll(after, 40, axis=1))
    with pytest.raises(ValueError, match="version 3"):
        Calibration.from_json(stored | {"version": 3})


def test_a_plane_that_was_stored_without_the_squeeze_measures_the_same():
    plane, points_px = seen(30)[1], np.array([(300.0, 200), (900, 500)])
    older = {"terms": plane.terms[:8].tolist(), "covariance": plane.covariance[:8, :8].tolist()}
    read = Plane.from_json(plane.to_json() | older)
    assert read.to_mm(points_px) == pytest.approx(plane.to_mm(points_px), abs=0.01)
    assert read.scale_sigma(points_px) == pytest.approx(plane.scale_sigma(points_px), rel=0.01)
