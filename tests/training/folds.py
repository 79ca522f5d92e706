"""The network that sizes a folded token."""

import torch
from torch import nn
from torch.nn import functional

from tests.training.augmenting import as_another_camera, by_chance, standardised
from tests.training.fold_views import SIDE_PX, UNKNOWN
from tests.training.layers import Residual, conv
from vision.games.folds.impressions import MASK_PX, NO_TOKEN, POINTER
from vision.games.folds.views import VIEW_PX

BATCH = 384
INPUT_SHAPE, FREE_AXES = (5, VIEW_PX, VIEW_PX), {}
CLASSES = NO_TOKEN + 1


class Network(nn.Module):
    """The logits of two masks, of each class and of "whole". It learns the crease too, which helps it."""

    def __init__(self):
        super().__init__()
        self.register_buffer("pointer", torch.from_numpy(POINTER), persistent=False)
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


def examples(_rng, records):
    return records


def cropped(pictures, corners, side):
    steps = torch.arange(side, device=pictures.device)
    each = torch.arange(len(pictures), device=pictures.device)[:, None, None]
    return pictures[each, (corners[:, :1] + steps)[:, :, None], (corners[:, 1:] + steps)[:, None]]


def losses(network, views, marks, tilt_rad, size_class, whole, open_rad, shift_px):
    shifts = (torch.rand(len(views), 2, device=views.device) - 0.5) * shift_px[:, None]
    corners = (SIDE_PX - VIEW_PX) // 4 + shifts.round().long()
    views, marks = cropped(views, 2 * corners, VIEW_PX), cropped(marks, corners, MASK_PX)
    views, marks = by_chance(0.5, (views.flip(2), marks.flip(2)), (views, marks))
    batch = standardised(as_another_camera(views))
    extra = (each.expand_as(batch[:, :1]) for each in (network.pointer, 2 * tilt_rad.view(-1, 1, 1, 1) - 1))
    batch = torch.cat([batch, *extra], dim=1).contiguous(memory_format=torch.channels_last)
    masks, answer = (part.float() for part in network.parts(batch))
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            12 * entropy(masks, marks.permute(0, 3, 1, 2) / 255),
            2 * functional.cross_entropy(answer[:, :CLASSES], size_class, ignore_index=UNKNOWN),
            entropy(answer[:, CLASSES], whole),
            ((answer[:, -1] - open_rad).abs() * (open_rad >= 0)).mean(),
        ]
    )
