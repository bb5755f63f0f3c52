"""Every truncation of a small recording, and some corruptions, under the sanitizers.

Run as a program, it writes the same files into a folder, as seeds for the fuzzer.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from bags import DEPTH, START, clip, compressed, raw_frame, rvl, write
from program import PROGRAM, depth_image, save

KINDS = ["plain.bag", "lz4.bag", "bz2.bag", "zstd.mcap", "unchunked.mcap", "plain.db3", "raw"]


def small_file(folder, kind):
    if kind == "raw":
        return save(folder / kind, raw_frame(0))
    transforms, lens, _, _, color = clip(1, (2, 2))
    depth = compressed(DEPTH, START, rvl(depth_image(0, 4, 2)), "16UC1; compressedDepth rvl")
    # In MCAP each type brings its long definition, and each byte is one more run.
    messages = [color, depth] if kind == "zstd.mcap" else [transforms, lens, color, depth]
    return write(folder, kind, messages)


@pytest.mark.parametrize("kind", KINDS)
def test_survives(tmp_path, kind):
    file = small_file(tmp_path, kind)
    command = [Path(PROGRAM).parents[1] / "tests/bin/ros_damage", file]
    options = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=2"}
    output = subprocess.check_output(command, env=options, text=True)
    assert output == f"{file.stat().st_size} truncations\n"


if __name__ == "__main__":
    for name in KINDS:
        Path(sys.argv[1], name).unlink(missing_ok=True)
        small_file(Path(sys.argv[1]), name)
