"""From a trained network's ONNX file to the two that the product runs. It needs pnnx, ncnn's converter."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from vision.detect import networks

TRAINED = Path(__file__).with_name("networks")


def convert(name, input_shape, *, any_size=False):
    """`input_shape` is (channels, height, width). A second size tells pnnx which axes are free."""
    channels, height, width = input_shape
    shapes = [f"inputshape=[1,{channels},{height},{width}]"]
    shapes += [f"inputshape2=[1,{channels},{2 * height},{3 * width}]"] * any_size
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(TRAINED / f"{name}.onnx", folder)
        subprocess.run(
            ["pnnx", f"{name}.onnx", *shapes, "fp16=0"], cwd=folder, check=True, capture_output=True
        )
        for kind in ("param", "bin"):
            partial = networks.FOLDER / f"{name}.part"  # workers read the network meanwhile
            shutil.copy(Path(folder, f"{name}.ncnn.{kind}"), partial)
            partial.replace(partial.with_suffix(f".{kind}"))
