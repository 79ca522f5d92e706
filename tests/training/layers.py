"""The layers that the networks share."""

from torch import nn


def conv(inputs, outputs, stride=1, dilation=1, kernel=(3, 3)):
    padding = tuple(dilation * (side // 2) for side in kernel)
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features):
        return features + super().forward(features)
