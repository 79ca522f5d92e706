import numpy as np
import pytest

from vision.pictures import sampled


@pytest.mark.parametrize("shape", [(0,), (1,), (1024,), (1, 40_000), (40_000, 1), (7, 5, 3)])
def test_a_picture_is_read_at_any_number_of_points(shape):
    rng = np.random.default_rng(0)
    picture, points_px = rng.integers(0, 256, (30, 30, 3), np.uint8), rng.integers(0, 30, (*shape, 2))
    wanted = picture[points_px[..., 1], points_px[..., 0]]
    assert np.array_equal(sampled(picture, points_px), wanted)
    assert np.array_equal(sampled(picture[..., 0], points_px), wanted[..., 0])
