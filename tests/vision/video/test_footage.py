import numpy as np

from vision.video.footage import Footage
from vision.video.frame import Frame

PICTURE = np.zeros((10, 10, 3), np.uint8)


def test_over_budget_it_keeps_every_frame_of_the_launch():
    footage = Footage(budget_bytes=45 * PICTURE.nbytes)
    for number in range(150):
        footage.launch_s = 2.0 if number > 62 else None
        footage.add(Frame.from_picture(number / 30, PICTURE))
    assert len(list(footage)) == 45
    assert len(footage.between(1.99, 2.41)) == 13
    assert footage.between(0, 1) and footage.between(4.9)


def test_without_a_launch_only_the_last_moments_stay():
    footage = Footage()
    for number in range(3000):
        footage.add(Frame.from_picture(number / 30, PICTURE))
    assert footage.between(0, 98) == [] and len(footage.between(99)) == 30
