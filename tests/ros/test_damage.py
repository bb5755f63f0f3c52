"""Every truncation of a small recording, and some corruptions, under the sanitizers."""

import os
import subprocess
from pathlib import Path

import pytest
from bags import DEPTH, START, clip, compressed, raw_frame, rvl, write
from program import PROGRAM, depth_image, save

DAMAGE = Path(PROGRAM).parents[1] / "tests/bin/ros_damage"


def survives(file):
    options = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=16"}
    output = subprocess.check_output([DAMAGE, file], env=options, text=True)
    return output == f"{file.stat().st_size} truncations\n"


@pytest.mark.parametrize(
    "name", ["plain.bag", "lz4.bag", "bz2.bag", "zstd.mcap", "unchunked.mcap", "plain.db3"]
)
def test_recordings(tmp_path, name):
    transforms, lens, _, _, color = clip(1, (2, 2))
    depth = compressed(DEPTH, START, rvl(depth_image(0, 4, 2)), "16UC1; compressedDepth rvl")
    messages = [lens, color, depth] if name.endswith("mcap") else [transforms, lens, color, depth]
    assert survives(write(tmp_path, name, messages))


def test_raw_frames(tmp_path):
    assert survives(save(tmp_path / "frames", raw_frame(0)))
