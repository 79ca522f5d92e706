"""One network in training, with the latest examples that were made for it."""

import copy

import torch
from torch import nn

from tests.training.converting import TRAINED, convert
from tests.training.shipped import load_shipped

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
CPU_BATCH_SHARE = 1 / 8


class Pupil:
    """`lesson` is the module that holds its network, examples and losses."""

    def __init__(self, name, lesson, pool_bytes):
        self.name, self._lesson, self._pool_bytes = name, lesson, pool_bytes
        self._path = TRAINED / f"{name}.onnx"
        self._network = lesson.Network().to(DEVICE, memory_format=torch.channels_last)
        self._batch = lesson.BATCH if ON_GPU else int(lesson.BATCH * CPU_BATCH_SHARE)
        self._pool, self.examples, self.steps = [], 0, 0
        self._held, self._rate = torch.zeros((), device=DEVICE), torch.zeros((), device=DEVICE)
        self._recent_losses = torch.zeros((), device=DEVICE)
        self._optimiser = torch.optim.AdamW(
            self._network.parameters(),
            self._rate,
            (0.9, 0.98),
            weight_decay=0.04,
            fused=True,
            capturable=ON_GPU,
        )

    def take(self, columns):
        """New examples, which replace the oldest once the pool is full."""
        columns = [torch.from_numpy(column).to(DEVICE) for column in columns]
        if not self._pool:
            room = int(self._pool_bytes / sum(column[0].nbytes for column in columns))
            self._pool = [column.new_empty(room, *column.shape[1:]) for column in columns]
        room, count = len(self._pool[0]), len(columns[0])
        places = torch.arange(self.examples, self.examples + count, device=DEVICE) % room
        for kept, column in zip(self._pool, columns, strict=True):
            kept[places] = column
        self.examples += count
        self._held.fill_(min(self.examples, room))

    def begin(self):
        """From the shipped network, if there is one. It needs its first examples."""
        if self._path.exists():
            load_shipped(self._network, self._path, self._losses)
        self._recent_losses = self._losses().detach()
        if ON_GPU:
            # So small a network waits on Python, unless its step is recorded once and replayed.
            self._stream, self._graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                for _ in range(3):
                    self._step()
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._step()

    def learn(self, rate):
        """One step. A GPU is still at it when this returns."""
        self.steps += 1
        if ON_GPU:
            with torch.cuda.stream(self._stream):
                self._rate.fill_(rate)
                self._graph.replay()
        else:
            self._rate.fill_(rate)
            self._step()

    def __str__(self):
        losses = self._recent_losses.cpu().numpy().round(3)
        return f"{self.name}: {self.examples} examples, {self.steps} steps, losses {losses}"

    def ship(self):
        partial = self._path.with_suffix(".part")
        torch.onnx.export(
            copy.deepcopy(self._network).to("cpu", memory_format=torch.contiguous_format).eval(),
            torch.zeros(1, *self._lesson.INPUT_SHAPE),
            partial,
            input_names=["input"],
            dynamic_axes={"input": {0: "count", **self._lesson.FREE_AXES}},
            dynamo=False,
        )
        partial.replace(self._path)
        convert(self.name, self._lesson.INPUT_SHAPE, any_size=bool(self._lesson.FREE_AXES))

    def _losses(self):
        chosen = (torch.rand(self._batch, device=DEVICE) * (self._held - 0.5)).long()
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=ON_GPU, cache_enabled=False):
            return self._lesson.losses(self._network, *(column[chosen] for column in self._pool))

    def _step(self):
        self._optimiser.zero_grad()
        losses = self._losses()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 3)
        self._optimiser.step()
        self._recent_losses.lerp_(losses.detach(), 0.01)
