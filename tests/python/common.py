"""These tests need only NumPy and Pillow, so that they also run on an installed wheel."""

import os
import subprocess
import sys

import depthscope as ds
import numpy as np

PROGRAM = os.environ.get("DEPTHSCOPE", "depthscope")
DEMO = "demo:100x60"  # its rows are padded
LENS = (20, 20, 7.5, 5.5)
SLOPE = (1000 + 3 * np.arange(16) + 50 * np.arange(12)[:, None]).astype(np.uint16)
RGB = np.random.default_rng(1).integers(0, 256, (12, 16, 3), np.uint8)


def command(*words):
    subprocess.run([PROGRAM, *map(str, words), "--backend", "cpu"], check=True)


def script(text, *words, **options):
    return subprocess.Popen([sys.executable, "-c", text, *map(str, words)], text=True, **options)


def frame(depth=SLOPE, **options):
    return ds.Frame(depth, **{"depth_scale": 0.001, "intrinsics": LENS, **options})


def plane(given, name="depth"):
    return ds.Pipeline(planes=[name], backend="cpu")(given)[name]


def same(a, b):
    return a.shape == b.shape and a.dtype == b.dtype and a.tobytes() == b.tobytes()
