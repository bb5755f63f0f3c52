"""Holds the network pass to ONNX Runtime's own Python package, on a model that takes colour.

usage: network_agreement.py SOURCE MODEL [SCALE]     with build/python in PYTHONPATH
"""

import sys
import tempfile
from pathlib import Path

import depthscope as ds
import numpy as np
import onnxruntime
from numpy.typing import NDArray


def resized(image: NDArray[np.float64], height: int, width: int) -> NDArray[np.float64]:
    """What cv2.resize does to floats."""
    for axis, count in enumerate((height, width)):
        side = image.shape[axis]
        at = np.clip((np.arange(count) + 0.5) * side / count - 0.5, 0, side - 1)
        first, second = (image.take(i.astype(int), axis) for i in (np.floor(at), np.ceil(at)))
        share = (at % 1).reshape([-1 if i == axis else 1 for i in range(image.ndim)])
        image = first + (second - first) * share
    return image


def main(source: str, model: str, scale: str = "1") -> None:
    with tempfile.TemporaryDirectory() as folder:
        preset = Path(folder, "network.toml")
        preset.write_text(f"pass = [{{type = 'network', gives = 'field', scale = {scale}}}]")
        pipeline = ds.Pipeline(preset, planes=["color", "field"])
    pipeline.set("network.model", model)
    session = onnxruntime.InferenceSession(model)
    taken = session.get_inputs()[0]
    is_planar = taken.shape[1] == 3
    worst = largest = 0.0
    for frame in ds.open(source):
        planes = pipeline(frame)
        color = np.asarray(planes["color"])[..., :3] / 255 * float(scale)
        fed = resized(color, *(taken.shape[2:] if is_planar else taken.shape[1:3]))
        fed = fed.transpose(2, 0, 1) if is_planar else fed
        answer = session.run(None, {taken.name: fed[None].astype(np.float32)})[0]
        wanted = resized(answer.squeeze(), *color.shape[:2])
        worst = max(worst, np.abs(np.asarray(planes["field"]) - wanted).max())
        largest = max(largest, np.abs(wanted).max())
    print(f"they differ by at most {worst:.1e}, in values of up to {largest:.3g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
