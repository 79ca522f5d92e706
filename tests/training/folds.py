"""Train the network that sizes a folded token: `python -m tests.training.folds FOLDER STEPS RATE`."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tests.training.fold_views import SIDE_PX, UNKNOWN
from tests.training.loop import Residual, as_another_camera, conv, train
from vision.games.folds.impressions import MASK_PX, NO_TOKEN, network_input
from vision.games.folds.views import VIEW_PX

BATCH = 32
CLASSES = NO_TOKEN + 1


class Folds(nn.Module):
    """The logits of two masks, of each class and of "whole". It learns the crease too, which helps it."""

    def __init__(self):
        super().__init__()
        self.eighth = nn.Sequential(conv(5, 16, 2), conv(16, 32, 2), conv(32, 48, 2), Residual(conv(48, 48)))
        self.sixteenth = nn.Sequential(conv(48, 80, 2), Residual(conv(80, 80)), Residual(conv(80, 80)))
        self.narrow = conv(80, 48, kernel=(1, 1))
        self.masks = nn.Sequential(conv(48, 48), nn.Conv2d(48, 3 * 16, 1))
        self.answer = nn.Sequential(
            conv(80, 96, 2), nn.Flatten(), nn.Linear(96 * 9, 96), nn.ReLU(), nn.Linear(96, CLASSES + 2)
        )

    def parts(self, views):
        eighth = self.eighth(views)
        sixteenth = self.sixteenth(eighth)
        context = functional.interpolate(self.narrow(sixteenth), scale_factor=2.0)
        return functional.pixel_shuffle(self.masks(eighth + context), 4), self.answer(sixteenth)

    def forward(self, views):
        masks, answer = self.parts(views)
        return torch.cat([masks[:, :2].flatten(1), answer[:, : CLASSES + 1]], dim=1)


def example(rng, record):
    reach = record["shift_px"] // 2
    top, left = (SIDE_PX - VIEW_PX) // 4 + rng.integers(-reach, reach + 1, 2)
    view = record["view"][2 * top : 2 * top + VIEW_PX, 2 * left : 2 * left + VIEW_PX]
    marks = record["marks"][top : top + MASK_PX, left : left + MASK_PX]
    way = rng.choice([1, -1])
    return as_another_camera(rng, view[:, ::way]), marks[:, ::way]


def main(folder, steps, rate):
    rng, model = np.random.default_rng(steps), Folds()
    records = np.concatenate([np.load(path) for path in sorted(Path(folder).glob("folds-*.npy"))])

    def batch_loss():
        chosen = records[rng.integers(len(records), size=BATCH)]
        views, marks = zip(*(example(rng, record) for record in chosen), strict=True)
        batch = torch.from_numpy(network_input(np.array(views), chosen["tilt_rad"]))
        masks, answer = model.parts(batch.contiguous(memory_format=torch.channels_last))
        size_class, whole, open_rad = (
            torch.from_numpy(chosen[name].copy()) for name in ("size_class", "whole", "open_rad")
        )
        target = torch.from_numpy(np.array(marks)).permute(0, 3, 1, 2) / 255
        entropy = functional.binary_cross_entropy_with_logits
        return torch.stack(
            [
                12 * entropy(masks, target),
                functional.cross_entropy(answer[:, :CLASSES], size_class, ignore_index=UNKNOWN),
                entropy(answer[:, CLASSES], whole),
                ((answer[:, -1] - open_rad).abs() * (open_rad >= 0)).mean(),
            ]
        )

    train("folds", model, batch_loss, torch.zeros(1, 5, VIEW_PX, VIEW_PX), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
