"""Times the reference chain from Python, from C++, and written with cv2 and NumPy, in turns.

usage: python_call.py LIBRARY_CALL SOURCE    whose colour is registered to its depth
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import cv2
import depthscope as ds
import numpy as np

ROUNDS = 40
PRESET = """version = 1
pass = [
  { type = "temporal" },
  { type = "range_mask", near = 0.3, far = 2.2 },
  { type = "morphology", op = "open", radius = 3 },
  { type = "sdf", max_distance = 32 },
  { type = "feather", out = "matte", width = 8 },
  { type = "blur", sigma = 3, mask = "matte", invert = true },
]
"""


class OpenCvChain:
    history: Any = None

    def __call__(self, frame: ds.Frame) -> Any:
        depth = np.multiply(frame.depth, frame.depth_scale, dtype=np.float32)
        before = depth if self.history is None else self.history
        valid = (depth > 0) & (before > 0)
        change = cv2.absdiff(depth, before) * valid
        limit = 0.02 * depth * depth
        total = cv2.boxFilter(change, -1, (5, 5), normalize=False)
        count = cv2.boxFilter(valid.view(np.uint8), cv2.CV_32F, (5, 5), normalize=False)
        calm = valid & (change < limit) & (total < limit * count)
        cv2.copyTo(cv2.addWeighted(depth, 0.4, before, 0.6, 0), calm.view(np.uint8), depth)
        self.history = depth
        mask = cv2.morphologyEx(cv2.inRange(depth, 0.3, 2.2), cv2.MORPH_OPEN, np.ones((7, 7)))
        inside = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        outside = cv2.distanceTransform(cv2.bitwise_not(mask), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        matte = np.clip(0.5 + (inside - outside) / 8, 0, 1)
        blurred = cv2.GaussianBlur(frame.color, (19, 19), 3)
        return cv2.blendLinear(frame.color, blurred, matte, 1 - matte)


def times_ms(work: Callable[[ds.Frame], object], frames: list[ds.Frame]) -> list[float]:
    times = []
    for frame in frames:
        start = time.perf_counter()
        work(frame)
        times.append(1000 * (time.perf_counter() - start))
    return times


def main() -> None:
    program, source = sys.argv[1:]
    frames = list(ds.open(source)[:10])
    intrinsics = frames[0].intrinsics
    pipeline, opencv = ds.Pipeline.from_toml(PRESET, backend="cpu"), OpenCvChain()

    def from_arrays(frame: ds.Frame) -> object:
        scale = frame.depth_scale
        return pipeline(
            ds.Frame(frame.depth, frame.color, depth_scale=scale, intrinsics=intrinsics)
        )

    with tempfile.NamedTemporaryFile("w", suffix=".toml") as preset:
        print(PRESET, file=preset, flush=True)
        words = [program, source, preset.name, str(len(frames))]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as native:

            def from_cpp() -> list[float]:
                assert native.stdin and native.stdout
                native.stdin.write(b"\n")
                native.stdin.flush()
                return [float(word) for word in native.stdout.readline().split()]

            contenders: dict[str, Callable[[], list[float]]] = {
                "C++": from_cpp,
                "Python": lambda: times_ms(pipeline, frames),
                "Python, making each Frame": lambda: times_ms(from_arrays, frames),
                "cv2 and NumPy": lambda: times_ms(opencv, frames),
            }
            times: dict[str, list[float]] = {name: [] for name in contenders}
            for _ in range(ROUNDS):
                for name, run in contenders.items():
                    times[name] += run()[2:]  # the first wake the threads and fill the caches
    for name, own in times.items():
        ms = statistics.median(own)
        print(f"{name:28}{ms:8.3f} ms{ms / statistics.median(times['C++']):8.2f}")


if __name__ == "__main__":
    main()
