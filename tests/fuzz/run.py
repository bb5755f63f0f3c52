#!/usr/bin/python3 -B
"""Runs libFuzzer on each parser, after `cmake --preset fuzz && cmake --build --preset fuzz`.

Corpora, logs and findings are kept in build-fuzz/fuzz, so a second run goes on from the first.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "support"), str(TESTS / "io")]

from samples import write_cases  # noqa: E402
from seeds import SEEDS  # noqa: E402

BUILD = TESTS.parent / "build-fuzz"
# Each parser's seeds. One of tests/io/samples.py stands for the source that it belongs to.
PARSERS = {
    "bag": ["plain.bag", "lz4.bag", "bz2.bag", "robot.bag", "orbbec.bag", "video.bag"],
    "mcap": ["unchunked.mcap", "zstd.mcap", "own-posed.mcap"],
    "db3": ["plain.db3", "realsense.db3"],
    "raw-frames": ["raw", "raw-posed"],
    "bridge": ["bridge", "robot-bridge"],
    "preset": ["preset"],
    "png": ["images/u16.png", "0.png/color/0.png"],
    "netpbm": ["images/u16.pgm", "images/text.pgm", "images/f32.pfm"],
    "npy": ["images/f64.npy", "npy/a.npy"],
    "npz": ["npz/a.npz"],
    "tiff": ["tiff/a.tif", "tiff/tiled.tif"],
    "description": ["described/source.toml"],
    "tum": ["tum/depth.txt"],
    "odometry": ["stray/odometry.csv"],
    "bop": ["bop/scene_camera.json"],
    "snapshot": ["snapshot/shot_Depth_metadata.csv"],
    "trajectory": ["truth/groundtruth.txt"],
    "pose": ["posed/pose/0.txt"],
    "lens": ["zoom/lens/0.toml"],
    "field": ["field/confidence/0.png"],
    "stamps": ["described/stamps.csv"],
    "intrinsics-json": ["camera.json/camera.json"],
    "intrinsics-yaml": ["camera.yaml/camera.yaml"],
    "intrinsics-text": ["K.txt/K.txt"],
    "mpeg": ["miv/cameras.json"],
    "mkv": ["mkv/a.mkv", "ffv1/a.mkv"],
    "mp4": ["hevc/a.mp4", "hevc/parts.mp4"],
    "sens": ["sens/a.sens"],
    "lerobot": ["lerobot/meta/info.json"],
}


def sow(parser, corpus, scratch):
    """Fills the corpus. Returns the fuzzer's name, and what its environment needs."""
    names = PARSERS[parser]
    if names[0] in SEEDS:
        for name in names:
            fuzzer, write = SEEDS[name]
            shutil.copy(write(scratch, name), corpus)
        if fuzzer == "preset":
            shutil.copytree(TESTS.parent / "checks/cases", corpus, dirs_exist_ok=True)
        return fuzzer, {}
    addresses = dict(write_cases(scratch))
    for name in names:
        shutil.copy(scratch / name, corpus)
    file = scratch / names[0]
    return "file", {"FUZZ_FILE": file, "FUZZ_ADDRESS": addresses[file]}


def survives(parser, options):
    folder = BUILD / "fuzz" / parser
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, (folder / "log").open("w") as log:
        fuzzer, variables = sow(parser, corpus, Path(scratch))
        command = [BUILD / f"tests/bin/{fuzzer}_fuzzer", corpus, "-print_final_stats=1", *options]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | variables, stderr=log, check=False
        )
    print(f"{parser}: {'ok' if done.returncode == 0 else 'FAILED'}, see {folder}/log", flush=True)
    return done.returncode == 0


def main():
    words = argparse.ArgumentParser(description=__doc__, epilog="Other options go to libFuzzer.")
    words.add_argument("--only", action="append", choices=PARSERS)
    arguments, others = words.parse_known_args()
    options = ["-max_total_time=600", "-timeout=20", "-rss_limit_mb=4096", *others]
    failures = [parser for parser in arguments.only or PARSERS if not survives(parser, options)]
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
