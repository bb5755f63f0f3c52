"""Small, valid inputs for the bridge, preset and ros fuzzers."""

import base64
import json
import struct

from bags import (
    DEPTH,
    SDK_COLOR,
    SDK_DEPTH,
    START,
    camera_info,
    clip,
    compressed,
    image,
    mcap_tool,
    moving_transform,
    raw_frame,
    rvl,
    sdk_calibration,
    sdk_unit,
    sdk_zstd,
    text,
    write,
    write_db3,
    write_ros1,
)
from orbbec import orbbec_messages
from packets import video_messages
from program import ROOT, depth_image, save


def messages():
    transforms, lens, _, _, color = clip(1, (2, 2))
    depth = compressed(DEPTH, START, rvl(depth_image(0, 4, 2)), "16UC1; compressedDepth rvl")
    return [transforms, lens, color, depth]


def recording(folder, name):
    # In MCAP each type brings its long definition, and each byte is one more run.
    return write(folder, name, messages()[2:] if name == "zstd.mcap" else messages())


def realsense(folder, name):
    pixels = depth_image(0, 2, 2)
    frame = [
        image(f"{SDK_DEPTH}/image/data", START, pixels, "mono16"),
        text(f"{SDK_DEPTH}/image/metadata", "Frame number=1;depth_units=0.000250;", START),
        sdk_zstd(SDK_COLOR, START, pixels, "YUYV"),
    ]
    return write_db3(folder / name, [sdk_unit("0.000100"), *sdk_calibration(), *frame])


def raw(folder, name):
    return save(folder / name, raw_frame(0))


def raw_posed(folder, name):
    line = "frame size=2x2 depth=u16 infrared=u8 confidence=f32 depth_scale=0.001 pose={}\n"
    poses = ["1,2,3,0,0,0,1", "1,0,0,1,0,1,0,2,0,0,1,3,0,0,0,1"]
    return save(
        folder / name, b"".join(line.format(pose).encode() + bytes(range(28)) for pose in poses)
    )


def own_posed(folder, name):
    return save(folder / name, (ROOT / "tests/ros/posed.mcap").read_bytes())


def robot_messages():
    pixels = depth_image(0, 2, 2)
    return [
        moving_transform(START - 10**7, "odom", "depth", (0, 0, 0)),
        camera_info("/camera/depth/camera_info"),
        image("/camera/ir/image_raw", START, pixels, "mono16"),
        image(DEPTH, START, pixels, "16UC1"),
        camera_info("/camera/depth/camera_info", START + 10**7, [9, 9, 1, 1]),
        moving_transform(START + 10**7, "odom", "depth", (1, 0, 0)),
    ]


def robot(folder, name):
    return write_ros1(folder / name, robot_messages())


def orbbec(folder, name):
    return write_ros1(folder / name, orbbec_messages(1, (2, 2), sensors=[3]), chunk_bytes=10**5)


def video(folder, name):
    played = video_messages("foxglove1", "h264", 2, (4, 2), (16, 16))
    return write_ros1(folder / name, played, chunk_bytes=10**5)


def bridge(folder, name):
    played = robot_messages() if name == "robot-bridge" else messages()
    channels = [
        {"id": i, "topic": topic, "encoding": "cdr", "schemaName": kind.replace("/", "/msg/")}
        for i, (topic, kind, _, _) in enumerate(played)
    ]
    sent = [json.dumps({"op": "advertise", "channels": channels}).encode()]
    # The client numbers its subscriptions from 1, in the order of their topics.
    topics = sorted(channel["topic"] for channel in channels)
    bodies = json.loads(mcap_tool("cdr", messages=played))
    for message, body in zip(played, bodies, strict=True):
        subscription = topics.index(message.topic) + 1
        sent.append(struct.pack("<BIQ", 1, subscription, 0) + base64.b64decode(body))
    sent.append(b'{"op":"unadvertise","channelIds":[3]}')
    return save(folder / name, b"".join(struct.pack("<H", len(one)) + one for one in sent))


def preset(folder, name):
    return save(folder / name, (ROOT / "tests/io/version_1/preset.toml").read_bytes())


# Each seed's name, the fuzzer that takes it, and what writes it.
SEEDS = {
    "plain.bag": ("ros", recording),
    "lz4.bag": ("ros", recording),
    "bz2.bag": ("ros", recording),
    "zstd.mcap": ("ros", recording),
    "unchunked.mcap": ("ros", recording),
    "plain.db3": ("ros", recording),
    "realsense.db3": ("ros", realsense),
    "raw": ("ros", raw),
    "raw-posed": ("ros", raw_posed),
    "own-posed.mcap": ("ros", own_posed),
    "robot.bag": ("ros", robot),
    "orbbec.bag": ("ros", orbbec),
    "video.bag": ("ros", video),
    "bridge": ("bridge", bridge),
    "robot-bridge": ("bridge", bridge),
    "preset": ("preset", preset),
}
