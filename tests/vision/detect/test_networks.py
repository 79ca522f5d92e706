import cv2
import numpy as np
import pytest

from tests.training.converting import TRAINED
from vision.detect import networks

SHAPES = [
    ("cores", (3, 64, 112)),
    ("cores", (3, 464, 480)),
    ("outline", (3, 64, 64)),
    ("edges", (3, 48, 128)),
    ("folds", (5, 96, 96)),
]


@pytest.mark.parametrize(("name", "shape"), SHAPES)
def test_a_shipped_network_answers_as_the_trained_one_does(name, shape):
    planes = np.random.default_rng(1).normal(size=shape).astype(np.float32)
    trained = cv2.dnn.readNetFromONNX(np.fromfile(TRAINED / f"{name}.onnx", np.uint8))
    trained.setInput(planes[None])
    np.testing.assert_allclose(networks.run(name, planes), trained.forward()[0], atol=2e-3, rtol=1e-4)


def test_exposure_is_taken_out():
    picture = np.random.default_rng(1).integers(0, 150, (32, 48, 3), np.uint8)
    planes = networks.standardised(picture)
    assert planes.shape == (3, 32, 48) and abs(planes.mean()) < 0.1 and 0.8 < planes.std() < 1
    np.testing.assert_allclose(networks.standardised(picture + 100), planes, atol=1e-4)
