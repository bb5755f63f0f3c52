#!/usr/bin/python3
"""Writes a large recording of each kind, times its first frame and its seeks, and deletes it."""

import argparse
import contextlib
import itertools
import json
import os
import sqlite3
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 640, 480
Frames = Iterator[tuple[int, bytes, bytes]]  # stamp, depth, colour


def frames(program: Path, folder: Path, size: int) -> Frames:
    """The demo's first frames over and over, each holding its number, until `folder` is full."""
    with tempfile.TemporaryDirectory() as out:
        demo = [f"demo:{WIDTH}x{HEIGHT}", "--frames", ":10", "--backend", "cpu"]
        subprocess.check_call([str(program), "process", *demo, "--format", "npy", "-o", out])
        depths = [
            np.rint(np.load(f) * 1000).astype("<u2") for f in sorted(Path(out).glob("depth/*"))
        ]
        colors = [np.load(f)[..., :3] for f in sorted(Path(out).glob("color/*"))]
    pixels = [
        (depth.tobytes(), color.tobytes()) for depth, color in zip(depths, colors, strict=True)
    ]
    for index, (depth, color) in enumerate(itertools.cycle(pixels)):
        if sum(entry.stat().st_size for entry in os.scandir(folder)) >= size:
            return
        number = struct.pack("<H", index + 1)
        yield 10**18 + index * 33_333_333, number + depth[2:], number + color[2:]


def images(source: Frames) -> Iterator[tuple[str, str, int, int, bytes]]:
    """Topic, encoding, stamp, time of arrival and pixels. Arrivals are up to 50 ms late."""
    random = np.random.default_rng(1)
    for stamp, depth, color in source:
        for topic, encoding, data in (
            ("/depth/image", "16UC1", depth),
            ("/rgb/image", "rgb8", color),
        ):
            yield topic, encoding, stamp, stamp + int(random.integers(20_000_000, 50_000_000)), data


def write_bag(path: Path, source: Frames, _program: Path) -> None:
    import rosbag
    from genpy import Time
    from sensor_msgs.msg import Image

    with rosbag.Bag(str(path), "w", compression=path.stem) as bag:
        for topic, encoding, stamp, arrival, data in images(source):
            step = len(data) // HEIGHT
            image = Image(height=HEIGHT, width=WIDTH, encoding=encoding, step=step, data=data)
            image.header.stamp = Time(*divmod(stamp, 10**9))
            bag.write(topic, image, Time(*divmod(arrival, 10**9)))


def write_db3(path: Path, source: Frames, _program: Path) -> None:
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
            CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);
            INSERT INTO topics VALUES (0, '/depth/image', 'sensor_msgs/msg/Image', 'cdr'),
                                      (1, '/rgb/image', 'sensor_msgs/msg/Image', 'cdr');"""
        )
        for topic, encoding, stamp, arrival, data in images(source):
            header = b"\0\1\0\0" + struct.pack("<iII4x", *divmod(stamp, 10**9), 1)
            shape = struct.pack("<III8s", HEIGHT, WIDTH, len(encoding) + 1, encoding.encode())
            cdr = header + shape + struct.pack("<II", len(data) // HEIGHT, len(data)) + data
            row = (int(topic == "/rgb/image"), arrival, cdr)
            database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", row)
        database.commit()


def write_mcap(path: Path, source: Frames, program: Path) -> None:
    line = f"frame size={WIDTH}x{HEIGHT} depth=u16 color=rgb depth_scale=0.001"
    line += " intrinsics=525,525,320,240"
    command = [str(program), "process", "-", "--backend", "cpu", "-o", str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert process.stdin
        for stamp, depth, color in source:
            process.stdin.write(f"{line} stamp_ns={stamp}\n".encode() + depth + color)


WRITERS: dict[str, Callable[[Path, Frames, Path], None]] = {
    "none.bag": write_bag,
    "lz4.bag": write_bag,
    "bz2.bag": write_bag,
    "zstd.mcap": write_mcap,
    "plain.db3": write_db3,
}


def forget(path: Path) -> None:
    """Takes the file out of the page cache."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def seconds_to_read(path: Path) -> float:
    start = time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass
    return time.perf_counter() - start


def report(label: str, path: Path, build: Path) -> None:
    found = json.loads(subprocess.check_output([build / "bin/seek_recording", path]))
    print(
        f"{path.name:10} {label}: {found['frames']} frames, first {found['first_ms']:.0f} ms,",
        f"seek median {found['median_ms']:.1f} ms, worst {found['worst_ms']:.1f} ms,",
        f"peak {found['peak_mb']} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, configured with the tests")
    parser.add_argument("--kind", action="append", choices=list(WRITERS), help="default all")
    parser.add_argument("--gigabytes", type=float, default=2)
    arguments = parser.parse_args()
    program = arguments.build / "bin/depthscope"
    for kind in arguments.kind or WRITERS:
        with tempfile.TemporaryDirectory(dir=arguments.build) as folder:
            path = Path(folder, kind)
            WRITERS[kind](
                path, frames(program, path.parent, int(arguments.gigabytes * 2**30)), program
            )
            forget(path)
            report("cold", path, arguments.build)
            forget(path)
            print(f"{kind:10} reading all of it, cold: {seconds_to_read(path) * 1000:.0f} ms")
            report("warm", path, arguments.build)


if __name__ == "__main__":
    main()
