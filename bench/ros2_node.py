#!/usr/bin/python3
"""Measures a filter node from outside: frames dropped, memory, and the time that it adds.

A Fast DDS publisher sends the demo's colour and depth, and a Fast DDS subscriber takes the node's
output, all in a network namespace of their own. A frame's time runs from the start of publishing
its first message to the arrival of its last image. What the node adds is that, less the same time
with the subscriber on the publisher's own topics. It needs a build with the tests.
"""

import argparse
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
dds = importlib.import_module("dds_peers")

FPS, PICTURES, WARM_UP_S = 30, 60, 3
STREAMS = {"color": "rgb8", "depth": "16UC1"}


def load_camera(peer: Any, program: str, size: str) -> None:
    demo = f"demo:{size}"
    described = json.loads(subprocess.check_output([program, "info", demo, "--json"]))["depth"]
    lens = [described["intrinsics"][key] for key in ("fx", "fy", "cx", "cy")]
    info = dds.camera_info((described["width"], described["height"]), lens, "camera")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--format", "npy", "--frames", f":{PICTURES}", "--backend", "cpu"]
        subprocess.run([program, "process", demo, "-o", folder, *options], check=True)
        for stream, encoding in STREAMS.items():
            peer.publish(f"/camera/{stream}/camera_info", dds.INFO)
            peer.store(f"/camera/{stream}/camera_info", info)
            peer.publish(f"/camera/{stream}/image_raw", dds.IMAGE)
            for file in sorted(Path(folder, stream).glob("*.npy")):
                plane = np.load(file)
                pixels = (
                    plane[..., :3] if stream == "color" else np.rint(plane * 1000).astype("<u2")
                )
                peer.store(f"/camera/{stream}/image_raw", dds.image(pixels, encoding, "camera"))


def listener(network: Any, space: str) -> Any:
    peer = dds.FastDds(network)
    peer.command("brief")
    for stream in STREAMS:
        peer.subscribe(f"{space}/{stream}/image_raw", dds.IMAGE)
        peer.subscribe(f"{space}/{stream}/camera_info", dds.INFO)
    return peer


def play(camera: Any, seconds: float, pid: int | None = None) -> tuple[list[int], list[float]]:
    """Returns the stamps sent, and each second the resident megabytes of `pid`."""
    stamps, megabytes, start = [], [], time.monotonic()
    for frame in range(round(seconds * FPS)):
        time.sleep(max(0, start + frame / FPS - time.monotonic()))
        stamps.append(round((start + frame / FPS) * 1e9))
        for stream in STREAMS:
            camera.send(f"/camera/{stream}/camera_info", 0, stamps[-1])
            camera.send(f"/camera/{stream}/image_raw", frame % PICTURES, stamps[-1])
        if pid and frame % FPS == 0:
            status = Path(f"/proc/{pid}/status").read_text()
            megabytes.append(int(status.split("VmRSS:")[1].split()[0]) / 1024)
    return stamps, megabytes


def times_ms(camera: Any, peer: Any, space: str, stamps: list[int]) -> list[float]:
    """Of the frames whose images both arrived, in rising order."""
    time.sleep(1)
    arrivals = [
        {dds.Reading(body).stamp(): at for at, body in peer.received.get(topic, [])}
        for topic in (f"rt{space}/{stream}/image_raw" for stream in STREAMS)
    ]
    whole = [stamp for stamp in stamps if all(stamp in each for each in arrivals)]
    return sorted((max(each[s] for each in arrivals) - camera.sent[s]) / 1e6 for s in whole)


def report(name: str, times: list[float], sent: int) -> None:
    if not times:
        raise SystemExit(f"{name}: no frame arrived")
    print(
        f"{name:<9}{sent - len(times)} of {sent} dropped; median {statistics.median(times):.1f} ms,"
        f" 99% {times[len(times) * 99 // 100]:.1f} ms, worst {times[-1]:.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--size", default="848x480")
    parser.add_argument("--preset", default="clean")
    parser.add_argument("--backend", default="cpu")
    options = parser.parse_args()
    with dds.Network(options.program) as network:
        camera = dds.FastDds(network)
        load_camera(camera, options.program, options.size)
        peer = listener(network, "/camera")
        play(camera, WARM_UP_S)
        stamps, _ = play(camera, min(options.seconds, 20))
        direct = times_ms(camera, peer, "/camera", stamps)
        report("direct", direct, len(stamps))
        peer.leave()

        peer = listener(network, "/depthscope")
        chain = ["--preset", options.preset, "--backend", options.backend]
        node = dds.Depthscope(
            network, "process", "ros2:", "-o", "ros2:", "--planes", "color,depth", *chain
        )
        dds.wait_until(lambda: play(camera, 1) and len(peer.received) == 4, lambda: node.log)
        play(camera, WARM_UP_S)
        stamps, megabytes = play(camera, options.seconds, node.process.pid)
        play(camera, 0.5)
        node.interrupt()
        through = times_ms(camera, peer, "/depthscope", stamps)
        print(node.log, end="")
        report("node", through, len(stamps))
        print(f"added    {statistics.median(through) - statistics.median(direct):.1f} ms")
        tenths = np.array_split(megabytes, min(10, len(megabytes)))
        print("memory  ", *(f"{tenth.max():.0f}" for tenth in tenths), "MB, the most in each tenth")


if __name__ == "__main__":
    main()
