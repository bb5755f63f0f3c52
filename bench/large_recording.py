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
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 640, 480
PERIOD = 60  # of the kinds that repeat a few frames, which are slow to compress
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


def first_depths(source: Frames) -> NDArray[np.uint16]:
    depths = [depth for _, depth, _ in itertools.islice(source, PERIOD)]
    return np.frombuffer(b"".join(depths), "<u2").reshape(-1, HEIGHT, WIDTH)


def write_video(path: Path, source: Frames, size: int) -> None:
    """Depth, with H.264 colour beside it."""
    played = list(itertools.islice(source, PERIOD))
    depths = first_depths(iter(played))
    lossless = ["libx265", "-preset", "fast", "-x265-params", "lossless=1:keyint=30:log-level=none"]
    is_hevc = path.stem == "hevc"
    streams = [
        ("gray12le", np.minimum(depths, 4095).tobytes(), lossless)
        if is_hevc
        else ("gray16le", depths.tobytes(), ["ffv1", "-level", "3"]),
        ("rgb24", b"".join(color for _, _, color in played), ["libx264", "-pix_fmt", "yuv420p"]),
    ]
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    parts = [path.with_name(f"{number}{path.suffix}") for number in range(2)]
    for part, (pixels, data, codec) in zip(parts, streams, strict=True):
        raw = ["-f", "rawvideo", "-pix_fmt", pixels, "-s", f"{WIDTH}x{HEIGHT}", "-r", "30"]
        subprocess.run([*ffmpeg, *raw, "-i", "-", "-c:v", *codec, part], input=data, check=True)
    loops = str(size // sum(part.stat().st_size for part in parts))
    inputs = [word for part in parts for word in ("-stream_loop", loops, "-i", str(part))]
    subprocess.check_call([*ffmpeg, *inputs, "-map", "0", "-map", "1", "-c", "copy", path])


def write_array(path: Path, source: Frames, size: int) -> None:
    depths = first_depths(source)
    is_packed = path.stem == "deflate"
    rounds = size // (len(zlib.compress(depths.tobytes(), 1)) if is_packed else depths.nbytes) + 1
    with contextlib.ExitStack() as files:
        if path.suffix == ".npz":
            method = zipfile.ZIP_DEFLATED if is_packed else zipfile.ZIP_STORED
            archive = files.enter_context(zipfile.ZipFile(path, "w", method, compresslevel=1))
            file = files.enter_context(archive.open("depth.npy", "w", force_zip64=True))
        else:
            file = files.enter_context(path.open("wb"))
        shape = (rounds * PERIOD, HEIGHT, WIDTH)
        header = {"descr": "<u2", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call]
        for _ in range(rounds):
            file.write(depths.tobytes())


def write_tiff(path: Path, source: Frames, size: int) -> None:
    import tifffile

    depths = first_depths(source)
    with tifffile.TiffWriter(path) as file:
        for depth in itertools.islice(itertools.cycle(depths), size // depths[0].nbytes + 1):
            file.write(depth)


def write_sens(path: Path, source: Frames, size: int) -> None:
    import cv2

    same = np.eye(4, dtype="<f4").tobytes()
    records = []
    for _, depth, color in itertools.islice(source, PERIOD):
        jpeg = cv2.imencode(".jpg", np.frombuffer(color, "u1").reshape(HEIGHT, WIDTH, 3))[1]
        packed = zlib.compress(depth)
        records += [same, struct.pack("<4Q", 0, 0, jpeg.size, len(packed)), jpeg.tobytes(), packed]
    played = b"".join(records)
    rounds = size // len(played) + 1
    sizes = struct.pack("<2i4IfQ", 2, 1, *[WIDTH, HEIGHT] * 2, 1000, rounds * PERIOD)
    with path.open("wb") as file:
        file.writelines([struct.pack("<IQ", 4, 0), same * 4, sizes, *[played] * rounds, bytes(8)])


REPEATING_WRITERS: dict[str, Callable[[Path, Frames, int], None]] = {
    "ffv1.mkv": write_video,
    "hevc.mp4": write_video,
    "plain.npy": write_array,
    "plain.npz": write_array,
    "deflate.npz": write_array,
    "plain.tiff": write_tiff,
    "zlib.sens": write_sens,
}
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
    period = [str(PERIOD)] if path.name in REPEATING_WRITERS else []
    found = json.loads(subprocess.check_output([build / "bin/seek_recording", path, *period]))
    print(
        f"{path.name:10} {label}: {found['frames']} frames, first {found['first_ms']:.0f} ms,",
        f"seek median {found['median_ms']:.1f} ms, worst {found['worst_ms']:.1f} ms,",
        f"peak {found['peak_mb']} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, configured with the tests")
    kinds = [*WRITERS, *REPEATING_WRITERS]
    parser.add_argument("--kind", action="append", choices=kinds, help="default all")
    parser.add_argument("--gigabytes", type=float, default=2)
    arguments = parser.parse_args()
    program = arguments.build / "bin/depthscope"
    for kind in arguments.kind or kinds:
        with tempfile.TemporaryDirectory(dir=arguments.build) as folder:
            path = Path(folder, kind)
            size = int(arguments.gigabytes * 2**30)
            if kind in WRITERS:
                WRITERS[kind](path, frames(program, path.parent, size), program)
            else:
                REPEATING_WRITERS[kind](path, frames(program, path.parent, size), size)
            forget(path)
            report("cold", path, arguments.build)
            forget(path)
            print(f"{kind:10} reading all of it, cold: {seconds_to_read(path) * 1000:.0f} ms")
            report("warm", path, arguments.build)


if __name__ == "__main__":
    main()
