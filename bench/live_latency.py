#!/usr/bin/python3
"""Times a live frame from its last byte entering the pipe to its pixels being on the display.

It is measured from outside: the window runs under Xvfb, whose screen is mapped and watched.
"""

import argparse
import mmap
import os
import random
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 640, 480
HEADER = b"frame size=640x480 depth=u16 color=rgb depth_scale=0.001 intrinsics=525,525,320,240\n"
LEVELS = (40, 120, 200)


def frame_of(level: int) -> bytes:
    columns, rows = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
    depth = (1500 + columns + rows + level).astype("<u2")
    return HEADER + bytes(depth) + bytes([level]) * (WIDTH * HEIGHT * 3)


def place_of(report: Path, name: str) -> list[float]:
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        lines = report.read_text().splitlines() if report.exists() else []
        for line in lines:
            if line.startswith(name + "@\t"):
                return [float(number) for number in line.split("\t")[1].split()]
        time.sleep(0.05)
    raise SystemExit(f"the window does not show {name}")


def measure(window: subprocess.Popen[bytes], folder: Path, count: int) -> list[float]:
    assert window.stdin
    frames = [frame_of(level) for level in LEVELS]
    window.stdin.write(frames[-1])
    window.stdin.flush()
    x, y, width, height = place_of(folder / "report", "view 1/body")
    with (folder / "Xvfb_screen0").open("rb") as file:
        screen = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    xwd = struct.unpack(">25I", screen[:100])
    start, pitch = xwd[0] + 12 * xwd[19], xwd[12]
    watched = start + int(y + height / 2) * pitch + 4 * int(x + width / 2)
    times = []
    for index in range(count + 20):
        due = time.perf_counter() + random.uniform(0.9, 1.1) / 30
        window.stdin.write(frames[index % 3])
        window.stdin.flush()
        sent = time.perf_counter()
        while screen[watched] != LEVELS[index % 3]:
            if time.perf_counter() > sent + 10:
                raise SystemExit("a frame never reached the screen")
            time.sleep(0.0005)
        times.append(1000 * (time.perf_counter() - sent))
        time.sleep(max(0, due - time.perf_counter()))
    return times[20:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--views", type=int, help="how many are on show; default the usual")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
        server = subprocess.Popen([*xvfb, "-fbdir", name], stdout=subprocess.PIPE, text=True)
        assert server.stdout
        env = {
            **os.environ,
            "DISPLAY": ":" + server.stdout.readline().strip(),
            "XDG_SESSION_TYPE": "x11",
            "XDG_STATE_HOME": name,
            "DEPTHSCOPE_UI_REPORT": str(folder / "report"),
        }
        if options.views:
            (folder / "depthscope").mkdir()
            (folder / "depthscope/window.toml").write_text(f"views = {options.views}\n")
        command = [options.program, "-", "--preset", options.preset, "--size", "1280x720"]
        window = subprocess.Popen(command, env=env, stdin=subprocess.PIPE)
        try:
            times = measure(window, folder, options.frames)
        finally:
            window.terminate()
            window.wait()
            server.terminate()
            server.wait()
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"median {median:.1f} ms, 95th percentile {slow:.1f} ms; two periods at 60 Hz are 33.3")


if __name__ == "__main__":
    main()
