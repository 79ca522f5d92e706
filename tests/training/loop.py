"""What the training scripts share: layers, augmentation, the loop and the export."""

import time
from collections import deque
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from fixtures.generator.camera import through_jpeg
from tests.training.shipped import load_shipped
from vision.detect import networks

NETWORKS = Path(networks.__file__).parent
ECHOES, POOL_BATCHES = 3, 150


def conv(inputs, outputs, stride=1, dilation=1, kernel=(3, 3)):
    padding = tuple(dilation * (side // 2) for side in kernel)
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features):
        return features + super().forward(features)


def as_another_camera(rng, picture):
    """The same scene with other colours and tone, sometimes dim, soft or roughly compressed."""
    if rng.random() < 0.3:
        picture = picture[..., rng.permutation(3)]
    grey = rng.uniform(-0.3, 0.6)
    mix = ((1 - grey) * np.eye(3) + grey / 3) * np.exp(rng.normal(0, 0.07, (3, 1)))
    gain = rng.uniform(0.25, 0.6) if rng.random() < 0.2 else rng.uniform(0.7, 1.25)
    tone = 255 * gain * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25)) + 20 * rng.random() ** 2
    picture = cv2.LUT(cv2.transform(np.ascontiguousarray(picture), mix), tone.clip(0, 255).astype(np.uint8))
    if rng.random() < 0.12:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 1.3))
    if rng.random() < 0.15:
        noise = rng.standard_normal(picture.shape, dtype=np.float32) * rng.uniform(1, 6)
        picture = cv2.add(picture, noise, dtype=cv2.CV_8U)
    return through_jpeg(picture, int(rng.integers(25, 80))) if rng.random() < 0.15 else picture


def batches(rng, examples, size):
    """Batches as columns. Making an example costs more than learning from it, so each serves a few times."""
    pool = deque(islice(examples, 10 * size), POOL_BATCHES * size)
    while True:
        fresh = list(islice(examples, size // ECHOES))
        pool.extend(fresh)
        again = [pool[index] for index in rng.integers(len(pool), size=size - len(fresh))]
        yield zip(*fresh, *again, strict=True)


def tensor(pictures):
    return torch.from_numpy(networks.standardised(np.array(pictures))).contiguous(
        memory_format=torch.channels_last
    )


def answers(model, batch):
    """In half precision, which is about twice as fast on a processor that has it."""
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        return model(batch).float()


def train(name, model, batch_loss, example, folder, steps, rate):
    """Train for `steps` calls of `batch_loss`, from the folder's checkpoint or the shipped network."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    checkpoint = Path(folder, f"{name}.pt")
    if checkpoint.exists():
        model.load_state_dict(torch.load(checkpoint))
    elif (shipped := NETWORKS / f"{name}.onnx").exists():
        load_shipped(model, shipped, batch_loss)
    model.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    recent = []
    for step in range(1, steps + 1):
        losses = batch_loss()
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 3)
        optimiser.step()
        schedule.step()
        recent.append(losses.detach().numpy())
        if step % 100 == 0 or step == steps:
            print(name, step, f"{time.process_time():.0f} s", np.mean(recent, axis=0).round(3), flush=True)
            recent.clear()
        if step % 500 == 0 or step == steps:
            torch.save(model.state_dict(), checkpoint)
            export(name, model, example)


def export(name, model, example):
    model.eval()
    free = {0: "count", 2: "height", 3: "width"} if name == "cores" else {0: "count"}
    partial = NETWORKS / f"{name}.part"
    torch.onnx.export(
        model, example, partial, input_names=["input"], dynamic_axes={"input": free}, dynamo=False
    )
    partial.replace(NETWORKS / f"{name}.onnx")
    model.train()
