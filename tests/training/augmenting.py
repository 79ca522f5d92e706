"""Changes a whole batch at once, each picture in its own way, on the device that trains."""

import torch
from torch.nn import functional

from vision.detect.networks import CONTRAST_FLOOR


def uniform(batch, low, high, channels=1):
    """One number for each picture of the batch, or for each of its channels."""
    return low + (high - low) * torch.rand(len(batch), channels, 1, 1, device=batch.device)


def normal(batch, sigma, channels=1):
    return sigma * torch.randn(len(batch), channels, 1, 1, device=batch.device)


def sometimes(batch, share):
    return uniform(batch, 0, 1) < share


def by_chance(share, changed, usual):
    """For that share of the examples, every column comes from `changed`."""
    chosen = torch.rand(len(usual[0]), device=usual[0].device) < share
    pairs = zip(changed, usual, strict=True)
    return [torch.where(chosen.view(-1, *[1] * (old.ndim - 1)), new, old) for new, old in pairs]


def as_another_camera(pictures):
    """(n, height, width, 3) bytes to (n, 3, height, width) levels, in other colours, tone and sharpness."""
    with torch.autocast(pictures.device.type, enabled=False):
        batch = pictures.permute(0, 3, 1, 2).contiguous() / 255
        own = torch.arange(3, device=batch.device).view(1, 3, 1, 1)
        order = torch.where(sometimes(batch, 0.25), uniform(batch, 0, 1, 3).argsort(dim=1), own)
        batch = batch.gather(1, order.expand_as(batch))
        batch = batch.lerp(batch.mean(dim=1, keepdim=True), uniform(batch, -0.4, 0.6)).clamp(1e-4, 1)
        gain = torch.where(sometimes(batch, 0.15), uniform(batch, 0.25, 0.6), uniform(batch, 0.7, 1.3))
        patches = torch.randn(len(batch), 1, 3, 3, device=batch.device) * uniform(batch, 0, 0.4) ** 2
        light = functional.interpolate(patches.exp() * gain, batch.shape[2:], mode="bilinear")
        batch = batch ** normal(batch, 0.25).exp() * light * normal(batch, 0.07, 3).exp()
        soft = functional.avg_pool2d(batch, 3, 1, 1, count_include_pad=False)
        batch = batch.lerp(soft, sometimes(batch, 0.3) * uniform(batch, -1, 1))
        noise = torch.randn_like(batch) * (sometimes(batch, 0.2) * uniform(batch, 1, 6))
        return (255 * batch + 20 * uniform(batch, 0, 1) ** 2 + noise).clamp(0, 255).round()


def standardised(batch):
    """As the product does it."""
    spread, mean = torch.std_mean(batch[:, :, ::2, ::2], dim=(1, 2, 3), keepdim=True)
    return ((batch - mean) / (spread + CONTRAST_FLOOR)).contiguous(memory_format=torch.channels_last)
