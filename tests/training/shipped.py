"""Loads a shipped network back into its model, so that training can go on from there."""

from collections import defaultdict

import onnx
import torch
from onnx import numpy_helper
from torch import nn

SAMPLE_BATCHES = 30


@torch.no_grad()
def load_shipped(model, path, run_batch):
    """The model must list its layers in the order in which they run."""
    graph = onnx.load(path).graph
    saved = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    model.load_state_dict(saved, strict=False)
    nodes = (node for node in graph.node if node.op_type == "Conv")
    norms = []
    for layer in model.modules():
        if isinstance(layer, nn.Conv2d):
            _, weight, bias = next(nodes).input
            layer.weight.copy_(saved[weight])
        elif isinstance(layer, nn.BatchNorm2d):  # the export folded it into the convolution before
            layer.bias.copy_(saved[bias])
            norms.append(layer)
    _unfold(model, norms, run_batch)


def _unfold(model, norms, run_batch):
    """Make each batch norm undo the normalising that it will do in training."""
    moments = defaultdict(list)

    def note(layer, inputs):
        moments[layer].append(torch.stack(torch.var_mean(inputs[0], dim=(0, 2, 3))))

    hooks = [layer.register_forward_pre_hook(note) for layer in norms]
    model.eval()
    for _ in range(SAMPLE_BATCHES):
        run_batch()
    model.train()
    for layer, hook in zip(norms, hooks, strict=True):
        hook.remove()
        variance, mean = torch.stack(moments[layer]).mean(dim=0)
        spread = (variance + layer.eps).sqrt()
        layer.weight.copy_(spread)
        layer.bias.add_(mean)
        layer.running_mean.copy_(mean)
        layer.running_var.copy_(variance)
