"""Knocks discs out of real depth, and prints how near each way of filling comes to the readings.

usage: fit_depth.py TCMONODEPTH.onnx SOURCE...     with build/python in PYTHONPATH
"""

import sys
import tempfile
from pathlib import Path

import depthscope as ds
import numpy as np
from scipy import ndimage

PRESET = """pass = [
  {type = "fill_holes", max_size = 128, out = "fill_holes"},
  {type = "network", gives = "field", scale = 255},
  {type = "fit_depth", out = "fit_depth"},
]"""
TRIALS, DISCS = 40, 5
LENS = (600, 600, 320, 240)  # no pass here reads it


def measure(pipeline: ds.Pipeline, source: str) -> None:
    recording = ds.open(source)
    plain = ds.Pipeline(planes=["raw_depth", "raw_color"])
    random = np.random.default_rng(1)
    errors: dict[str, list[float]] = {}
    for trial in range(TRIALS):
        planes = plain(recording[trial % len(recording)])
        depth = np.asarray(planes["raw_depth"])
        y, x = np.indices(depth.shape)
        is_out = np.zeros(depth.shape, bool)
        for _ in range(DISCS):
            row, column = (random.integers(60, side - 60) for side in depth.shape)
            is_out |= np.hypot(y - row, x - column) < random.integers(25, 64)
        holed = np.where(is_out, np.float32(0), depth)
        filled = pipeline(ds.Frame(holed, planes["raw_color"], depth_scale=1, intrinsics=LENS))
        nearest = ndimage.distance_transform_edt(holed == 0, return_indices=True)[1]
        ways = {"nearest": holed[tuple(nearest)]}
        ways |= {name: np.asarray(filled[name]) for name in ("fill_holes", "fit_depth")}
        is_judged = is_out & (depth > 0) & np.all([way > 0 for way in ways.values()], axis=0)
        for name, way in ways.items():
            errors.setdefault(name, []).extend(1000 * np.abs(way - depth)[is_judged])
    for name, mm in errors.items():
        print(f"{source} {name}: mean {np.mean(mm):.0f} mm, median {np.median(mm):.0f} mm")


def main(model: str, *sources: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        preset = Path(folder, "fill.toml")
        preset.write_text(PRESET)
        pipeline = ds.Pipeline(preset, planes=["fill_holes", "fit_depth"])
    pipeline.set("network.model", model)
    for source in sources:
        measure(pipeline, source)


if __name__ == "__main__":
    main(*sys.argv[1:])
